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
    sortKeys(keys, keysEnd - kWindow, count);
    dropRepeats(count, output);

    uint32_t total = 0;
    for (int64_t row = begin; row < end; ++row) {
      uint64_t place = entries(begin, row + 1);
      uint32_t kept = keptBefore[place / kLanes * 2];
      uint32_t bits = keptBefore[place / kLanes * 2 + 1];
      kept += std::popcount(bits & ((1U << (place % kLanes)) - 1));
      output.lengths[row] = kept - std::exchange(total, kept);
    }
    return total;
  }

private:
  template <bool isLeft>
  SPCC_INLINE void makeKeys(Rows rows, int64_t begin, int64_t end, uint32_t *target) const {
    // Each row overwrites what the one before wrote too much.
    uint32_t *rowKeys = sorted;
    uint32_t first = rows.positions[begin];
    Lanes key = isLeft ? kLeftSide : kRightSide;
    for (int64_t row = begin; row < end; ++row, key += 1U << rowShift) {
      uint64_t place = rows.positions[row] - first;
      for (uint64_t last = rows.positions[row + 1] - first;; place += 2UL * kLanes) {
        storeLanes(rowKeys + place, key);
        storeLanes(rowKeys + place + kLanes, key);
        if (place + 2UL * kLanes >= last)
          break;
      }
    }
    const uint32_t *coordinates = rows.coordinates + first;
    int64_t count = rows.entries(begin, end);
    int64_t i = 0;
    for (; i + kLanes <= count; i += kLanes) {
      Lanes made = loadLanes(rowKeys + i) | loadLanes(coordinates + i) << kSideBits;
      storeLanes(isLeft ? target + i : target - kLanes - i, isLeft ? made : reversed(made));
    }
    for (; i < count; ++i)
      target[isLeft ? i : -1 - i] = rowKeys[i] | coordinates[i] << kSideBits;
  }

  /// The lesser of each pair of a rising and a falling window are the least of both, and bitonic.
  SPCC_INLINE void sortKeys(const uint32_t *rising, const uint32_t *falling, int64_t count) const {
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
      rising += taken;
      falling -= kWindow - taken;
    }
    std::fill_n(next, kWindow, kPastEnd);
  }

  /// For each vector, `keptBefore` gets the count so far and the bits of the lanes that stay.
  SPCC_INLINE void dropRepeats(int64_t count, Output output) const {
    uint32_t coordinateMask = (1U << (rowShift - kSideBits)) - 1;
    uint32_t *record = keptBefore;
    uint32_t kept = 0;
    for (const uint32_t *next = sorted, *last = next + count; next <= last; next += kLanes) {
      Lanes key = loadLanes(next);
      uint8_t isFirst = ~bitsOf((key ^ loadLanes(next - 1)) == kBothSides);
      auto both = Lanes((key ^ loadLanes(next + 1)) == kBothSides);
      storeLanes(output.coordinates + kept, packed(key | (both & kBothSides), isFirst));
      *record++ = kept;
      *record++ = isFirst;
      kept += std::popcount(isFirst);
    }
    for (uint64_t i = 0; i < kept; i += kLanes) {
      Lanes key = loadLanes(output.coordinates + i);
      storeLanes(output.coordinates + i, (key >> kSideBits) & coordinateMask);
      storeLanes(output.sides + i, __builtin_convertvector(key & kBothSides, LanesOf<uint8_t>));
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

int64_t largestBlock(Rows left, Rows right) {
  std::array<uint32_t, 2> longest{};
  for (int64_t row = 0; row < left.count; ++row) {
    longest[0] = std::max(longest[0], left.positions[row + 1] - left.positions[row]);
    longest[1] = std::max(longest[1], right.positions[row + 1] - right.positions[row]);
  }
  return std::max(kBlockEntries, int64_t{longest[0]} + longest[1]);
}

/// Takes the next value where `sides` has `side`, and zero elsewhere.
template <typename Value>
SPCC_INLINE inline void spread(const Value *next, const Value *end, const uint8_t *sides,
                               uint8_t side, Value *target, int64_t count) {
  int64_t i = 0;
  if constexpr (sizeof(Value) == 4 || sizeof(Value) == 8) {
    constexpr int64_t kStep = sizeof(Lanes) / sizeof(Value);
    for (; end - next >= kStep; i += kStep) {
      auto flags = __builtin_convertvector(loadLanes(sides + i), Lanes);
      auto isThere = ((kStep == kLanes ? flags : flags.s00112233) & side) != 0;
      Lanes words = loadLanes(reinterpret_cast<const uint32_t *>(next));
      storeLanes(reinterpret_cast<uint32_t *>(&target[i]),
                 isThere ? unpacked(words, bitsOf(isThere)) : 0);
      next += std::popcount(bitsOf(isThere)) / (kLanes / kStep);
    }
  }
  for (; i < count; ++i)
    target[i] = sides[i] & side ? *next++ : Value{};
}

SPCC_INLINE inline void spreadRows(const Tensor &source, const Tensor &united, uint8_t side,
                                   void *values, int64_t begin, int64_t end) {
  Rows from(source);
  Rows to(united);
  withValueType(source.type.element, [&]<typename Value>(Value) SPCC_INLINE {
    const auto *first = static_cast<const Value *>(source.spec.values);
    spread(first + from.positions[begin], first + from.positions[end],
           static_cast<const uint8_t *>(united.spec.values) + to.positions[begin], side,
           static_cast<Value *>(values) + to.positions[begin], to.entries(begin, end));
  });
}

} // namespace

bool spcc_rt_unite(Context *context, spcc_tensor *leftTensor, spcc_tensor *rightTensor,
                   const spcc_tensor_type *type, const int64_t *sizes, spcc_tensor **united) {
  Rows left(*leftTensor);
  Rows right(*rightTensor);
  auto workBefore = [&](int64_t row) { return left.entries(0, row) + right.entries(0, row) + row; };
  int64_t chunks = chunksFor(workBefore(left.count));
  int64_t scratchSize = Merger::scratchSize(largestBlock(left, right));
  Array scratch = Array::of<uint32_t>(chunks * scratchSize);
  RunBuilder *builder =
      scratch ? RunBuilder::begin(*context, RunBuilder::Kind::Rows, *type, sizes, chunks, kNoResult)
              : nullptr;
  auto mergeChunk = [&](int64_t chunk) {
    return onVectors([&]() SPCC_INLINE {
      return mergeRows({left, right, scratch.data<uint32_t>() + chunk * scratchSize, scratchSize},
                       balancedStart(left.count, chunks, chunk, workBefore),
                       balancedStart(left.count, chunks, chunk + 1, workBefore), *builder, chunk);
    });
  };
  return builder && forEachChunk(chunks, mergeChunk) &&
         (*united = spcc_rt_finish(builder, nullptr));
}

void spcc_rt_spread(const spcc_tensor *source, const spcc_tensor *united, int64_t side,
                    void *values) {
  Rows rows(*united);
  int64_t chunks = chunksFor(rows.entries());
  auto workBefore = [&](int64_t row) { return rows.entries(0, row); };
  forEachChunk(chunks, [&](int64_t chunk) {
    onVectors([&]() SPCC_INLINE {
      spreadRows(*source, *united, side, values,
                 balancedStart(rows.count, chunks, chunk, workBefore),
                 balancedStart(rows.count, chunks, chunk + 1, workBefore));
    });
    return true;
  });
}

} // namespace spcc::rt
