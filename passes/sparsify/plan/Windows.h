#pragma once

#include "passes/sparsify/kernel/Ops.h"

namespace spcc::plan {

/// The scatter that copies each entry of a tensor to every window that it is in, if a reduction
/// goes through just those copies and nothing else needs them. Else null.
kernel::ComputeOp windowsOf(kernel::ReduceOp reduce);

/// Replaces a scatter from such copies with one from the entries themselves, and returns that:
///
///     T = scatter i, k { A[i] at [i - k, k] }
///     scatter y, k { T[y, k] * w[k] at [y] }   ->   scatter i, k { A[i] * w[k] at [i - k] }
kernel::ComputeOp scatterFromEntries(kernel::ComputeOp scatter, kernel::ComputeOp windows);

} // namespace spcc::plan
