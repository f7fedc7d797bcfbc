#pragma once

#include "passes/hlo/verify/Check.h"

#include "mlir/IR/BuiltinOps.h"

// Small changes and questions that several rewrites share.
namespace spcc::rewrite {

using hlo::List;
using hlo::ListRef;
using Values = llvm::SmallVector<mlir::Value>;

/// The elements of a short tensor of integers, if they are known at compile time.
std::optional<List> knownIntegers(mlir::Value tensor);

/// Replaces a value with one whose type agrees with it, converting where a use needs that. HLO ops
/// take a sparse tensor as it is, so that it is not made dense on the way.
void replaceValue(mlir::Value old, mlir::Value replacement);

/// The functions that become entry points.
llvm::SmallVector<mlir::func::FuncOp> publicFunctions(mlir::ModuleOp module);

/// Converts what a function returns to the types of its results.
void convertResults(mlir::func::FuncOp function);

/// Moves a region's ops to the builder's place, and gives what they return.
Values inlineRegion(mlir::OpBuilder &builder, mlir::Region &region, mlir::ValueRange arguments);

/// Inserts a copy of an op with other operands and results. It takes the op's regions.
mlir::Operation *rebuild(mlir::Operation *op, mlir::ValueRange operands, mlir::TypeRange results);

} // namespace spcc::rewrite
