#include "runtime/tensor/Indices.h"

#include "runtime/support/Lanes.h"
#include "runtime/support/Parallel.h"

namespace spcc::rt {

void copyIndices(Indices target, Indices source, int64_t count, uint64_t shift) {
  if (shift == 0 && target.width == source.width && target.stride == 1 && source.stride == 1)
    return copyBytes(target.data, source.data, count * (source.width / 8));
  forEachRange(count, [&](int64_t begin, int64_t end) {
    withIndexType(target.width, [&]<typename To>(To) {
      withIndexType(source.width, [&]<typename From>(From) {
        auto *to = static_cast<To *>(target.data);
        const auto *from = static_cast<const From *>(source.data);
        for (int64_t i = begin, toStride = target.stride, fromStride = source.stride; i < end; ++i)
          to[i * toStride] = from[i * fromStride] + shift;
      });
    });
  });
}

void interleaveIndices(Indices target, const Indices *sources, int64_t count) {
  auto isPlain = [](Indices source) { return source.width == 32 && source.stride == 1; };
  int64_t done = 0;
  if (target.width == 32 && target.stride == 2 && std::all_of(sources, sources + 2, isPlain)) {
    done = count - count % kLanes;
    forEachRange(done, [&](int64_t begin, int64_t end) {
      onVectors([=, pairs = static_cast<uint32_t *>(target.data),
                 firsts = static_cast<const uint32_t *>(sources[0].data),
                 seconds = static_cast<const uint32_t *>(sources[1].data)]() SPCC_INLINE {
        for (int64_t i = begin - begin % kLanes, stop = end - end % kLanes; i < stop; i += kLanes) {
          Lanes low = loadLanes(firsts + i);
          Lanes high = loadLanes(seconds + i);
          interleave(low, high);
          tradeHalves(low, high);
          storeLanes(pairs + 2 * i, low);
          storeLanes(pairs + 2 * i + kLanes, high);
        }
      });
    });
  }
  for (int64_t column = 0; column < target.stride; ++column) {
    Indices own(advance(target.data, column * target.width / 8), target.width, target.stride);
    copyIndices(own.from(done), sources[column].from(done), count - done);
  }
}

uint64_t maximum(Indices indices, int64_t count) {
  return withIndexType(indices.width, [&]<typename Index>(Index largest) -> uint64_t {
    for (int64_t i = 0; i < count; ++i)
      largest = std::max(largest, static_cast<const Index *>(indices.data)[i * indices.stride]);
    return largest;
  });
}

} // namespace spcc::rt
