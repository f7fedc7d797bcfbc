// The calling convention of code from `mlir-opt --sparsifier`, which the adapters in
// this folder translate to the named entry points. That code checks no result: after
// a failure it gets null and empty arrays, and spcc_last_error says why.
#pragma once

#include "runtime/named/Objects.h"

namespace spcc::rt::mlir {

template <typename T> struct ScalarRef {
  T *allocated, *aligned;
  int64_t offset;

  T *data() const { return aligned + offset; }
};

/// A contiguous memref of rank 1.
template <typename T> struct VectorRef : ScalarRef<T> {
  int64_t size, stride;

  static VectorRef of(const void *items, int64_t count) {
    auto *data = static_cast<T *>(const_cast<void *>(items));
    return {{data, data, 0}, count, 1};
  }
};

using IndexRef = VectorRef<uint64_t>;

/// X(..., NAME, T) for each type of positions and coordinates; 0 names `index`.
#define SPCC_FOR_EACH_INDEX(X, ...)                                                                \
  X(__VA_ARGS__ __VA_OPT__(, ) 0, uint64_t)                                                        \
  X(__VA_ARGS__ __VA_OPT__(, ) 64, uint64_t)                                                       \
  X(__VA_ARGS__ __VA_OPT__(, ) 32, uint32_t)                                                       \
  X(__VA_ARGS__ __VA_OPT__(, ) 16, uint16_t)                                                       \
  X(__VA_ARGS__ __VA_OPT__(, ) 8, uint8_t)

/// From MLIR's PrimaryType.
inline spcc_element decodeElement(uint32_t code) {
  constexpr std::array kByCode = {SPCC_F64, SPCC_F32, SPCC_F16, SPCC_BF16, SPCC_I64,
                                  SPCC_I32, SPCC_I16, SPCC_I8,  SPCC_C64,  SPCC_C32};
  return kByCode[code - 1];
}

/// A dense level from one word of `dim2lvl`: a dimension, and its floordiv or mod.
inline spcc_level decodeMapping(uint64_t word) {
  constexpr uint64_t kField = 1 << 20;
  constexpr std::array kParts = {SPCC_WHOLE, SPCC_BLOCK, SPCC_IN_BLOCK};
  return {SPCC_DENSE, static_cast<int32_t>(word % kField), 0, kParts[word >> 60],
          static_cast<int32_t>(word / kField % kField)};
}

} // namespace spcc::rt::mlir
