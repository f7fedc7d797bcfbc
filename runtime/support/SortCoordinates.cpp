#include "runtime/support/SortCoordinates.h"

#include "runtime/support/Lanes.h"

#include <algorithm>

namespace spcc::rt {
namespace {

/// The vectors that are sorted in registers.
constexpr int64_t kGroup = 4;
static_assert(kGroup * kLanes <= kRowSlack);

/// Fills the lanes past `count` with the largest coordinate.
SPCC_INLINE inline void sortGroup(Lanes *group, int64_t count) {
  std::array<Lanes, kGroup> vectors;
  auto live = static_cast<uint32_t>(std::min(count, kGroup * kLanes));
#pragma unroll
  for (uint32_t i = 0; i < kGroup; ++i)
    vectors[i] = kLaneNumbers + i * kLanes < live ? group[i] : UINT32_MAX;
  sortVectors<kGroup>(vectors.data());
  std::ranges::copy(vectors, group);
}

/// The network for a power of two, without the vectors that would hold only padding.
SPCC_INLINE inline void sortByNetwork(Lanes *vectors, int64_t count) {
  int64_t end = 0;
  for (; end * kLanes < count; end += kGroup)
    sortGroup(vectors + end, count - end * kLanes);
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

} // namespace

void sortCoordinates(uint32_t *coordinates, int64_t count) {
  onVectors([=]() SPCC_INLINE { sortByNetwork(reinterpret_cast<Lanes *>(coordinates), count); });
}

} // namespace spcc::rt
