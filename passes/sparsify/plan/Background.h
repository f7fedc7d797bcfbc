#pragma once

#include "passes/sparsify/plan/Expression.h"

namespace spcc::plan {

/// A scalar of a kernel's body equals its `background` wherever `support` is false.
struct Split {
  /// Null if the scalar is its own background.
  mlir::Value support;
  mlir::Value background;
  /// Whether a zero background is an implicit zero, which absorbs any factor.
  bool isImplicit = false;
};

/// Splits the scalars of a kernel, by putting the backgrounds of an op's operands
/// into it and folding. That one rule gives unions, intersections and masks.
/// The expressions that it adds stand beside the ops that they describe, and a
/// product that an implicit zero absorbs gets the select that says so.
class Backgrounds {
public:
  Backgrounds(kernel::Builder &builder, kernel::ComputeOp kernel)
      : builder(builder), kernel(kernel) {}

  Split of(mlir::Value value);
  void set(mlir::Value value, Split split) { splits[value] = split; }

  /// Null stands for false in both.
  mlir::Value unite(mlir::Value left, mlir::Value right);
  mlir::Value intersect(mlir::Value left, mlir::Value right);

private:
  Split ofReference(mlir::Operation *op);
  std::optional<Split> ofSelect(llvm::ArrayRef<Split> operands);
  std::optional<Split> ofAbsorbed(mlir::Operation *op, llvm::ArrayRef<Split> operands);

  kernel::Builder &builder;
  kernel::ComputeOp kernel;
  llvm::DenseMap<mlir::Value, Split> splits;
};

/// A reference to the tensor whose pattern this one is sure to have.
std::pair<mlir::Value, Values> patternSource(mlir::Value tensor, mlir::ValueRange coordinates);

} // namespace spcc::plan
