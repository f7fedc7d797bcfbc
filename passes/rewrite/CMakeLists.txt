spcc_tablegen(rewrite Passes.td Passes.h.inc -gen-pass-decls)
target_sources(spcc_compiler PRIVATE
  ApplySparseOptions.cpp BroadcastScalars.cpp Builder.cpp CaptureLoopInvariants.cpp Edits.cpp
  ExpandCustomCalls.cpp ExpandDerivedOps.cpp ExpandRng.cpp Expander.cpp FlattenTuples.cpp
  FoldConstantOperands.cpp InlineCalls.cpp PromoteOperands.cpp RemoveDeadOps.cpp
  SparseRequest.cpp calls/Jax.cpp calls/Kept.cpp calls/Sparse.cpp derived/BatchNorm.cpp
  derived/Einsum.cpp derived/Elements.cpp derived/Products.cpp derived/Random.cpp
  derived/Scan.cpp derived/Selections.cpp)
