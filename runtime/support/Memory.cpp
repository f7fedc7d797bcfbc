#include "runtime/support/Memory.h"

#include "spcc/spcc.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <sys/mman.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

namespace spcc::rt {
namespace {

/// More than any address space holds, and small enough that no sum overflows.
constexpr int64_t kMaxBytes = int64_t{1} << 56;

constexpr spcc_allocator kMalloc = {[](void *, size_t bytes) { return std::malloc(bytes); },
                                    [](void *, void *memory) { std::free(memory); }, nullptr};

spcc_allocator allocator = kMalloc;
bool wasAllocatorSet = false;
thread_local BufferPool *currentPool = nullptr;

struct SizeClass {
  int index;
  int64_t capacity;
};

/// Four classes to each power of two.
SizeClass classify(int64_t bytes) {
  uint64_t last = std::max(bytes, kSlack) - 1;
  int shift = std::bit_width(last) - 3;
  uint64_t steps = last >> shift;
  return {4 * shift + static_cast<int>(steps - 4), static_cast<int64_t>((steps + 1) << shift)};
}

/// Page faults and TLB misses cost a large conversion more than its loops do.
void preferHugePages(void *memory, size_t bytes) {
  constexpr size_t kHugePage = 2 << 20;
  if (bytes >= 2 * kHugePage && std::align(kHugePage, kHugePage, memory, bytes))
    madvise(memory, bytes - bytes % kHugePage, MADV_HUGEPAGE);
}

/// Size classes and pools would hide stray accesses from AddressSanitizer. Under it a buffer
/// holds only what was asked for, and nothing while it is idle.
#ifdef __SANITIZE_ADDRESS__
void hide(Buffer *buffer) {
  ASAN_POISON_MEMORY_REGION(buffer->data(), classify(buffer->capacity).capacity + kSlack);
}

Buffer *expose(Buffer *buffer, int64_t bytes) {
  hide(buffer);
  buffer->capacity = bytes;
  ASAN_UNPOISON_MEMORY_REGION(buffer->data(), bytes + kSlack);
  return buffer;
}
#else
void hide(Buffer *) {}
Buffer *expose(Buffer *buffer, int64_t) { return buffer; }
#endif

Buffer *allocateBuffer(int64_t bytes) {
  int64_t capacity = classify(bytes).capacity;
  size_t space = capacity + sizeof(Buffer) + 2 * kSlack;
  void *allocation = allocator.allocate(allocator.user, space);
  if (!allocation)
    return nullptr;
  if (allocator.allocate == kMalloc.allocate)
    preferHugePages(allocation, space);
  void *start = allocation;
  std::align(alignof(Buffer), sizeof(Buffer), start, space);
  return new (start) Buffer{1, capacity, allocation, allocator.release, allocator.user, nullptr, 0};
}

void freeBuffer(Buffer *buffer) {
  expose(buffer, classify(buffer->capacity).capacity);
  buffer->release(buffer->user, buffer->allocation);
}

} // namespace

Array Array::allocate(int64_t count, int64_t itemBytes) {
  int64_t bytes = 0;
  if (!__builtin_mul_overflow(count, itemBytes, &bytes) && bytes >= 0 && bytes < kMaxBytes)
    if (Buffer *buffer = currentPool ? currentPool->take(bytes) : allocateBuffer(bytes))
      return Array(expose(buffer, bytes));
  return fail(SPCC_OUT_OF_MEMORY, "out of memory: cannot allocate %.0f bytes",
              static_cast<double>(count) * static_cast<double>(itemBytes));
}

bool Array::grow(int64_t count, int64_t itemBytes, int64_t kept) {
  Array larger = allocate(count, itemBytes);
  if (!larger)
    return false;
  if (buffer)
    std::memcpy(larger.data(), data(), kept * itemBytes);
  *this = std::move(larger);
  return true;
}

void Array::release(Buffer *buffer) {
  if (buffer->isShared() && buffer->references.fetch_sub(1, std::memory_order_acq_rel) != 1)
    return;
  if (currentPool)
    currentPool->put(buffer);
  else
    freeBuffer(buffer);
}

Buffer *BufferPool::take(int64_t bytes) {
  Buffer *&first = idle[classify(bytes).index];
  if (first) {
    first->references.store(1, std::memory_order_relaxed);
    idleBytes -= first->capacity;
    return std::exchange(first, first->next);
  }
  // Rather than hoard this much in sizes that are not wanted, pay for fresh pages.
  if (idleBytes > kMostIdleBytes)
    trim(0);
  return allocateBuffer(bytes);
}

void BufferPool::put(Buffer *buffer) {
  hide(buffer);
  buffer->idleSince = age;
  idleBytes += buffer->capacity;
  buffer->next = std::exchange(idle[classify(buffer->capacity).index], buffer);
}

void BufferPool::trim(uint64_t idleCalls) {
  for (Buffer *&first : idle)
    for (Buffer **link = &first; *link;) {
      if (age - (*link)->idleSince < idleCalls) {
        link = &(*link)->next;
        continue;
      }
      idleBytes -= (*link)->capacity;
      freeBuffer(std::exchange(*link, (*link)->next));
    }
}

PoolScope::PoolScope(BufferPool *pool) : outer(std::exchange(currentPool, pool)) {}
PoolScope::~PoolScope() { currentPool = outer; }

bool hasUsedHostAllocator() { return wasAllocatorSet; }

} // namespace spcc::rt

spcc_status spcc_set_allocator(const spcc_allocator *allocator) {
  using namespace spcc::rt;
  if (allocator && (!allocator->allocate || !allocator->release))
    return toStatus(fail(SPCC_INVALID_ARGUMENT, "an allocator needs both of its functions"));
  spcc::rt::allocator = allocator ? *allocator : kMalloc;
  wasAllocatorSet |= allocator != nullptr;
  return SPCC_OK;
}
