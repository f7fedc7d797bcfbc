#include "runtime/Abi.h"
#include "runtime/support/Lanes.h"

#include <algorithm>

namespace spcc::rt {
namespace {

/// The vectors that are sorted in registers.
constexpr int64_t kGroup = 4;
constexpr uint32_t kWordBits = 64;
static_assert(kGroup * kLanes <= kRowSlack);

template <int Count> SPCC_INLINE inline void sortVectors(Lanes *vectors) {
  if constexpr (Count == 1) {
    *vectors = orderLanes<1, 3, 1, 7, 2, 1>(*vectors);
  } else {
    sortVectors<Count / 2>(vectors);
    sortVectors<Count / 2>(vectors + Count / 2);
    std::array<Lanes, Count / 2> falling;
#pragma unroll
    for (int i = 0; i < Count / 2; ++i)
      falling[i] = reversed(vectors[Count - 1 - i]);
    std::ranges::copy(falling, vectors + Count / 2);
    sortBitonic<Count>(vectors);
  }
}

/// Fills the lanes past `count` with the largest coordinate.
template <int Count> SPCC_INLINE inline void sortGroup(Lanes *group, int64_t count) {
  std::array<Lanes, Count> vectors;
  auto live = static_cast<uint32_t>(std::min<int64_t>(count, int64_t{Count} * kLanes));
#pragma unroll
  for (uint32_t i = 0; i < Count; ++i)
    vectors[i] = kLaneNumbers + i * kLanes < live ? group[i] : UINT32_MAX;
  sortVectors<Count>(vectors.data());
  std::ranges::copy(vectors, group);
}

/// The network for a power of two, without the vectors that would hold only padding.
SPCC_INLINE inline void sortByNetwork(Lanes *vectors, int64_t count) {
  int64_t end = 0;
  for (; end * kLanes < count; end += kGroup)
    sortGroup<kGroup>(vectors + end, count - end * kLanes);
  for (int64_t sorted = kGroup; sorted < end; sorted *= 2) {
    for (int64_t middle = sorted; middle < end; middle += 2 * sorted)
      for (int64_t i = 0; i < std::min(sorted, end - middle); ++i) {
        Lanes high = reversed(vectors[middle + i]);
        order(vectors[middle - 1 - i], high);
        vectors[middle + i] = reversed(high);
      }
    for (int64_t gap = sorted / 2; gap >= kGroup; gap /= 2)
      for (int64_t middle = gap; middle < end; middle += 2 * gap)
#pragma unroll kGroup
        for (int64_t i = middle; i < std::min(middle + gap, end); ++i)
          order(vectors[i - gap], vectors[i]);
    for (int64_t first = 0; first < end; first += kGroup)
      sortBitonic<kGroup>(vectors + first);
  }
}

SPCC_INLINE inline void sortByBitmap(uint32_t *coordinates, int64_t count, uint64_t *bitmap) {
  uint32_t *end = coordinates + count;
  for (const uint32_t *next = coordinates; next != end; ++next)
    bitmap[*next / kWordBits] |= uint64_t{1} << (*next % kWordBits);
  for (uint32_t first = 0; coordinates != end; first += kWordBits) {
    uint64_t bits = std::exchange(*bitmap++, 0);
    // Writing a few too many is cheaper than a branch for each.
    uint32_t *next = std::exchange(coordinates, coordinates + std::popcount(bits));
    do {
#pragma unroll
      for (int i = 0; i < 4; ++i, bits &= bits - 1)
        *next++ = first + std::countr_zero(bits);
    } while (bits != 0);
  }
}

SPCC_INLINE inline void sortRow(uint32_t *coordinates, int64_t count, uint64_t *bitmap,
                                int64_t size) {
  constexpr int64_t kMany = 256;
  auto *vectors = reinterpret_cast<Lanes *>(coordinates);
  if (count <= int64_t{2} * kLanes)
    sortGroup<2>(vectors, count);
  else if (!bitmap || count < std::max(kMany, size / kWordBits))
    sortByNetwork(vectors, count);
  else
    sortByBitmap(coordinates, count, bitmap);
}

} // namespace

void spcc_rt_sort_row(uint32_t *coordinates, int64_t count, uint64_t *bitmap, int64_t size) {
  onVectors([=]() SPCC_INLINE { sortRow(coordinates, count, bitmap, size); });
}

} // namespace spcc::rt
