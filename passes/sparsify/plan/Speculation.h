#pragma once

#include "passes/sparsify/plan/Expression.h"

namespace spcc::plan {

/// Lets a reduction take a quick way that is right for all but unusual values,
/// such as Inf. A check at run time sends those through the reduction as written.
class Speculation {
public:
  Speculation(kernel::Builder &builder, kernel::ReduceOp reduce)
      : builder(builder), reduce(reduce), kernel(reduce->getParentOfType<kernel::ComputeOp>()) {}

  bool variesInLoop(mlir::Value value);
  /// Whether a kernel over what these values depend on costs little beside the reduction.
  bool areCheapToScan(mlir::ValueRange values);

  /// Whether a condition holds at every point. It is found by a kernel of its own.
  mlir::Value everywhere(mlir::Value condition);

  /// Whether a scalar is neither Inf nor NaN at any point.
  mlir::Value isFiniteEverywhere(mlir::Value number);

  /// The one value that a background should have all along the loop, as `d[k] + inf`
  /// has. It narrows `isRight` to where that is so. Null if there is no reason to hope.
  mlir::Value assumeUniform(mlir::Value background, mlir::Value &isRight);

  Values orAsWritten(mlir::Value isRight, llvm::function_ref<Values()> quick);

private:
  mlir::Value allOf(mlir::ValueRange extents, kernel::Builder::Body holds);
  bool tendsToBeUniform(mlir::Value value, unsigned depth = 0);
  bool findVaryingParts(mlir::Value value, llvm::SetVector<mlir::Value> &parts);

  kernel::Builder &builder;
  kernel::ReduceOp reduce;
  kernel::ComputeOp kernel;
  kernel::Dependencies dependencies;
};

} // namespace spcc::plan
