// Coordinates in the forms that the plan can follow a sparse tensor through.
#pragma once

#include "passes/sparsify/import/Importer.h"

namespace spcc::import {

/// Whether two indices are sure to be equal.
bool isSame(mlir::Value left, mlir::Value right);

/// The values at these positions.
Values pick(mlir::ValueRange values, llvm::ArrayRef<int64_t> positions);
/// Sets the values at these positions.
void place(Values &values, llvm::ArrayRef<int64_t> positions, mlir::ValueRange placed);

/// The dimensions whose size is not known to be 1.
hlo::List dimensionsPastOne(mlir::ValueRange sizes);

/// offset + step * variable, for a loop of this extent over a dimension of this size.
mlir::Value strided(kernel::Builder &b, mlir::Value variable, mlir::Value extent, mlir::Value size,
                    mlir::Value offset, mlir::Value step);

/// The point with the same row-major offset in another shape of as many cells.
Values regroup(kernel::Builder &b, mlir::ValueRange point, mlir::ValueRange from,
               mlir::ValueRange to);

/// An imported tensor or scalar in another shape of as many cells.
mlir::Value reshape(Importer &b, mlir::Value tensor, mlir::ValueRange sizes);

/// A row-major offset as a point, in plain arithmetic.
Values unflatten(kernel::Builder &b, mlir::Value offset, mlir::ValueRange sizes);

/// An integer of one of HLO's types as an index. One that is too large saturates.
mlir::Value toIndex(kernel::Builder &b, mlir::Value integer, mlir::Type element);

/// Moves a slice's start as little as puts the slice inside its dimension.
mlir::Value clampStart(kernel::Builder &b, mlir::Value start, mlir::Value extent, mlir::Value size);

/// The elements of an HLO vector of sizes or offsets, as indices. Where the
/// program made it from scalars, these are those scalars.
Values listOperand(Importer &b, mlir::Value source);

/// A list operand that is the shape of a result, which must not be negative.
Values shapeOperand(Importer &b, mlir::Value source);

} // namespace spcc::import
