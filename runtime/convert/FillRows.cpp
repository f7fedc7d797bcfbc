#include "runtime/convert/Column.h"
#include "runtime/convert/Fill.h"
#include "runtime/convert/RadixSort.h"

#include <limits>

namespace spcc::rt {
namespace {

using Index = uint32_t;

constexpr int64_t kShortRow = 64;

/// Counts the smaller keys to place each one: quadratic, but in vectors and without branches.
template <typename Value> void sortShortRow(Keyed<Index, Value> row, int length) {
  constexpr int kLanes = 8;
  std::array<Index, kShortRow + kLanes> keys;
  std::array<Value, kShortRow> items;
  std::array<uint8_t, kShortRow> ties{};
  std::copy_n(row.keys, length, keys.begin());
  std::fill_n(keys.begin() + length, kLanes, std::numeric_limits<Index>::max());
  std::copy_n(row.items, length, items.begin());
  for (int first = 0; first < length; first += kLanes) {
    std::array<Index, kLanes> ranks{};
    for (int j = 0; j < length; ++j)
      for (int lane = 0; lane < kLanes; ++lane)
        ranks[lane] += keys[j] < keys[first + lane];
    for (int i = first; i < std::min(first + kLanes, length); ++i) {
      Index rank = ranks[i - first];
      Index place = rank + ties[rank]++;
      row.keys[place] = keys[i];
      row.items[place] = items[i];
    }
  }
}

template <typename Value>
void sortLongRow(Keyed<Index, Value> row, Keyed<Index, Value> spare, int64_t length, int bits) {
  std::array<int64_t, kRadixCounters> counters;
  Keyed<Index, Value> sorted = row;
  radixSort(sorted, spare, length, bits, 1, counters.data());
  if (sorted.keys != row.keys) {
    std::copy_n(sorted.keys, length, row.keys);
    std::copy_n(sorted.items, length, row.items);
  }
}

class RowFiller {
public:
  RowFiller(Tensor &tensor, const Entries &entries)
      : tensor(tensor), entries(entries), last(tensor.type.level_count - 1) {}

  bool fill(Donors donors) {
    for (int level = 0; level < last; ++level)
      if (!countFixedEntries(tensor, level))
        return false;
    rowCount = tensor.parentCount(last);
    setEntryCount(entries.count);
    if (!tensor.allocateArray(Tensor::positionsOf(last), donors.pattern) ||
        !tensor.allocateArray(Tensor::coordinatesOf(last), donors.pattern) ||
        !tensor.allocateArray(Tensor::kValues, donors.values) || !findRows() ||
        !columns.load(entries, tensor.type.levels[last]) || !countRows())
      return false;
    return withValueType(tensor.type.element, [&]<typename Value>(Value) {
      forEachShare(entries.count, chunks, [&](int64_t chunk, int64_t begin, int64_t end) {
        scatter<Value>(chunk, begin, end);
      });
      return (entries.ascendAlongLines && !entries.combine) || sortRows<Value>();
    });
  }

private:
  Index *starts() const { return static_cast<Index *>(tensor.positions(last).data); }
  template <typename Value> Keyed<Index, Value> stored(int64_t from = 0) const {
    return {static_cast<Index *>(tensor.coordinates(last).data) + from,
            static_cast<Value *>(tensor.spec.values) + from};
  }
  void setEntryCount(int64_t count) {
    tensor.spec.valueCount = tensor.spec.levels[last].entryCount = count;
  }

  bool findRows() {
    if (!rows.load(entries, tensor.type.levels[0]))
      return false;
    for (int level = 1; level < last; ++level) {
      Column<Index> inner;
      Array joined = Array::of<Index>(entries.count);
      if (!joined || !inner.load(entries, tensor.type.levels[level]))
        return false;
      Index size = levelSize(tensor.type.levels[level], tensor.sizes());
      forEachRange(entries.count, [&](int64_t begin, int64_t end) {
        for (int64_t i = begin; i < end; ++i)
          joined.data<Index>()[i] = rows.data()[i] * size + inner.data()[i];
      });
      rows.adopt(std::move(joined));
    }
    return true;
  }

  /// Finds where each chunk of the entries starts in each row.
  bool countRows() {
    // Chunks write to the same cache lines, which only many entries repay. And each has a counter
    // for every row, which must not outweigh its entries.
    constexpr int64_t kLargerGrain = 16;
    chunks = std::clamp<int64_t>(entries.count / (rowCount + 1), 1,
                                 chunksFor(entries.count / kLargerGrain));
    cursors = Array::of<Index>(chunks * rowCount);
    if (!cursors)
      return false;
    auto *counts = cursors.data<Index>();
    forEachShare(entries.count, chunks, [&](int64_t chunk, int64_t begin, int64_t end) {
      Index *own = counts + chunk * rowCount;
      const Index *row = rows.data();
      std::fill_n(own, rowCount, 0);
      for (int64_t i = begin; i < end; ++i)
        ++own[row[i]];
    });
    Index *start = starts();
    Index total = start[0] = 0;
    Index longest = 0;
    for (int64_t row = 0, end = rowCount, counters = chunks * end; row < end; ++row) {
      Index first = total;
#pragma clang loop vectorize(disable)
      for (int64_t counter = row; counter < counters; counter += end)
        total += std::exchange(counts[counter], total);
      start[row + 1] = total;
      longest = std::max(longest, total - first);
    }
    longestRow = longest;
    return true;
  }

  /// Moves one chunk's entries to the next places of their rows.
  template <typename Value> void scatter(int64_t chunk, int64_t begin, int64_t end) const {
    constexpr int64_t kBatch = 4;
    constexpr int64_t kAhead = 16;
    Index *next = cursors.data<Index>() + chunk * rowCount;
    const Index *row = rows.data();
    const Index *column = columns.data();
    const auto *values = static_cast<const Value *>(entries.values);
    auto [keys, items] = stored<Value>();
    int64_t i = begin;
    // A load waits for the addresses of earlier stores, so a batch finds all its places first.
    for (; i + kAhead + kBatch <= end; i += kBatch) {
      std::array<Index, kBatch> places;
#pragma unroll
      for (int64_t k = 0; k < kBatch; ++k)
        places[k] = row[i + k];
#pragma unroll
      for (Index &place : places)
        place = next[place]++;
#pragma unroll
      for (int64_t k = 0; k < kBatch; ++k) {
        Index later = next[row[i + kAhead + k]];
        __builtin_prefetch(keys + later, 1);
        __builtin_prefetch(items + later, 1);
      }
#pragma unroll
      for (int64_t k = 0; k < kBatch; ++k)
        keys[places[k]] = column[i + k];
#pragma unroll
      for (int64_t k = 0; k < kBatch; ++k)
        items[places[k]] = values[i + k];
    }
    for (; i < end; ++i) {
      Index place = next[row[i]]++;
      keys[place] = column[i];
      items[place] = values[i];
    }
  }

  template <typename Value> bool sortRows() {
    int64_t shares = chunksFor(entries.count);
    int64_t spareLength = longestRow > kShortRow ? longestRow : 0;
    shares = std::clamp<int64_t>(entries.count / (spareLength + 1), 1, shares);
    Array spareKeys = Array::of<Index>(shares * spareLength);
    Array spareItems = Array::of<Value>(shares * spareLength);
    if (!spareKeys || !spareItems)
      return false;
    int bits = bitsFor(levelSize(tensor.type.levels[last], tensor.sizes()));
    std::atomic<bool> hasRepeats = false;
    forEachShare(entries.count, shares, [&](int64_t share, int64_t begin, int64_t end) {
      Keyed<Index, Value> spare = {spareKeys.data<Index>() + share * spareLength,
                                   spareItems.data<Value>() + share * spareLength};
      for (const Index *start = std::lower_bound(starts(), starts() + rowCount, begin);
           std::cmp_less(*start, end); ++start) {
        auto row = stored<Value>(*start);
        int64_t length = start[1] - start[0];
        Index *rowEnd = row.keys + length;
        if (std::adjacent_find(row.keys, rowEnd, std::greater_equal()) == rowEnd)
          continue;
        if (length <= kShortRow)
          sortShortRow(row, length);
        else
          sortLongRow(row, spare, length, bits);
        if (std::adjacent_find(row.keys, rowEnd) != rowEnd)
          hasRepeats.store(true, std::memory_order_relaxed);
      }
    });
    if (hasRepeats && entries.combine)
      combineRepeats<Value>();
    return true;
  }

  template <typename Value> void combineRepeats() {
    auto [keys, items] = stored<Value>();
    Index *start = starts();
    Index kept = 0;
    for (int64_t row = 0, i = 0; row < rowCount; ++row) {
      for (int64_t end = start[row + 1]; i < end; ++i) {
        if (kept > start[row] && keys[kept - 1] == keys[i]) {
          entries.combine(&items[kept - 1], &items[i]);
        } else {
          keys[kept] = keys[i];
          items[kept++] = items[i];
        }
      }
      start[row + 1] = kept;
    }
    setEntryCount(kept);
  }

  Tensor &tensor;
  const Entries &entries;
  int last;
  int64_t rowCount = 0, longestRow = 0, chunks = 1;
  Column<Index> rows, columns;
  Array cursors;
};

} // namespace

bool fillRows(Tensor &tensor, const Entries &entries, Donors donors) {
  return RowFiller(tensor, entries).fill(donors);
}

} // namespace spcc::rt
