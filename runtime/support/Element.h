// What the runtime knows of element types. It moves values as bytes, and only
// looks inside one to add it to another or to test it for zero.
#pragma once

#include "runtime/Abi.h"

#include <array>
#include <cstddef>
#include <cstring>

namespace spcc::rt {

struct ElementInfo {
  /// As MLIR spells it.
  const char *name;
  int64_t bytes;
  int64_t alignment;
  /// The element that generated code takes it for.
  spcc_element signless;
  /// The bits that make a value nonzero, in each 64-bit word. A float's sign does not.
  uint64_t magnitudeBits;
  /// Integers wrap, and booleans are ored.
  Combine add;
};

extern const std::array<ElementInfo, SPCC_C64 + 1> kElements;

inline const ElementInfo &info(spcc_element element) { return kElements[element]; }

/// A value of any element of this size, at any address.
template <size_t Size> using Bytes = std::array<std::byte, Size>;

template <size_t Size> bool isZero(const Bytes<Size> &value, uint64_t magnitudeBits) {
  std::array<uint64_t, 2> words{};
  std::memcpy(words.data(), &value, Size);
  return ((words[0] | words[1]) & magnitudeBits) == 0;
}

/// Calls `function` with a Bytes of the element's size.
template <typename Function>
[[gnu::always_inline]] inline auto withValueType(spcc_element element, Function &&function) {
  switch (info(element).bytes) {
  case 1:
    return function(Bytes<1>{});
  case 2:
    return function(Bytes<2>{});
  case 4:
    return function(Bytes<4>{});
  case 8:
    return function(Bytes<8>{});
  default:
    return function(Bytes<16>{});
  }
}

inline bool isZero(spcc_element element, const void *value) {
  return withValueType(element, [&]<typename Value>(Value) {
    return isZero(*static_cast<const Value *>(value), info(element).magnitudeBits);
  });
}

inline const void *advance(const void *pointer, int64_t bytes) {
  return static_cast<const std::byte *>(pointer) + bytes;
}
inline void *advance(void *pointer, int64_t bytes) {
  return static_cast<std::byte *>(pointer) + bytes;
}

} // namespace spcc::rt
