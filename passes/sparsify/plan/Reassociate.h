#pragma once

#include "passes/sparsify/kernel/Ops.h"

namespace spcc::plan {

/// Swaps the two sums of a product of products, if that is much cheaper:
///
///     T = A @ B;  T @ x   ->   U = B @ x;  A @ U
///
/// A sum of a masked sparse product becomes one sum, whose loops can come in any order.
/// Returns the new kernel `U`, which `map` now reads, or null.
kernel::ComputeOp reassociate(kernel::ComputeOp map);

} // namespace spcc::plan
