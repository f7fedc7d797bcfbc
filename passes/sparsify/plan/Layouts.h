#pragma once

#include "passes/sparsify/kernel/Ops.h"

namespace spcc::plan {

// These fit sparse tensors to a kernel whose loop order is settled.

/// Converts each sparse operand that the loops cannot follow as it is.
void convertOperands(kernel::ComputeOp kernel);

void chooseResultFormat(kernel::ComputeOp kernel);
void chooseResultFormat(kernel::PlaceOp place);

} // namespace spcc::plan
