#pragma once

#include "passes/sparsify/kernel/Ops.h"

namespace spcc::loops {

/// The new dense tensor that a map copies element for element, as a reshape does, if no later
/// kernel reads that. Else null.
kernel::AllocOp reshapedTensor(kernel::ComputeOp map);

/// Has the loops that fill that tensor fill the map's result instead, and returns the result.
mlir::Value takeOver(kernel::ComputeOp map, kernel::AllocOp reshaped);

} // namespace spcc::loops
