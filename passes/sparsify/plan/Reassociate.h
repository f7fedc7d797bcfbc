#pragma once

#include "passes/sparsify/kernel/Ops.h"

namespace spcc::plan {

/// Swaps the two sums of a product of products, if that is much cheaper:
///
///     T = A @ B;  T @ x   ->   U = B @ x;  A @ U
///
/// A sum of a masked sparse product becomes one sum, whose loops can come in any order.
/// Each new kernel `U` goes to `finish` before the next swap is tried.
void reassociate(kernel::ComputeOp map, llvm::function_ref<void(kernel::ComputeOp)> finish);

/// Multiplies the factors that a sparse product would gather one by one beforehand:
///
///     sum_j A[i, j] / d[j] * x[j]   ->   u[j] = x[j] / d[j];  sum_j A[i, j] * u[j]
void joinGatheredFactors(kernel::ComputeOp map);

} // namespace spcc::plan
