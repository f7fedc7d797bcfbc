#pragma once

#include "passes/sparsify/kernel/Ops.h"

namespace spcc::plan {

/// Propagates sparsity through each op of a block, and through the loops and
/// branches among them. A value crosses an edge as a sparse tensor if it is one
/// on every path there.
void sparsify(mlir::Block &block);

} // namespace spcc::plan
