// Work on many threads: the host's parallel-for if it has set one, else the pool's.
#pragma once

#include "runtime/Abi.h"

#include <algorithm>

namespace spcc::rt {

constexpr int64_t kMaxThreads = 1024;

int64_t threadCount();

/// Runs each chunk once on up to `workers` threads, of which worker w starts with
/// chunk w. A task's failure becomes the calling thread's.
bool runChunks(Task task, void *captures, int64_t chunks, int64_t workers);

/// Calls `bool function(chunk)` for each chunk.
template <typename Function> bool forEachChunk(int64_t chunks, Function function) {
  Task task = [](void *captures, int64_t chunk, int64_t) -> bool {
    return (*static_cast<Function *>(captures))(chunk);
  };
  return runChunks(task, &function, chunks, threadCount());
}

/// How many chunks are worth making of a light loop over `items`.
inline int64_t chunksFor(int64_t items) {
  constexpr int64_t kGrain = 1 << 14;
  return items < 2 * kGrain ? 1 : std::min(items / kGrain, threadCount());
}

/// Where one of `chunks` equal shares of `items` starts.
inline int64_t chunkStart(int64_t items, int64_t chunks, int64_t chunk) {
  return items / chunks * chunk + std::min(chunk, items % chunks);
}

/// Where one of `chunks` shares of `items` starts, given the rising work before each item.
template <typename Work>
int64_t balancedStart(int64_t items, int64_t chunks, int64_t chunk, Work workBefore) {
  int64_t goal = chunkStart(workBefore(items), chunks, chunk);
  int64_t low = 0;
  for (int64_t high = items; low < high;)
    if (int64_t middle = (low + high) / 2; workBefore(middle) < goal)
      low = middle + 1;
    else
      high = middle;
  return low;
}

/// Calls `function(chunk, begin, end)` on `chunks` equal shares of `items`.
template <typename Function> void forEachShare(int64_t items, int64_t chunks, Function function) {
  forEachChunk(chunks, [&](int64_t chunk) {
    function(chunk, chunkStart(items, chunks, chunk), chunkStart(items, chunks, chunk + 1));
    return true;
  });
}

/// Calls `function(begin, end)` on ranges that cover `items`, in parallel if they are many.
template <typename Function> void forEachRange(int64_t items, Function function) {
  forEachShare(items, chunksFor(items),
               [&](int64_t, int64_t begin, int64_t end) { function(begin, end); });
}

/// memcpy and memset, in parallel if large. Pointers may be null if `bytes` is 0.
void copyBytes(void *target, const void *source, int64_t bytes);
void zeroBytes(void *target, int64_t bytes);

} // namespace spcc::rt
