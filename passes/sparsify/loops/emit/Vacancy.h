#pragma once

#include "passes/sparsify/kernel/Builder.h"

namespace spcc::loops {

/// Lets an array of floats also say which of its cells are vacant, so that one load answers both.
/// Cells hold the bits of their floats, or those of a signalling NaN, which no arithmetic gives.
class Vacancy {
public:
  static bool suits(mlir::Type element) { return element.isF32() || element.isF64(); }

  Vacancy(kernel::Builder &builder, mlir::Type element) : builder(builder), element(element) {}

  mlir::Type cellType() const { return builder.getIntegerType(element.getIntOrFloatBitWidth()); }
  mlir::Value vacant() const { return vacantLike(cellType()); }
  mlir::Value isTaken(mlir::Value cell) const {
    return builder.unequal(cell, vacantLike(cell.getType()));
  }
  mlir::Value valueOf(mlir::Value cell) const {
    auto vector = mlir::dyn_cast<mlir::VectorType>(cell.getType());
    return builder.fold<mlir::arith::BitcastOp>(vector ? vector.clone(element) : element, cell);
  }
  mlir::Value cellForSum(mlir::Value sum) const {
    return builder.fold<mlir::arith::BitcastOp>(cellType(), sum);
  }
  /// A value from memory may be that NaN, and then becomes another.
  mlir::Value cellForAny(mlir::Value value) const {
    mlir::Value cell = cellForSum(value);
    return builder.select(isTaken(cell), cell, builder.number(cellType(), -1));
  }

private:
  mlir::Value vacantLike(mlir::Type type) const {
    return builder.number(type, element.isF32() ? 0x7fa5a5a5 : 0x7ff5a5a5a5a5a5a5);
  }

  kernel::Builder &builder;
  mlir::Type element;
};

} // namespace spcc::loops
