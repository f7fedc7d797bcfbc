#pragma once

#include "passes/sparsify/kernel/Ops.h"

namespace spcc::plan {

/// A dense product of a few rows would go down the columns of its large operand, and wait for each
/// cache line. This has it go along a few of that operand's rows at a time, which the CPU foresees:
///
///     map i, j { sum_k X[i, k] * W[k, j] }
///       ->  scatter b, i, j { sum_k<8 X[i, 8b + k] * W[8b + k, j] at [i, j] }
void streamWideOperand(kernel::ComputeOp map);

} // namespace spcc::plan
