#pragma once

#include "runtime/tensor/Tensor.h"

namespace spcc::rt {

/// Moves `point` to the next cell of a shape, or back to the first.
inline void stepRowMajor(uint64_t *point, const int64_t *sizes, int rank) {
  for (int i = rank - 1; i >= 0 && ++point[i] == static_cast<uint64_t>(sizes[i]); --i)
    point[i] = 0;
}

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
  void enter(int64_t parent);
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

/// For the values that a block has outside the shape.
bool isOverhangZero(const Tensor &tensor);
void zeroOverhang(Tensor &tensor);

} // namespace spcc::rt
