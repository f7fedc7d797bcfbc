#pragma once

#include "passes/sparsify/loops/emit/Tile.h"

namespace spcc::loops {

bool canUniteOperands(kernel::ComputeOp map);

/// Has the runtime merge the patterns of a map over a union, so that the map can share the merged
/// one:
///
///     A[i, j] + B[i, j] where stored A or stored B
///     ->  U = unite(A, B);  A', B' = spread onto U;  A'[i, j] + B'[i, j] where stored U
void uniteOperands(TileBuilder &builder, kernel::ComputeOp map);

} // namespace spcc::loops
