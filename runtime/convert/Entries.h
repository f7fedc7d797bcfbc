// A list of entries is what every format is converted through.
#pragma once

#include "runtime/tensor/Tensor.h"

namespace spcc::rt {

/// A view of entries in any order.
struct Entries {
  /// With `rank` consecutive coordinates for each entry.
  static Entries interleaved(int64_t count, int rank, const uint64_t *coordinates,
                             const void *values);

  int64_t count = 0;
  /// For each dimension. Building is fastest from contiguous 32-bit arrays.
  std::array<Indices, SPCC_MAX_RANK> coordinates;
  const void *values = nullptr;
  /// Folds repeated entries in order: usually info(element).add. Null promises there are none.
  Combine combine = nullptr;
  /// Promises that entries that differ in one dimension only are in ascending order.
  bool ascendAlongLines = false;
  /// The format in whose order they come, without repeats. Null if there is none.
  const Type *order = nullptr;

  /// Whether they are known to come as `type` stores them, and neither format has blocks.
  bool follow(const Type &type) const;
};

/// A tensor of any format, dense too, from entries that are inside `sizes`. Fails
/// if they do not fit its widths, or its singleton or 2:4 levels.
/// The memory of `donor` may be reused.
TensorPtr build(const Type &type, const int64_t *sizes, const Entries &entries,
                const Tensor *donor = nullptr);

/// Fails unless a point is inside the shape of `type`.
bool checkInside(const Type &type, const uint64_t *point);

/// Entries in memory of their own.
class EntryList {
public:
  EntryList(int rank, spcc_element element) : rank(rank), element(element) {}

  bool append(const uint64_t *point, const void *value);
  /// Appends a tensor's stored entries.
  bool append(const Tensor &tensor);
  bool appendNonzeros(const Entries &entries);

  /// Repeats add up.
  Entries entries() const;

private:
  int rank;
  spcc_element element;
  int64_t count = 0, capacity = 0;
  Array coordinates, values;
};

} // namespace spcc::rt
