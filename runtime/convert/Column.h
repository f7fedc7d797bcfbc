#pragma once

#include "runtime/convert/Entries.h"
#include "runtime/support/Parallel.h"

#include <bit>

namespace spcc::rt {

/// The bits that coordinates below `size` need.
inline int bitsFor(int64_t size) { return size <= 1 ? 0 : std::bit_width<uint64_t>(size - 1); }

/// Each entry's coordinate in one level, contiguous. Borrowed if the entries have it so.
template <typename Index> class Column {
public:
  bool load(const Entries &entries, const spcc_level &level) {
    Indices source = entries.coordinates[level.dimension];
    if (level.part == SPCC_WHOLE && source.width == 8 * sizeof(Index) && source.stride == 1) {
      items = static_cast<const Index *>(source.data);
      return true;
    }
    if (!adopt(Array::of<Index>(entries.count)))
      return false;
    auto *target = storage.template data<Index>();
    copyIndices(Indices::of(target), source, entries.count);
    if (level.part != SPCC_WHOLE)
      forEachRange(entries.count, [&](int64_t begin, int64_t end) {
        spcc_level format = level;
        for (int64_t i = begin; i < end; ++i)
          target[i] = levelCoordinate(format, target[i]);
      });
    return true;
  }

  /// Fails if `array` is empty.
  bool adopt(Array array) {
    storage = std::move(array);
    items = storage.template data<Index>();
    return items;
  }

  const Index *data() const { return items; }

private:
  const Index *items = nullptr;
  Array storage;
};

} // namespace spcc::rt
