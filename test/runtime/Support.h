// Formats, sample tensors, and a reader of level arrays that shares no code with the runtime.
#pragma once

#include "spcc/spcc.hpp"

#include <gmock/gmock.h>

#include <atomic>
#include <functional>
#include <map>

namespace spcc::test {

using Point = std::vector<uint64_t>;
using Shape = std::vector<int64_t>;
using Cells = std::map<Point, float>;

constexpr spcc_level level(spcc_level_kind kind, int32_t dimension, uint32_t flags = 0) {
  return {kind, dimension, flags, SPCC_WHOLE, 0};
}
constexpr spcc_level block(spcc_level_kind kind, int32_t dimension, int32_t size) {
  return {kind, dimension, 0, SPCC_BLOCK, size};
}
constexpr spcc_level inBlock(spcc_level_kind kind, int32_t dimension, int32_t size) {
  return {kind, dimension, 0, SPCC_IN_BLOCK, size};
}

struct Format {
  std::vector<spcc_level> levels;
  int32_t positionWidth = 32;
  int32_t coordinateWidth = 32;
};

extern const Format kDense, kCsr, kCsc, kDcsr, kCoo, kLoose, kBsr, kTwoOfFour;

/// Holds what an spcc_tensor_type points to.
class Type {
public:
  Type(Shape sizes, Format levels, spcc_element element = SPCC_F32);
  Type(const Type &) = delete;

  const spcc_tensor_type *get() const { return &type; }

private:
  Shape shape;
  Format format;
  spcc_tensor_type type;
};

/// Entries in any order, possibly repeated.
struct Sample {
  static Sample random(const Shape &shape, int count, unsigned seed = 1);
  static Sample of(const Shape &shape, const Cells &cells);

  Cells cells() const;
  spcc_status build(const Format &format, Tensor &tensor) const;
  Tensor in(const Format &format) const;

  Shape shape;
  std::vector<uint64_t> coordinates;
  std::vector<float> values;
};

/// The nonzeros of an f32 tensor. Fails the test unless its arrays are canonical.
Cells cellsOf(const spcc_tensor *tensor);
inline Cells cellsOf(const Tensor &tensor) { return cellsOf(tensor.get()); }

template <typename T> std::vector<T> listOf(const T *items, size_t count) {
  return {items, items + count};
}

/// Whether a call failed with this status and a message that has this text.
testing::AssertionResult refused(spcc_status actual, const char *text,
                                 spcc_status expected = SPCC_INVALID_ARGUMENT);

/// The runtime's allocator while it lives. Fails the test if anything leaks.
class CountingAllocator {
public:
  CountingAllocator();
  CountingAllocator(const CountingAllocator &) = delete;
  ~CountingAllocator();

  std::atomic<int64_t> allocations = 0, live = 0;
  /// The one allocation that fails, counted from 0.
  int64_t failing = -1;
};

/// Runs `scenario` with its first allocation failing, then its second, and so on. It may throw
/// an Error for lack of memory, and must leak nothing. Gives the number of runs that threw.
int64_t failEachAllocation(const std::function<void()> &scenario);

/// Sets the thread count while it lives.
struct Threads {
  explicit Threads(int count) { spcc_set_num_threads(count); }
  Threads(const Threads &) = delete;
  ~Threads() { spcc_set_num_threads(0); }
};

} // namespace spcc::test
