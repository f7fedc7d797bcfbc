#include "runtime/support/Parallel.h"

#include "runtime/support/Element.h"
#include "runtime/support/Memory.h"
#include "runtime/support/ThreadPool.h"
#include "spcc/spcc.h"

#include <cstdlib>
#include <sched.h>
#include <unistd.h>

namespace spcc::rt {
namespace {

/// 0 until it is set or first needed.
std::atomic<int64_t> chosenThreadCount;
spcc_parallel_for hostParallelFor;
void *hostUser;

int64_t defaultThreadCount() {
  if (const char *text = std::getenv("SPCC_NUM_THREADS"))
    if (int64_t count = std::strtol(text, nullptr, 10); count > 0)
      return count;
  cpu_set_t cpus;
  return sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? CPU_COUNT(&cpus)
                                                       : sysconf(_SC_NPROCESSORS_ONLN);
}

struct alignas(64) Job {
  Job(Task task, void *captures, int64_t chunks, int64_t workers)
      : task(task), captures(captures), chunks(chunks), workers(workers), nextChunk(workers) {}

  static void run(void *closure, int64_t worker) {
    auto &job = *static_cast<Job *>(closure);
    for (int64_t chunk = worker; chunk < job.chunks;
         chunk = job.nextChunk.fetch_add(1, std::memory_order_relaxed)) {
      if (!job.task(job.captures, chunk, worker)) {
        if (!job.hasFailed.exchange(true))
          job.error = lastError();
        return;
      }
      if (job.chunks == job.workers)
        return;
    }
  }

  Task task;
  void *captures;
  int64_t chunks, workers;
  std::atomic<int64_t> nextChunk;
  std::atomic<bool> hasFailed = false;
  Error error;
};

/// Moving 16 bytes is about as much work as one item of a light loop.
template <typename Function> void forEachByteRange(int64_t bytes, Function function) {
  if (bytes > 0)
    forEachShare(bytes, chunksFor(bytes / 16),
                 [&](int64_t, int64_t begin, int64_t end) { function(begin, end - begin); });
}

} // namespace

int64_t threadCount() {
  int64_t count = chosenThreadCount.load(std::memory_order_relaxed);
  if (count != 0)
    return count;
  int64_t fallback = std::clamp<int64_t>(defaultThreadCount(), 1, kMaxThreads);
  return chosenThreadCount.compare_exchange_strong(count, fallback) ? fallback : count;
}

bool runChunks(Task task, void *captures, int64_t chunks, int64_t workers) {
  workers = std::min(workers, chunks);
  if (workers <= 1) {
    for (int64_t chunk = 0; chunk < chunks; ++chunk)
      if (!task(captures, chunk, 0))
        return false;
    return true;
  }
  Job job(task, captures, chunks, workers);
  if (hostParallelFor) {
    // The host may give this thread other work, which must not touch the call's buffers.
    PoolScope unpooled(nullptr);
    hostParallelFor(hostUser, workers, Job::run, &job);
  } else {
    runOnPool(workers, Job::run, &job);
  }
  if (job.hasFailed)
    lastError() = job.error;
  return !job.hasFailed;
}

void copyBytes(void *target, const void *source, int64_t bytes) {
  forEachByteRange(bytes, [&](int64_t offset, int64_t length) {
    std::memcpy(advance(target, offset), advance(source, offset), length);
  });
}

void zeroBytes(void *target, int64_t bytes) {
  forEachByteRange(bytes, [&](int64_t offset, int64_t length) {
    std::memset(advance(target, offset), 0, length);
  });
}

} // namespace spcc::rt

using namespace spcc::rt;

spcc_status spcc_set_num_threads(int32_t count) {
  if (count < 0 || count > kMaxThreads)
    return toStatus(fail(SPCC_INVALID_ARGUMENT, "the thread count is %d, but must be from 0 to %ld",
                         count, kMaxThreads));
  chosenThreadCount = count;
  return SPCC_OK;
}

int32_t spcc_get_num_threads() { return threadCount(); }

void spcc_set_parallel_for(spcc_parallel_for parallel_for, void *user) {
  hostParallelFor = parallel_for;
  hostUser = user;
}
