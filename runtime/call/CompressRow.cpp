// From an expanded row to sorted entries, by whichever of three ways suits that row.
#include "runtime/call/Inserter.h"
#include "runtime/support/Lanes.h"
#include "runtime/support/SortCoordinates.h"

#include <algorithm>

namespace spcc::rt {
namespace {

/// The key of a waiting entry is its coordinate, and then its place among the waiting values.
constexpr int kPlaceBits = std::countr_zero<uint64_t>(Inserter::kShortRow);

// A *group* is a vector of cells, a *block* a vector of groups, and a *span* a vector of blocks.
constexpr uint32_t kBlock = kLanes * kLanes;
constexpr uint32_t kSpan = kBlock * kLanes;

template <typename T> SPCC_INLINE inline LanesOf<T> lanesAt(const void *array, int64_t first) {
  return loadLanes(static_cast<const T *>(array) + first);
}

[[gnu::noinline]] void recode(Indices target, const uint32_t *coordinates, int64_t count) {
  withIndexType(target.width, [&]<typename Index>(Index) {
#pragma clang loop vectorize(disable)
    for (int64_t i = 0; i < count; ++i)
      static_cast<Index *>(target.data)[i] = coordinates[i];
  });
}

class Compressor {
public:
  SPCC_INLINE Compressor(Inserter &inserter, const ExpandedRow &row, int64_t count)
      : inserter(inserter), row(row), count(count) {}

  SPCC_INLINE bool compress() const {
    if (inserter.waitingCount > kLanes)
      sortWaiting<2>();
    else if (inserter.waitingCount > 0)
      sortWaiting<1>();
    if (!inserter.reserve(count + Inserter::kShortRow))
      return false;
    // The next row would wait for this one's cells, and those for the sort. So that comes later.
    if (count <= Inserter::kShortRow && inserter.rowSize < UINT32_MAX >> kPlaceBits) {
      take(row.listed, inserter.waitingValues.data());
      std::copy_n(row.listed, Inserter::kShortRow, inserter.waitingCoordinates.begin());
      inserter.waitingCount = count;
      return true;
    }
    uint32_t *coordinates = stageCoordinates(row.listed);
    if (Spans spans = count > kRowSlack ? spansToScan() : Spans(); spans.end > 0) {
      if (!inserter.marks && !makeMarks())
        return false;
      takeGroups(listGroups(spans), coordinates);
    } else {
      sortCoordinates(row.listed, count);
      take(row.listed, nextValues());
      for (int64_t i = 0; i < count; i += Inserter::kShortRow)
        std::memmove(coordinates + i, row.listed + i, Inserter::kShortRow * sizeof(uint32_t));
    }
    commit(coordinates, count);
    return true;
  }

private:
  struct Spans {
    uint32_t begin = 0, end = 0;
  };

  /// Where the run's next coordinates go: into the run itself, if they have 32 bits.
  SPCC_INLINE uint32_t *stageCoordinates(uint32_t *spare) const {
    return inserter.type.coordinate_width == 32
               ? static_cast<uint32_t *>(inserter.run.coordinates) + inserter.run.size
               : spare;
  }

  SPCC_INLINE void commit(const uint32_t *staged, int64_t entries) const {
    if (inserter.type.coordinate_width != 32)
      recode(inserter.nextCoordinates(), staged, entries);
    inserter.run.size += entries;
  }

  SPCC_INLINE void *nextValues() const {
    return advance(inserter.run.values, inserter.run.size * inserter.cellBytes);
  }

  template <int Vectors> SPCC_INLINE void sortWaiting() const {
    uint32_t entries = std::exchange(inserter.waitingCount, 0);
    uint32_t *waiting = inserter.waitingCoordinates.data();
    std::array<Lanes, Vectors> keys;
#pragma unroll
    for (int64_t i = 0; i < Vectors; ++i) {
      Lanes places = kLaneNumbers + static_cast<uint32_t>(i * kLanes);
      Lanes made = lanesAt<uint32_t>(waiting, i * kLanes) << kPlaceBits | places;
      keys[i] = places < entries ? made : UINT32_MAX;
    }
    sortVectors<Vectors>(keys.data());

    const void *unsorted = inserter.waitingValues.data();
    void *values = nextValues();
    if (inserter.cellBytes == sizeof(uint32_t)) {
#pragma unroll
      for (int64_t i = 0; i < Vectors; ++i) {
        Lanes sorted = __builtin_shufflevector(lanesAt<uint32_t>(unsorted, 0), keys[i]);
        if (Vectors > 1)
          sorted = (keys[i] & kLanes) != 0
                       ? __builtin_shufflevector(lanesAt<uint32_t>(unsorted, kLanes), keys[i])
                       : sorted;
        storeLanes(static_cast<uint32_t *>(values) + i * kLanes, sorted);
      }
    } else {
      std::memcpy(waiting, &keys, sizeof keys);
      withValueType(inserter.type.element, [&]<typename Value>(Value) SPCC_INLINE {
#pragma clang loop vectorize(disable)
        for (int i = 0; i < Vectors * kLanes; ++i)
          static_cast<Value *>(values)[i] =
              static_cast<const Value *>(unsorted)[waiting[i] % Inserter::kShortRow];
      });
    }
    uint32_t *coordinates = stageCoordinates(waiting);
#pragma unroll
    for (int64_t i = 0; i < Vectors; ++i)
      storeLanes(coordinates + i * kLanes, keys[i] >> kPlaceBits);
    commit(coordinates, entries);
  }

  /// Moves the values out of their cells, in this order.
  SPCC_INLINE void take(const uint32_t *order, void *values) const {
    std::span coordinates(order, count);
    auto move = [&]<typename Value>(Value) SPCC_INLINE {
      auto *cells = static_cast<Value *>(row.cells);
      auto *next = static_cast<Value *>(values);
      Value vacant = *static_cast<const Value *>(row.vacant);
      for (uint32_t cell : coordinates)
        *next++ = std::exchange(cells[cell], vacant);
    };
    withValueType(inserter.type.element, move);
    if (bool *isFilled = row.isFilled)
#pragma clang loop vectorize(disable)
      for (uint32_t cell : coordinates)
        isFilled[cell] = false;
  }

  /// The spans that the row reaches over. None if sorting it is quicker than scanning them.
  SPCC_INLINE Spans spansToScan() const {
    Lanes least = UINT32_MAX;
    Lanes greatest = 0;
    LanesOf<int32_t> inPairs = 0;
    for (int64_t i = 0; i < count; i += kLanes) {
      Lanes some = lanesAt<uint32_t>(row.listed, std::min(i, count - kLanes));
      least = __builtin_elementwise_min(least, some);
      greatest = __builtin_elementwise_max(greatest, some);
      inPairs -= (some ^ flipped<1>(some)) < kLanes;
    }
    Spans spans{__builtin_reduce_min(least) / kSpan, __builtin_reduce_max(greatest) / kSpan + 1};
    // A scan takes entries that share a group in one step, and a sort's cost grows with the row.
    int64_t worth = count / 4 + 4L * __builtin_reduce_add(inPairs) + count * count / 1024;
    return spans.end - spans.begin <= worth ? spans : Spans();
  }

  SPCC_INLINE int64_t groupCount() const {
    return (inserter.rowSize / kSpan + 1) * (kSpan / kLanes);
  }

  /// A zeroed byte for each group, and then room for a list of groups.
  SPCC_INLINE bool makeMarks() const {
    inserter.marks = inserter.builder.allocateInTask(groupCount(), 1 + sizeof(uint32_t));
    if (inserter.marks)
      std::memset(inserter.marks.data(), 0, groupCount());
    return static_cast<bool>(inserter.marks);
  }

  SPCC_INLINE static void list(uint32_t *&next, uint32_t first, uint8_t bits) {
    storeLanes(next, first + placesOf(bits));
    next += std::popcount(bits);
  }

  /// Marks the groups that have entries, lists their blocks, and from those the groups.
  SPCC_INLINE std::span<const uint32_t> listGroups(Spans spans) const {
    auto *marks = inserter.marks.data<uint8_t>();
    uint32_t *listed = row.listed;
    storeLanes(listed + count, Lanes(listed[0]));
    for (const uint32_t *next = listed, *end = next + count; next < end; next += kLanes)
#pragma unroll
      for (int lane = 0; lane < kLanes; ++lane)
        marks[next[lane] / kLanes] = UINT8_MAX;

    auto *marksOfBlocks = inserter.marks.data<uint64_t>();
    uint32_t *blocksEnd = listed;
    for (uint32_t first = spans.begin * kLanes; first < spans.end * kLanes; first += kLanes)
      list(blocksEnd, first, bitsOf(lanesAt<uint64_t>(marksOfBlocks, first) != 0));

    auto *groups = reinterpret_cast<uint32_t *>(marks + groupCount());
    uint32_t *groupsEnd = groups;
    for (uint32_t block : std::span(listed, blocksEnd)) {
      auto own = std::bit_cast<LanesOf<int8_t>>(std::exchange(marksOfBlocks[block], 0));
      list(groupsEnd, block * kLanes, bitsOf(own < 0));
    }
    return {groups, groupsEnd};
  }

  SPCC_INLINE void takeGroups(std::span<const uint32_t> groups, uint32_t *coordinates) const {
    uint32_t *next = coordinates;
    if (row.isFilled || inserter.cellBytes != sizeof(uint32_t)) {
      for (uint32_t group : groups) {
        uint32_t first = group * kLanes;
        list(next, first,
             row.isFilled ? bitsOf(lanesAt<uint8_t>(row.isFilled, first) != 0)
                          : bitsOf(lanesAt<uint64_t>(row.cells, first) !=
                                   *static_cast<const uint64_t *>(row.vacant)));
      }
      return take(coordinates, nextValues());
    }
    auto *cells = static_cast<uint32_t *>(row.cells);
    auto *values = static_cast<uint32_t *>(nextValues());
    Lanes vacant = *static_cast<const uint32_t *>(row.vacant);
    for (uint32_t group : groups) {
      uint32_t first = group * kLanes;
      Lanes held = lanesAt<uint32_t>(cells, first);
      uint8_t bits = bitsOf(held != vacant);
      storeLanes(cells + first, vacant);
      storeLanes(values + (next - coordinates), packed(held, bits));
      list(next, first, bits);
    }
  }

  Inserter &inserter;
  const ExpandedRow &row;
  int64_t count;
};

} // namespace

bool spcc_rt_compress_row(spcc_tensor *inserter, int64_t row, const ExpandedRow *expanded,
                          int64_t count) {
  auto &self = *static_cast<Inserter *>(inserter);
  if (count > 0)
    self.rowLengths.set(row, count);
  return onVectors([&]() SPCC_INLINE { return Compressor(self, *expanded, count).compress(); });
}

} // namespace spcc::rt
