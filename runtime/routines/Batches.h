#pragma once

#include "runtime/support/Parallel.h"

namespace spcc::rt {

/// How many chunks are worth making of `count` items that take `work` operations each.
inline int64_t chunksForBatch(int64_t count, double work) {
  double items = std::min(static_cast<double>(count) * work, 1e18);
  return std::max<int64_t>(1, std::min(count, chunksFor(static_cast<int64_t>(items / 4))));
}

/// Calls `function(chunk, item)` for each of `count` items.
template <typename Function> void forEachItem(int64_t count, int64_t chunks, Function function) {
  forEachShare(count, chunks, [&](int64_t chunk, int64_t begin, int64_t end) {
    for (int64_t item = begin; item < end; ++item)
      function(chunk, item);
  });
}

} // namespace spcc::rt
