#pragma once

#include "passes/sparsify/plan/Expression.h"

namespace spcc::plan {

/// Whether a float is sure to be neither Inf nor NaN, whatever the function's arguments.
bool isKnownFinite(mlir::Value value);

/// An `f64` that a float's magnitude never exceeds, and that is Inf if the float can be NaN.
/// It is computed before `map` from the largest elements of tensors much smaller than that.
/// Null if those tell nothing.
mlir::Value boundAtRunTime(kernel::Builder &builder, kernel::ComputeOp map, mlir::Value value);

} // namespace spcc::plan
