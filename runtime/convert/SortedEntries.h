#pragma once

#include "runtime/convert/Column.h"
#include "runtime/convert/RadixSort.h"

#include <numeric>

namespace spcc::rt {

/// Entries by their coordinates in the levels of a format, in the order in which it
/// stores them. Repeated entries keep their order.
template <typename Index> class SortedEntries {
public:
  SortedEntries(const Type &type, const Entries &entries)
      : type(type), entries(entries), count(entries.count), values(entries.values) {}

  bool load() {
    for (int level = 0; level < type.level_count; ++level)
      if (!columns[level].load(entries, type.levels[level]))
        return false;
    // A stable sort need not look at the inner levels that are in order already.
    int unsorted = 0;
    while (!entries.follow(type) && unsorted < type.level_count && !isSortedFrom(unsorted))
      ++unsorted;
    return unsorted == 0 || sortByOuterLevels(unsorted);
  }

  const Index *column(int level) const { return columns[level].data(); }
  const void *allValues() const { return values; }

  /// For each entry, the first level in which it differs from the one before.
  void findDifferences(uint8_t *differences) const {
    forEachRange(count, [&](int64_t begin, int64_t end) {
      uint8_t *found = differences;
      std::fill(found + begin, found + end, type.level_count);
      for (int level = type.level_count - 1; level >= 0; --level) {
        const Index *coordinates = column(level);
        // A minimum, since a conditional store would keep the loop from vectors.
#pragma clang loop vectorize_width(16)
        for (int64_t i = std::max<int64_t>(begin, 1); i < end; ++i)
          found[i] =
              std::min<uint8_t>(found[i], coordinates[i] != coordinates[i - 1] ? level : UINT8_MAX);
      }
    });
    if (count != 0)
      differences[0] = 0;
  }

private:
  using Order = Keyed<uint64_t, Bytes<sizeof(Index)>>;

  int bitsOf(int level) const { return bitsFor(levelSize(type.levels[level], type.shape)); }

  /// Goes by blocks, so that the comparisons are in vectors and still stop early.
  bool isSortedFrom(int first) const {
    constexpr int64_t kBlock = 256;
    for (int64_t begin = 1; begin < count; begin += kBlock) {
      int64_t length = std::min(kBlock, count - begin);
      std::array<Index, kBlock> descends{};
      for (int level = type.level_count - 1; level >= first; --level) {
        const Index *own = column(level) + begin;
        for (int64_t i = 0; i < length; ++i)
          descends[i] = (own[i] < own[i - 1]) | ((own[i] == own[i - 1]) & descends[i]);
      }
      if (std::reduce(descends.begin(), descends.end()) != 0)
        return false;
    }
    return true;
  }

  bool sortByOuterLevels(int end) {
    int64_t chunks = chunksFor(count);
    std::array arrays = {Array::of<uint64_t>(count), Array::of<Index>(count),
                         Array::of<uint64_t>(count), Array::of<Index>(count),
                         Array::of<int64_t>(chunks * kRadixCounters)};
    if (!std::ranges::all_of(arrays, &Array::operator bool))
      return false;
    auto orderIn = [&](int i) {
      return Order{arrays[i].template data<uint64_t>(),
                   arrays[i + 1].template data<Bytes<sizeof(Index)>>()};
    };
    Order order = orderIn(0);
    Order spare = orderIn(2);
    auto sources = [&] { return reinterpret_cast<Index *>(order.items); };
    std::iota(sources(), sources() + count, Index{0});

    // As many levels as fit make one key, innermost first.
    while (end > 0) {
      int first = end;
      int bits = 0;
      while (first > 0 && bits + bitsOf(first - 1) <= 64)
        bits += bitsOf(--first);
      packKeys(order.keys, sources(), first, end);
      radixSort(order, spare, count, bits, chunks, arrays[4].template data<int64_t>());
      end = first;
    }
    return permute(sources());
  }

  void packKeys(uint64_t *keys, const Index *sources, int first, int end) const {
    forEachRange(count, [&](int64_t from, int64_t to) {
      std::fill(keys + from, keys + to, 0);
      for (int level = first; level < end; ++level) {
        const Index *coordinates = column(level);
        int bits = bitsOf(level);
        for (int64_t i = from; i < to; ++i)
          keys[i] = keys[i] << bits | coordinates[sources[i]];
      }
    });
  }

  template <typename Item> Array gather(const void *items, const Index *sources) const {
    Array gathered = Array::of<Item>(count);
    if (auto *target = gathered.data<Item>())
      forEachRange(count, [=](int64_t begin, int64_t end) {
        std::transform(sources + begin, sources + end, target + begin,
                       [=](Index source) { return static_cast<const Item *>(items)[source]; });
      });
    return gathered;
  }

  bool permute(const Index *sources) {
    for (int level = 0; level < type.level_count; ++level)
      if (!columns[level].adopt(gather<Bytes<sizeof(Index)>>(column(level), sources)))
        return false;
    valueStorage = withValueType(
        type.element, [&]<typename Value>(Value) { return gather<Value>(values, sources); });
    values = valueStorage.data();
    return values;
  }

  const Type &type;
  const Entries &entries;
  int64_t count;
  std::array<Column<Index>, kMaxLevels> columns;
  const void *values;
  Array valueStorage;
};

} // namespace spcc::rt
