#pragma once

#include "passes/sparsify/plan/Expression.h"

namespace spcc::plan {

/// On the select that makes a product zero wherever one of its factors is an implicit zero.
constexpr llvm::StringLiteral kGuardAttr = "guard";

/// Real scalars whose product is `value`. A negation gives -1 and a division
/// gives a reciprocal, which are built beside the ops that they come from.
Values factorsOf(kernel::Builder &builder, mlir::Value value);

mlir::Value productOf(kernel::Builder &builder, mlir::Type type, mlir::ValueRange factors);

/// The sum from zero of real numbers that a value is, or null.
kernel::ReduceOp asSum(mlir::Value value);
/// The same for all that a map stores.
kernel::ReduceOp soleSum(kernel::ComputeOp map);

/// Of floats or of integers.
mlir::Value plus(kernel::Builder &builder, mlir::Value left, mlir::Value right);
mlir::Value minus(kernel::Builder &builder, mlir::Value left, mlir::Value right);

} // namespace spcc::plan
