#pragma once

#include "passes/sparsify/kernel/Ops.h"

namespace spcc::plan {

/// Whether a map is a little arithmetic on its indices alone, which no reader needs stored.
bool isIndexArithmetic(kernel::ComputeOp map);

/// Takes in the operands that are only names for expressions, such as views and
/// stand-ins, and leaves each pattern in a form that loops can follow.
void inlineFreeOperands(kernel::ComputeOp kernel);

} // namespace spcc::plan
