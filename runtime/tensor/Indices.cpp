#include "runtime/tensor/Indices.h"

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

uint64_t maximum(Indices indices, int64_t count) {
  return withIndexType(indices.width, [&]<typename Index>(Index largest) -> uint64_t {
    for (int64_t i = 0; i < count; ++i)
      largest = std::max(largest, static_cast<const Index *>(indices.data)[i * indices.stride]);
    return largest;
  });
}

} // namespace spcc::rt
