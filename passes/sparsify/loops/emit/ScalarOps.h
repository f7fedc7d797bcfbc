#pragma once

#include "passes/sparsify/kernel/Memory.h"

namespace spcc::loops {

/// What `op` computes, on other operands, which are all scalars or all vectors.
/// Coordinate maps, and dense reads and writes of scalars, become plain code.
kernel::Values buildScalarOp(kernel::MemoryBuilder &builder, mlir::Operation *op,
                             mlir::ValueRange operands);

/// Does that for each such op that no kernel holds.
void lowerScalarOps(mlir::Operation *root);

} // namespace spcc::loops
