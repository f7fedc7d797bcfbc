#pragma once

#include "passes/sparsify/kernel/Ops.h"

namespace spcc::plan {

/// A product of a diagonal matrix and a sparse one only scales the entries of that:
///
///     sum_k D[i, k] * A[k, j]   ->   D[i, i] * A[i, j]
void collapseDiagonalSum(kernel::ComputeOp map);

/// Keeps a matrix such as `A + I` on the pattern of `A`, if only reductions read it. Each of them
/// takes in by itself the cell of the diagonal that `A` lacks:
///
///     sum_j M[i, j] where stored M[i, j]
///       ->  (sum_j M[i, j] where stored A[i, j]) + (stored A[i, i] ? 0 : M[i, i])
void splitOffDiagonal(kernel::ComputeOp map);

} // namespace spcc::plan
