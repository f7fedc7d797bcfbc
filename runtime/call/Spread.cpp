// An operand's values on the pattern of a union.
#include "runtime/support/Lanes.h"
#include "runtime/tensor/Rows.h"

#include <algorithm>

namespace spcc::rt {
namespace {

/// Takes the next value where `sides` has `side`, and zero elsewhere.
template <typename Value>
SPCC_INLINE inline const Value *spread(const Value *next, const Value *end, const uint8_t *sides,
                                       uint8_t side, Value *target, int64_t count) {
  int64_t i = 0;
  if constexpr (sizeof(Value) == 4 || sizeof(Value) == 8) {
    constexpr int64_t kStep = sizeof(Lanes) / sizeof(Value);
    constexpr int64_t kAhead = 4096 / sizeof(Value);
    // No step takes more values than it gives, so this many stay inside the source.
    while (int64_t steps = std::min(count - i, end - next) / kStep)
      for (int64_t stop = i + steps * kStep; i != stop; i += kStep) {
        auto flags = __builtin_convertvector(loadLanes(sides + i), Lanes);
        auto isThere = ((kStep == kLanes ? flags : flags.s00112233) & side) == side;
        Lanes words = loadLanes(reinterpret_cast<const uint32_t *>(next));
        storeLanes(reinterpret_cast<uint32_t *>(&target[i]),
                   isThere ? unpacked(words, bitsOf(isThere)) : 0);
        __builtin_prefetch(next + kAhead, 0, 2);
        next += std::popcount(bitsOf(isThere)) / (kLanes / kStep);
      }
  }
  if (next == end) {
    std::fill(target + i, target + count, Value{});
    return next;
  }
  for (; i < count; ++i)
    target[i] = sides[i] & side ? *next++ : Value{};
  return next;
}

const uint8_t *sidesOf(const Tensor &united) {
  return static_cast<const uint8_t *>(united.spec.values);
}

} // namespace

int64_t spcc_rt_count_side(const spcc_tensor *source, const spcc_tensor *united, int64_t side,
                           int64_t position) {
  if (position == 0)
    return 0;
  Rows rows(*united);
  const uint32_t *row = std::upper_bound(rows.positions, rows.positions + rows.count, position) - 1;
  return Rows(*source).positions[row - rows.positions] +
         std::count_if(sidesOf(*united) + *row, sidesOf(*united) + position,
                       [=](uint8_t sides) { return sides & side; });
}

int64_t spcc_rt_spread(const spcc_tensor *source, const spcc_tensor *united, int64_t side,
                       int64_t position, int64_t count, int64_t taken, void *values) {
  return onVectors([=]() SPCC_INLINE {
    return withValueType(source->type.element, [=]<typename Value>(Value) SPCC_INLINE {
      const auto *first = static_cast<const Value *>(source->spec.values);
      return spread(first + taken, first + source->spec.valueCount, sidesOf(*united) + position,
                    side, static_cast<Value *>(values), count) -
             first;
    });
  });
}

} // namespace spcc::rt
