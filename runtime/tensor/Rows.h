#pragma once

#include "runtime/tensor/Tensor.h"

#include <span>

namespace spcc::rt {

/// The pattern of a tensor in a format like CSR, with 32-bit indices.
struct Rows {
  explicit Rows(const Tensor &tensor)
      : count(tensor.parentCount(tensor.type.level_count - 1)),
        length(levelSize(levelsOf(tensor.type).back(), tensor.sizes())),
        positions(static_cast<uint32_t *>(tensor.positions(tensor.type.level_count - 1).data)),
        coordinates(static_cast<uint32_t *>(tensor.coordinates(tensor.type.level_count - 1).data)) {
  }

  int64_t entries() const { return positions[count]; }
  int64_t entries(int64_t begin, int64_t end) const { return positions[end] - positions[begin]; }

  int64_t count;
  /// The size of the last level.
  int64_t length;
  const uint32_t *positions;
  const uint32_t *coordinates;
};

} // namespace spcc::rt
