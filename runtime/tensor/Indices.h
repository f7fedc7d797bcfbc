#pragma once

#include "runtime/support/Element.h"

namespace spcc::rt {

/// Calls `function` with an unsigned integer of that many bits.
template <typename Function> auto withIndexType(int32_t width, Function &&function) {
  switch (width) {
  case 8:
    return function(uint8_t{});
  case 16:
    return function(uint16_t{});
  case 32:
    return function(uint32_t{});
  default:
    return function(uint64_t{});
  }
}

constexpr uint64_t largestIndex(int32_t width) { return UINT64_MAX >> (64 - width); }

/// A strided view of unsigned positions or coordinates, of any width.
struct Indices {
  Indices() = default;
  Indices(const void *data, int32_t width, int32_t stride = 1)
      : data(const_cast<void *>(data)), width(width), stride(stride) {}
  template <typename Index> static Indices of(const Index *data, int32_t stride = 1) {
    return {data, 8 * sizeof(Index), stride};
  }

  uint64_t operator[](int64_t i) const {
    return withIndexType(width, [&]<typename Index>(Index) -> uint64_t {
      return static_cast<const Index *>(data)[i * stride];
    });
  }
  void set(int64_t i, uint64_t value) const {
    withIndexType(width,
                  [&]<typename Index>(Index) { static_cast<Index *>(data)[i * stride] = value; });
  }
  Indices from(int64_t i) const { return {advance(data, i * stride * (width / 8)), width, stride}; }

  void *data;
  /// In bits.
  int32_t width;
  /// In elements.
  int32_t stride;
};

/// Adds `shift` to each, and truncates what does not fit.
void copyIndices(Indices target, Indices source, int64_t count, uint64_t shift = 0);

/// Copies as many `sources` as the target's stride has room for, side by side.
void interleaveIndices(Indices target, const Indices *sources, int64_t count);

/// 0 if there are none.
uint64_t maximum(Indices indices, int64_t count);

} // namespace spcc::rt
