#pragma once

#include "passes/sparsify/kernel/Ops.h"

namespace spcc::plan {

/// An empty row of a masked softmax needs totals, which are computed only once all rows are known.
/// The other rows need not wait for that, and can be visited together with their scores:
///
///     map i, j { isEmpty[i] ? f(totals) : sum }
///       ->  Y = map i, j { sum };  ...;  scatter i, j from Y { f(totals) where isEmpty[i] }
void putOffUnusualRows(kernel::ComputeOp map);

} // namespace spcc::plan
