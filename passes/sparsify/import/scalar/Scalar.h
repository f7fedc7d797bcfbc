// The arithmetic of HLO on single elements. Values are signless, so functions
// take the element type as HLO has it, which tells `i32` from `ui32`.
#pragma once

#include "passes/hlo/Elementwise.h"
#include "passes/sparsify/kernel/Builder.h"

namespace spcc::import {

mlir::Type signless(mlir::Type element);

/// The type in which to add up many values of `element`.
mlir::Type accumulatorOf(mlir::Type element);

/// Any kind but `convert`. `element` is that of the last operand.
mlir::Value compute(kernel::Builder &b, hlo::Kind kind, mlir::Type element,
                    mlir::ValueRange operands);

// `compute` for each class of element, but for the kinds that it shares.
mlir::Value computeInteger(kernel::Builder &b, hlo::Kind kind, bool isUnsigned,
                           mlir::ValueRange operands);
mlir::Value computeFloat(kernel::Builder &b, hlo::Kind kind, mlir::ValueRange operands);
mlir::Value computeComplex(kernel::Builder &b, hlo::Kind kind, mlir::ValueRange operands);

/// A signed integer that sorts as the float does in IEEE 754's total order.
mlir::Value totalOrderKey(kernel::Builder &b, mlir::Value value);

/// A float that is out of an integer type's range saturates, and NaN gives 0.
mlir::Value convert(kernel::Builder &b, mlir::Value value, mlir::Type from, mlir::Type to);

mlir::Value reducePrecision(kernel::Builder &b, mlir::Value value, int64_t exponentBits,
                            int64_t mantissaBits);

/// The real and imaginary parts of a complex number, or any other value alone.
kernel::Values partsOf(kernel::Builder &b, mlir::Value value);
mlir::Value makeComplex(kernel::Builder &b, mlir::Value real, mlir::Value imaginary);
/// Leaves a real number as it is.
mlir::Value conjugate(kernel::Builder &b, mlir::Value value);

/// Calls a C function of doubles or of complex doubles, and rounds its result
/// to the operands' type. `keepsZero` promises that it maps zero to zero.
mlir::Value callInDouble(kernel::Builder &b, llvm::StringRef function, mlir::ValueRange operands,
                         bool keepsZero = false);

} // namespace spcc::import
