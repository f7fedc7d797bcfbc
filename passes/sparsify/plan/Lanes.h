#pragma once

#include "passes/sparsify/kernel/Ops.h"

namespace spcc::plan {

// Vectors run along a dense kernel's last loop. These fit dense tensors to that.

/// The variable of a map whose loop is best last, as it needs the least transposing and fills its
/// vectors. Or null.
mlir::Value cheapestLanes(kernel::ComputeOp map);

/// Whether vectors will run along one of a map's own loops, and not along its reductions.
bool hasOwnLanes(kernel::ComputeOp map);

/// Transposes a dense operand that is read many times across its rows.
void transposeOperands(kernel::ComputeOp kernel);

/// Stores a dense product with its vectors' dimension last, and transposes it for the
/// uses that cannot read it so. In a chain of such products the transposes cancel.
void transposeResult(kernel::ComputeOp kernel);

} // namespace spcc::plan
