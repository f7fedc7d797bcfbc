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

/// A product of a diagonal matrix and a sparse one only scales the entries of that:
///
///     sum_k D[i, k] * A[k, j]   ->   D[i, i] * A[i, j]
void collapseDiagonalSum(kernel::ComputeOp map);

} // namespace spcc::plan
