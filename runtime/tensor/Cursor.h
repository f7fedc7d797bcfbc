#pragma once

#include "runtime/tensor/Tensor.h"

namespace spcc::rt {

/// Visits a tensor's stored entries in storage order: all cells, if it is dense.
///
///     for (Cursor cursor(tensor); cursor.next();)
///       use(cursor.coordinates(), cursor.value());
class Cursor {
public:
  explicit Cursor(const Tensor &tensor);

  /// Moves to the next entry inside the shape.
  bool next();
  /// Moves to the next entry, which may be in a block's overhang.
  bool nextStored();

  bool isInside() const;
  /// One for each dimension.
  const uint64_t *coordinates() const { return point.data(); }
  const void *value() const { return tensor.value(position); }

private:
  bool nextCell();
  void readCoordinate(int level);

  struct Place {
    int64_t begin, current, end;
    /// What the level adds to its dimension's coordinate.
    uint64_t term;
  };

  const Tensor &tensor;
  bool mayOverhang;
  /// The level to step next, or -1 at the end.
  int depth = 0;
  int64_t position = -1;
  std::array<Place, kMaxLevels> places;
  std::array<uint64_t, SPCC_MAX_RANK> point{};
};

} // namespace spcc::rt
