#pragma once

#include "passes/sparsify/loops/emit/Tile.h"

namespace spcc::loops {

/// The patterns that a map's condition is the union of. None unless the runtime can merge them.
Values patternsToUnite(kernel::ComputeOp map);

/// Has the runtime merge those patterns, so that the map can share the merged one:
///
///     A[i, j] + B[i, j] where stored A or stored B
///     ->  U = unite(A, B);  A', B' = spread onto U;  A'[i, j] + B'[i, j] where stored U
///
/// A map that needs no coordinates takes A' and B' in pieces that stay in cache. It is then
/// replaced by its loops, and this returns true.
bool uniteOperands(TileBuilder &builder, kernel::ComputeOp map, mlir::ValueRange patterns);

} // namespace spcc::loops
