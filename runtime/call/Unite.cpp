// The union of two patterns. A merge by comparisons waits for each one's outcome, and mispredicts
// the end of each row. So a block of rows becomes one list of keys, which a network merges.
#include "runtime/call/RunBuilder.h"
#include "runtime/convert/Column.h"
#include "runtime/support/Lanes.h"
#include "runtime/tensor/Rows.h"

namespace spcc::rt {
namespace {

/// A key is a row of the block, a coordinate, and a side.
constexpr int kSideBits = 2;
constexpr uint32_t kBothSides = kLeftSide | kRightSide;
/// Above each key. The top bit is spare, since a signed comparison is the quicker.
constexpr uint32_t kPastEnd = INT32_MAX;
constexpr int kCellBits = 31 - kSideBits;
/// The keys of a block fit a first-level cache.
constexpr int64_t kBlockEntries = 1536;
/// The keys that one step merges: enough to keep the CPU busy while it finds the next.
constexpr int64_t kWindowVectors = 4;
constexpr int64_t kWindow = kWindowVectors * kLanes;

/// Where a block's entries go.
struct Output {
  uint32_t *lengths;
  uint32_t *coordinates;
  uint8_t *sides;
};

class Merger {
public:
  /// Of 32-bit words, for blocks of up to this many entries.
  static int64_t scratchSize(int64_t entries) { return 3 * (entries + 8 * kWindow); }

  Merger(Rows left, Rows right, uint32_t *scratch, int64_t scratchSize)
      : left(left), right(right), rowShift(bitsFor(left.length) + kSideBits),
        sorted(scratch + kWindow), keys(scratch + scratchSize / 3),
        keptBefore(keys + scratchSize / 3) {}

  int64_t entries(int64_t begin, int64_t end) const {
    return left.entries(begin, end) + right.entries(begin, end);
  }

  int64_t blockEnd(int64_t begin, int64_t limit) const {
    limit = std::min(limit, begin + (int64_t{1} << std::max(kCellBits + kSideBits - rowShift, 0)));
    int64_t end = begin + 1;
    for (int64_t step = kBlockEntries; step > 0; step /= 2)
      if (end + step <= limit && entries(begin, end + step) <= kBlockEntries)
        end += step;
    return end;
  }

  /// Returns how many entries the rows have. It may write a window of others after them.
  SPCC_INLINE int64_t merge(int64_t begin, int64_t end, Output output) const {
    if (rowShift > kCellBits + kSideBits)
      return mergeWideRow(begin, output);
    int64_t count = entries(begin, end);
    // The left keys rise, and after them the right ones fall, with a gap between.
    uint32_t *keysEnd = keys + count + 2 * kWindow;
    makeKeys</*isLeft=*/true>(left, begin, end, keys);
    makeKeys</*isLeft=*/false>(right, begin, end, keysEnd);
    std::fill_n(keys + left.entries(begin, end), 2 * kWindow, kPastEnd);
    sortKeys(keys, keysEnd - kWindow, count,
             {left.coordinates + left.positions[end], right.coordinates + right.positions[end],
              output.coordinates});
    dropRepeats(count, output);

    const uint32_t *leftEnds = left.positions + 1;
    const uint32_t *rightEnds = right.positions + 1;
    uint32_t first = left.positions[begin] + right.positions[begin];
    uint32_t total = 0;
#pragma clang loop vectorize(disable)
    for (int64_t row = begin; row < end; ++row) {
      uint32_t place = leftEnds[row] + rightEnds[row] - first;
      const uint32_t *record = keptBefore + 2UL * (place / kLanes);
      uint32_t kept = record[0] + (record[1] >> (4 * place % 32)) % kLanes;
      output.lengths[row] = kept - std::exchange(total, kept);
    }
    return total;
  }

private:
  template <bool isLeft>
  SPCC_INLINE void makeKeys(Rows rows, int64_t begin, int64_t end, uint32_t *target) const {
    // Each row overwrites what the one before wrote too much.
    constexpr int kStep = 2 * kLanes;
    auto *rowOf = reinterpret_cast<uint16_t *>(sorted);
    uint32_t first = rows.positions[begin];
    uint16_t __attribute__((ext_vector_type(kStep))) number = 0;
    uint64_t place = 0;
    for (uint64_t rowEnd : std::span(rows.positions + begin + 1, end - begin)) {
      do
        std::memcpy(rowOf + place, &number, sizeof number);
      while ((place += kStep) < rowEnd - first);
      place = rowEnd - first;
      number += 1;
    }
    const uint32_t *coordinates = rows.coordinates + first;
    uint32_t side = isLeft ? kLeftSide : kRightSide;
    int64_t count = rows.entries(begin, end);
    int64_t i = 0;
    for (Lanes shift = rowShift; i + kLanes <= count; i += kLanes) {
      Lanes made = __builtin_convertvector(loadLanes(rowOf + i), Lanes) << shift |
                   loadLanes(coordinates + i) << kSideBits | side;
      storeLanes(isLeft ? target + i : target - kLanes - i, isLeft ? made : reversed(made));
    }
#pragma clang loop vectorize(disable)
    for (; i < count; ++i)
      target[isLeft ? i : -1 - i] =
          uint32_t{rowOf[i]} << rowShift | coordinates[i] << kSideBits | side;
  }

  /// The lesser of each pair of a rising and a falling window are the least of both, and bitonic.
  /// This step needs no memory, so meanwhile it asks for the arrays that come `later`.
  SPCC_INLINE void sortKeys(const uint32_t *rising, const uint32_t *falling, int64_t count,
                            std::array<const uint32_t *, 3> later) const {
    uint32_t *next = sorted;
    next[-1] = kPastEnd;
    for (uint32_t *last = next + count; next < last; next += kWindow) {
      std::array<Lanes, kWindowVectors> least;
      int64_t taken = 0;
#pragma unroll
      for (int64_t i = 0; i < kWindowVectors; ++i) {
        Lanes fromLeft = loadLanes(rising + i * kLanes);
        Lanes fromRight = loadLanes(falling + i * kLanes);
        taken += std::popcount(bitsOf(LanesOf<int32_t>(fromLeft) < LanesOf<int32_t>(fromRight)));
        least[i] = __builtin_elementwise_min(fromLeft, fromRight);
      }
      sortBitonic<kWindowVectors>(least.data());
      std::memcpy(next, &least, sizeof least);
#pragma unroll
      for (auto [array, step] : {std::pair(0, taken), {1, kWindow - taken}, {2, kWindow}}) {
        __builtin_prefetch(later[array], 0, 2);
        __builtin_prefetch(later[array] + kWindow / 2, 0, 2);
        later[array] += step;
      }
      rising += taken;
      falling -= kWindow - taken;
    }
    std::fill_n(next, kWindow, kPastEnd);
  }

  /// For each vector, `keptBefore` gets the count so far, and then the counts within it.
  SPCC_INLINE void dropRepeats(int64_t count, Output output) const {
    uint32_t coordinateMask = (1U << (rowShift - kSideBits)) - 1;
    uint64_t kept = 0;
    uint32_t *record = keptBefore;
    for (const uint32_t *next = sorted, *last = next + count; next <= last; next += kLanes) {
      Lanes key = loadLanes(next);
      uint8_t isFirst = ~bitsOf((key ^ loadLanes(next - 1)) == kBothSides);
      auto both = Lanes((key ^ loadLanes(next + 1)) == kBothSides);
      key = packed(key | (both & kBothSides), isFirst);
      storeLanes(output.coordinates + kept, (key >> kSideBits) & coordinateMask);
      storeLanes(output.sides + kept, narrowed(key & kBothSides));
      *record++ = kept;
      *record++ = kLaneSources<false>[isFirst];
      kept += std::popcount(isFirst);
    }
  }

  /// For coordinates that leave no room in a key.
  int64_t mergeWideRow(int64_t row, Output output) const {
    auto head = [&](Rows rows, int64_t position) -> uint64_t {
      return position < rows.positions[row + 1] ? rows.coordinates[position] : UINT64_MAX;
    };
    uint32_t count = 0;
    for (int64_t l = left.positions[row], r = right.positions[row];; ++count) {
      uint64_t least = std::min(head(left, l), head(right, r));
      if (least == UINT64_MAX)
        return output.lengths[row] = count;
      bool isLeft = head(left, l) == least;
      bool isRight = head(right, r) == least;
      output.coordinates[count] = least;
      output.sides[count] = (isLeft ? kLeftSide : 0) | (isRight ? kRightSide : 0);
      l += isLeft;
      r += isRight;
    }
  }

  Rows left, right;
  int rowShift;
  uint32_t *sorted, *keys, *keptBefore;
};

SPCC_INLINE inline bool mergeRows(Merger merger, int64_t begin, int64_t end, RunBuilder &builder,
                                  int64_t chunk) {
  Run &run = builder.runs[chunk];
  if (!builder.grow(chunk, merger.entries(begin, end) + kWindow))
    return false;
  while (begin < end) {
    int64_t blockEnd = merger.blockEnd(begin, end);
    run.size += merger.merge(std::exchange(begin, blockEnd), blockEnd,
                             {static_cast<uint32_t *>(builder.rowLengths),
                              static_cast<uint32_t *>(run.coordinates) + run.size,
                              static_cast<uint8_t *>(run.values) + run.size});
  }
  return true;
}

SPCC_INLINE inline int64_t longestRow(Rows rows) {
  uint32_t longest = 0;
#pragma clang loop vectorize_width(kLanes)
  for (int64_t row = 0; row < rows.count; ++row)
    longest = std::max(longest, rows.positions[row + 1] - rows.positions[row]);
  return longest;
}

} // namespace

spcc_tensor *spcc_rt_unite(Context *context, const spcc_tensor_type *type,
                           const spcc_tensor *leftTensor, const spcc_tensor *rightTensor,
                           int64_t result) {
  Rows left(*leftTensor);
  Rows right(*rightTensor);
  auto workBefore = [&](int64_t row) { return left.entries(0, row) + right.entries(0, row) + row; };
  int64_t chunks = chunksFor(workBefore(left.count));
  int64_t longest = onVectors([&]() SPCC_INLINE { return longestRow(left) + longestRow(right); });
  int64_t scratchSize = Merger::scratchSize(std::max(kBlockEntries, longest));
  Array scratch = Array::of<uint32_t>(chunks * scratchSize);
  RunBuilder *builder =
      scratch ? RunBuilder::begin(*context, RunBuilder::Kind::Rows, *type, leftTensor->sizes(),
                                  chunks, {.pattern = context->donor(result), .values = nullptr})
              : nullptr;
  auto mergeChunk = [&](int64_t chunk) {
    return onVectors([&]() SPCC_INLINE {
      return mergeRows({left, right, scratch.data<uint32_t>() + chunk * scratchSize, scratchSize},
                       balancedStart(left.count, chunks, chunk, workBefore),
                       balancedStart(left.count, chunks, chunk + 1, workBefore), *builder, chunk);
    });
  };
  return builder && forEachChunk(chunks, mergeChunk) ? spcc_rt_finish(builder, nullptr) : nullptr;
}

} // namespace spcc::rt
