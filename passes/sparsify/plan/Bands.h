#pragma once

#include "passes/sparsify/kernel/Ops.h"

namespace spcc::plan {

/// Turns comparisons of two indices into `kernel.band`, which loops can follow:
///
///     i + 1 >= j          ->  band i, j in -inf to 1
///     abs(i - j) <= 4     ->  band i, j in -4 to 4
///     ids[i] == j         ->  band ids[i], j in 0 to 0
void recognizeBands(kernel::ComputeOp kernel);

/// The loop variable that an integer is a cast of, if the cast cannot wrap around. Else null.
mlir::Value variableIn(mlir::Value integer);

} // namespace spcc::plan
