#pragma once

#include "passes/sparsify/kernel/Ops.h"

namespace spcc::plan {

/// Loops cannot follow entries through a slice, a padding or a reshape. So the
/// entries are moved instead, by a scatter that inverts the coordinate map:
///
///     read A[i, 2j + 1]  ->  B = scatter A[x, y] at [x, (y - 1) / 2]
///                            read B[i, j]
void remapSparseReferences(kernel::ComputeOp kernel);

} // namespace spcc::plan
