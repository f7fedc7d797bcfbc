// All of the runtime's memory: reference-counted buffers from the host's
// allocator, and the pools that keep them between calls.
#pragma once

#include "runtime/support/Error.h"

#include <array>
#include <atomic>
#include <cstdint>
#include <utility>

namespace spcc::rt {

/// The alignment of a buffer's data, and the bytes past its capacity that may be touched.
constexpr int64_t kSlack = 64;

inline bool isAligned(const void *pointer, int64_t alignment) {
  return (reinterpret_cast<uintptr_t>(pointer) & (alignment - 1)) == 0;
}

inline bool overlap(const void *a, uint64_t aBytes, const void *b, uint64_t bBytes) {
  uint64_t distance = reinterpret_cast<uintptr_t>(b) - reinterpret_cast<uintptr_t>(a);
  return (distance < aBytes && bBytes != 0) || (-distance < bBytes && aBytes != 0);
}

/// Fails unless a user's array of this many bytes is there and aligned.
inline bool checkArray(const void *data, uint64_t bytes, int64_t alignment, const char *name) {
  return bytes == 0 || (checkNotNull(data, name) &&
                        (isAligned(data, alignment) ||
                         fail(SPCC_INVALID_ARGUMENT, "%s, at %p, is not aligned to %ld bytes", name,
                              data, alignment)));
}

/// The header that comes just before a buffer's data.
struct alignas(kSlack) Buffer {
  std::atomic<int64_t> references;
  int64_t capacity;
  void *allocation;
  void (*release)(void *user, void *memory);
  void *user;
  /// While in a pool: the next of its size, and the pool's age when it came.
  Buffer *next;
  uint64_t idleSince;

  static Buffer *holding(void *data) { return static_cast<Buffer *>(data) - 1; }
  void *data() { return this + 1; }
  bool isShared() const { return references.load(std::memory_order_acquire) != 1; }
};

/// One reference to a buffer, or nothing.
class Array {
public:
  Array() = default;
  Array(Failure) {}
  /// Takes over a reference.
  explicit Array(Buffer *buffer) : buffer(buffer) {}
  Array(Array &&other) noexcept : buffer(other.detach()) {}
  Array &operator=(Array other) noexcept {
    std::swap(buffer, other.buffer);
    return *this;
  }
  ~Array() {
    if (buffer)
      release(buffer);
  }

  /// Undefined contents, from the thread's pool if it has one. Empty on failure.
  static Array allocate(int64_t count, int64_t itemBytes);
  template <typename T> static Array of(int64_t count) { return allocate(count, sizeof(T)); }

  static Array share(Buffer *buffer) {
    if (buffer)
      buffer->references.fetch_add(1, std::memory_order_relaxed);
    return Array(buffer);
  }

  /// Moves to a buffer for `count` items, keeping the first `kept`.
  bool grow(int64_t count, int64_t itemBytes, int64_t kept);

  explicit operator bool() const { return buffer; }
  template <typename T = void> T *data() const {
    return buffer ? static_cast<T *>(buffer->data()) : nullptr;
  }
  /// In bytes.
  int64_t capacity() const { return buffer ? buffer->capacity : 0; }
  Buffer *detach() { return std::exchange(buffer, nullptr); }

private:
  static void release(Buffer *buffer);

  Buffer *buffer = nullptr;
};

/// Destroys an object that was made in a detached buffer, and releases that.
template <typename T> void destroyInBuffer(T *object) {
  Array memory(Buffer::holding(object));
  object->~T();
}

/// Keeps released buffers, by size, for one thread at a time. A request is only
/// served from its own size class, so a repeated sequence never allocates again.
class BufferPool {
public:
  BufferPool() = default;
  BufferPool(const BufferPool &) = delete;
  ~BufferPool() { trim(0); }

  Buffer *take(int64_t bytes);
  void put(Buffer *buffer);

  /// Marks the end of a call. Buffers that many calls have not used are freed.
  void tick() {
    if (++age % kPatience == 0)
      trim(kPatience);
  }

private:
  static constexpr uint64_t kPatience = 64;
  static constexpr int64_t kMostIdleBytes = 1 << 30;
  static constexpr int kSizeClasses = 256;

  void trim(uint64_t idleCalls);

  std::array<Buffer *, kSizeClasses> idle{};
  int64_t idleBytes = 0;
  uint64_t age = 0;
};

/// While it lives, this thread's buffers come from and go to `pool`, or the allocator if null.
class PoolScope {
public:
  explicit PoolScope(BufferPool *pool);
  PoolScope(const PoolScope &) = delete;
  ~PoolScope();

private:
  BufferPool *outer;
};

/// Whether the host has ever set an allocator, which may be gone by the time of exit.
bool hasUsedHostAllocator();

} // namespace spcc::rt
