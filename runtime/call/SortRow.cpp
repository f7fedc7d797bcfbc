#include "runtime/Abi.h"

#include <array>
#include <bit>
#include <span>
#include <utility>

namespace spcc::rt {
namespace {

constexpr uint32_t kWordBits = 64;
/// Up to this many, counting ranks is quickest: it vectorizes, and never mispredicts.
constexpr size_t kFew = 16;

void sortByRank(std::span<uint32_t> coordinates) {
  std::array<int32_t, kFew> keys{};
  std::array<int32_t, kFew> ranks{};
  // Flipping the top bit keeps the order under a signed comparison, which all vector units have.
  auto keyOf = [](uint32_t coordinate) { return static_cast<int32_t>(coordinate ^ (1U << 31)); };
  std::array<uint32_t, kFew> copy{};
  for (size_t i = 0; i < coordinates.size(); ++i)
    keys[i] = keyOf(copy[i] = coordinates[i]);
  for (uint32_t coordinate : coordinates)
    for (size_t i = 0; i < kFew; ++i)
      ranks[i] += keyOf(coordinate) < keys[i] ? 1 : 0;
  for (size_t i = 0; i < coordinates.size(); ++i)
    coordinates[ranks[i]] = copy[i];
}

/// Calls `visit` with each set bit of a word that stands at `index`, and clears it.
template <class Visit> void drain(uint64_t &word, uint64_t index, Visit visit) {
  for (uint64_t bits = std::exchange(word, 0); bits != 0; bits &= bits - 1)
    visit((index * kWordBits) + std::countr_zero(bits));
}

} // namespace

void spcc_rt_sort_row(uint32_t *coordinates, int64_t count, uint64_t *bitmap, int64_t size) {
  std::span row(coordinates, static_cast<size_t>(count));
  if (row.size() <= kFew) {
    sortByRank(row);
    return;
  }
  // Each level has a bit for each word of the one below, so empty stretches cost nothing.
  uint64_t *middle = bitmap + (size / kWordBits) + 1;
  uint64_t *top = middle + (size / kWordBits / kWordBits) + 1;
  for (uint32_t coordinate : row) {
    bitmap[coordinate / kWordBits] |= uint64_t{1} << (coordinate % kWordBits);
    uint32_t word = coordinate / kWordBits;
    middle[word / kWordBits] |= uint64_t{1} << (word % kWordBits);
  }
  auto drainMiddle = [&](uint64_t group) {
    drain(middle[group], group, [&](uint64_t word) {
      drain(bitmap[word], word, [&](uint64_t bit) { *coordinates++ = static_cast<uint32_t>(bit); });
    });
  };
  int64_t groups = top - middle;
  if (groups <= 4 * count) {
    for (int64_t group = 0; group < groups; ++group)
      drainMiddle(group);
    return;
  }
  for (uint32_t coordinate : row) {
    uint32_t group = coordinate / kWordBits / kWordBits;
    top[group / kWordBits] |= uint64_t{1} << (group % kWordBits);
  }
  for (uint64_t word = 0; coordinates != row.data() + count; ++word)
    drain(top[word], word, drainMiddle);
}

} // namespace spcc::rt
