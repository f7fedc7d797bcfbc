spcc_tablegen(Plan Passes.td Passes.h.inc -gen-pass-decls)
target_sources(spcc_compiler PRIVATE
  Background.cpp Bands.cpp Bounds.cpp Constants.cpp Diagonals.cpp Estimates.cpp Expression.cpp FreeOperands.cpp
  FuseKernels.cpp Gates.cpp Inline.cpp Lanes.cpp Layouts.cpp LoopOrder.cpp MergeCommonCode.cpp
  OrderLoops.cpp Placement.cpp
  Products.cpp PropagateSparsity.cpp Reassociate.cpp Remap.cpp SparseControlFlow.cpp
  SparseKernels.cpp SparseReductions.cpp SparseSelections.cpp SparseValues.cpp Speculation.cpp Streams.cpp
  TrimLoops.cpp Unfold.cpp UnifySizes.cpp UnrollLoops.cpp
  UnusualRows.cpp Weights.cpp Windows.cpp)
