#include "passes/sparsify/import/ops/Lowerings.h"

#include "llvm/ADT/StringSwitch.h"

using namespace mlir;

namespace spcc::import {

static Values lower(Importer &b, hlo::CustomCallOp op) {
  auto *lowering =
      llvm::StringSwitch<Values (*)(Importer &, hlo::CustomCallOp)>(op.getCallTargetName())
          .StartsWith("check.", lowerExpectation)
          .Case("shape_assertion", lowerShapeAssertion)
          .Case("sparse_tensor_sparse_pack", lowerPack)
          .Case("sparse_tensor_sparse_unpack", lowerUnpack)
          .Case("cpu_csr_sparse_dense_ffi", lowerCsrProduct)
          .EndsWith("potrf_ffi", lowerPotrf)
          .EndsWith("getrf_ffi", lowerGetrf)
          .EndsWith("trsm_ffi", lowerTrsm)
          .Default(nullptr);
  assert(lowering && "the rewrite passes leave no other custom call");
  return lowering(b, op);
}

Values lowerOp(Importer &b, Operation *op) {
  using namespace hlo;
  return TypeSwitch<Operation *, Values>(op)
      .Case<ConstantOp, IotaOp, DynamicIotaOp, ElementwiseOp, ReducePrecisionOp, BitcastConvertOp,
            MapOp, BroadcastInDimOp, DynamicBroadcastInDimOp, ReshapeOp, DynamicReshapeOp,
            TransposeOp, ReverseOp, GetDimensionSizeOp, SliceOp, RealDynamicSliceOp, DynamicSliceOp,
            PadOp, DynamicPadOp, ConcatenateOp, DynamicUpdateSliceOp, GatherOp, ScatterOp, ReduceOp,
            DotGeneralOp, ReduceWindowOp, ConvolutionOp, SortOp, FftOp, CholeskyOp,
            TriangularSolveOp, IfOp, CaseOp, WhileOp, CustomCallOp>(
          [&](auto known) { return lower(b, known); })
      .Default([&](Operation *other) { return lowerMlirOp(b, other); });
}

} // namespace spcc::import
