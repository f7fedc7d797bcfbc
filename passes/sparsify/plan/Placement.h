#pragma once

#include "passes/sparsify/kernel/Ops.h"

namespace spcc::plan {

/// If a map only puts sparse tensors side by side among zeros, has the runtime copy their entries:
///
///     map i, j { i < n ? A[i, j] : B[i - n, j] }  ->  place A, B at [0, 0, n, 0]
///
/// Returns that sparse tensor, or null.
mlir::Value placeOperands(kernel::ComputeOp map);

} // namespace spcc::plan
