#include "runtime/convert/Tiling.h"

#include <algorithm>
#include <bit>

namespace spcc::rt {
namespace {

constexpr int kCacheLineBits = 6;
/// What a dense operand can count on of the first, second and last cache.
constexpr int64_t kNearBytes = 24 << 10;
constexpr int64_t kWindowBytes = 128 << 10;
constexpr int64_t kFarBytes = 6 << 20;
/// A piece loads and stores its partial sums, which takes this many entries to repay.
constexpr int64_t kShortestPiece = 6;

/// How many entries find their column gone from a cache of `capacity` columns. With `streams`,
/// the CPU fetches by itself a column that follows a recent one.
int64_t countMisses(Rows rows, uint32_t capacity, bool streams, std::span<uint32_t> loadedAt) {
  std::ranges::fill(loadedAt, 0);
  size_t mask = loadedAt.size() - 1;
  uint32_t loads = capacity;
  int64_t misses = 0;
  for (uint32_t column : std::span(rows.coordinates, rows.entries())) {
    auto isGone = [&](uint32_t other) { return loads - loadedAt[other & mask] >= capacity; };
    bool isLoaded = isGone(column);
    misses += isLoaded && (!streams || isGone(column - 1));
    loadedAt[column & mask] = isLoaded ? loads : loadedAt[column & mask];
    loads += isLoaded;
  }
  return misses;
}

/// For an operand that entries mostly do not find in the first-level cache.
int64_t distanceFor(int64_t columns, int columnBits) {
  constexpr int64_t kNear = 16;
  constexpr int64_t kFar = 64;
  constexpr int64_t kBytesUnderWay = 8 << 10;
  // The narrower its rows, the more of them the CPU itself has under way.
  constexpr int kLeastBitsOfLines = 20;
  int leastBits = kLeastBitsOfLines - 2 * (columnBits - kCacheLineBits) - columnBits;
  if (columnBits < kCacheLineBits || columns <= 1 << std::max(leastBits, 0))
    return 0;
  return columns < kFarBytes >> columnBits ? kNear
                                           : std::clamp(kBytesUnderWay >> columnBits, kNear, kFar);
}

int64_t countPieces(Rows rows, uint32_t panelColumns) {
  int64_t count = rows.count;
  for (int64_t row = 0; row < rows.count; ++row)
    for (int64_t i = int64_t{rows.positions[row]} + 1; i < rows.positions[row + 1]; ++i)
      count += rows.coordinates[i] / panelColumns != rows.coordinates[i - 1] / panelColumns;
  return count;
}

} // namespace

bool chooseTiling(Rows rows, Layout layout, Tiling &tiling) {
  int bits = layout.columnBits;
  tiling = {std::clamp<int64_t>(kWindowBytes >> bits, 256, 4096), rows.length, rows.count};
  int64_t nearColumns = kNearBytes >> bits;
  if (bits == 0 || nearColumns == 0 || 3 * rows.length <= 4 * nearColumns)
    return true;

  // Pieces this long gain even on what the CPU foresees, as the second cache has half the
  // bandwidth.
  int64_t panels = (rows.length + nearColumns - 1) / nearColumns;
  if (layout.maySplitRows && rows.entries() / panels >= 2 * kShortestPiece * rows.count) {
    tiling = {tiling.windowRows, (rows.length + panels - 1) / panels, panels * rows.count};
    return true;
  }
  if (bits < kCacheLineBits || rows.length <= 2 * nearColumns)
    return true;

  // Distant columns may share a stamp, so that memory follows the entries.
  size_t stampCount = std::bit_ceil<size_t>(std::min(rows.length, rows.entries()));
  Array stamps = Array::of<uint32_t>(static_cast<int64_t>(stampCount));
  if (!stamps)
    return false;
  int64_t bytes = rows.length << bits;
  if (4 * countMisses(rows, 2 * nearColumns, bytes < kFarBytes,
                      {stamps.data<uint32_t>(), stampCount}) <
      rows.entries())
    return true;

  // Only rows that reach into most panels share the columns of each.
  bool isDense = layout.maySplitRows && rows.entries() >= kShortestPiece * panels * rows.count / 2;
  int64_t pieces = isDense ? countPieces(rows, nearColumns) : INT64_MAX;
  if (pieces <= rows.entries() / kShortestPiece)
    tiling = {tiling.windowRows, nearColumns, pieces};
  else
    tiling.prefetchDistance = distanceFor(rows.length, bits);
  return true;
}

uint8_t columnBitsOf(int64_t columnBytes) { return std::bit_width<uint64_t>(columnBytes * 2 / 3); }

// A matrix that may change gets no simulation, but a look at a few entries: do they find their
// column, or the one before it, among those that came shortly before?
int64_t spcc_rt_prefetch_distance(const spcc_tensor *tensor, int64_t columnBytes) {
  constexpr int64_t kSamples = 8;
  constexpr int64_t kRecent = 128;
  int level = tensor->type.level_count - 1;
  int64_t columns = levelSize(tensor->type.levels[level], tensor->sizes());
  int64_t spacing = tensor->spec.valueCount / kSamples;
  int bits = columnBitsOf(columnBytes);
  int64_t distance = spacing < 8 * kRecent ? 0 : distanceFor(columns, bits);
  if (distance == 0 || columns >= kFarBytes >> bits)
    return distance;
  Indices coordinates = tensor->coordinates(level);
  int64_t misses = 0;
  for (int64_t entry = spacing / 2; entry < kSamples * spacing; entry += spacing) {
    uint64_t column = coordinates[entry];
    int64_t age = 1;
    while (age <= kRecent && column - coordinates[entry - age] > 1)
      ++age;
    if (age > kRecent && 4 * ++misses > kSamples)
      return distance;
  }
  return 0;
}

} // namespace spcc::rt
