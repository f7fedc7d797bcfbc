#pragma once

#include "passes/sparsify/plan/Expression.h"

namespace spcc::plan {

// While sparsity propagates, each value keeps its dense type and its uses. If it
// turns out sparse it becomes a *stand-in*: a map that only reads a new sparse
// tensor, or else gives the background. Readers inline it; what is left of it
// afterwards makes the dense copy for those uses that need one.

/// On a stand-in.
constexpr llvm::StringLiteral kStandInAttr = "stand_in";

/// Dense levels are the quickest. With so many rows, that holds even if they are mostly empty.
constexpr int64_t kAffordableRows = 1 << 20;

/// The format that the plan gives a tensor whose dimensions are visited in this order.
kernel::FormatAttr usualFormat(mlir::RankedTensorType type, llvm::ArrayRef<unsigned> order,
                               double entries);
/// With the dimensions in their own order.
mlir::RankedTensorType sparseType(mlir::RankedTensorType type, double entries);

/// Gives an op's one result a format. `isImplicit` is false if no user asked for
/// the sparsity: absent entries are then ordinary zeros, which turn Inf into NaN.
mlir::Value makeSparse(mlir::Operation *op, double entries, bool isImplicit);
bool hasImplicitZeros(mlir::Value sparse);

/// A stand-in of type `dense` with a zero background.
mlir::Value standInFor(kernel::Builder &builder, mlir::Value sparse, mlir::Type dense);
/// The sparse tensor that a value is, or stands for with a zero background. Else null.
mlir::Value sparseSourceOf(mlir::Value tensor);

/// The scalar that a map gives everywhere, if it is defined outside or constant. Else null.
mlir::Value splatOf(kernel::Builder &builder, mlir::Value tensor);

} // namespace spcc::plan
