#pragma once

#include "runtime/tensor/Rows.h"

namespace spcc::rt {

/// How to go through a matrix so that the rows of a dense operand, which its columns pick, come
/// from a near cache.
struct Tiling {
  /// At most so many rows change places, or share a panel.
  int64_t windowRows;
  int64_t panelColumns;
  /// A bound on the pieces that panels cut the rows into.
  int64_t pieces;
  int64_t prefetchDistance = 0;
};

/// The rounded logarithm that a `Layout` has.
uint8_t columnBitsOf(int64_t columnBytes);

bool chooseTiling(Rows rows, Layout layout, Tiling &tiling);

} // namespace spcc::rt
