// The runtime's own threads. They start when first needed, spin briefly after
// each job before they sleep, and start anew in the child of a fork.
#pragma once

#include <cstdint>

namespace spcc::rt {

/// Calls task(closure, i) for each i below `count`: on the calling thread for 0, and
/// on thread i for the others. The caller does the work of any thread that is late
/// or could not start, and all of it if another caller has the pool.
void runOnPool(int64_t count, void (*task)(void *, int64_t), void *closure);

/// Joins the threads, unless they are at work.
void stopPool();

} // namespace spcc::rt
