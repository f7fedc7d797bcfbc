spcc_tablegen(Plan Passes.td Passes.h.inc -gen-pass-decls)
target_sources(spcc_compiler PRIVATE
  Background.cpp Bands.cpp Estimates.cpp Expression.cpp FuseKernels.cpp Inline.cpp Layouts.cpp
  LoopOrder.cpp OrderLoops.cpp PropagateSparsity.cpp Remap.cpp SparseControlFlow.cpp
  SparseKernels.cpp SparseReductions.cpp SparseValues.cpp TrimLoops.cpp)
