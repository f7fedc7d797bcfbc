#pragma once

#include "passes/sparsify/plan/Expression.h"

namespace spcc::plan {

/// Null unless this is a dense constant of real numbers.
mlir::DenseElementsAttr elementsOf(mlir::Value tensor);

/// Whether a read of a constant only transposes, slices or reshapes it.
bool isConstantView(kernel::ReadOp read);

/// A new constant with what such a read gives at each point of its variables. Each group of them
/// makes one dimension.
mlir::Value layOut(kernel::Builder &builder, kernel::ReadOp view, llvm::ArrayRef<Values> groups);

/// Makes such a read one of a constant whose dimensions are these variables.
void layOutInPlace(kernel::ReadOp view, mlir::ValueRange variables);

} // namespace spcc::plan
