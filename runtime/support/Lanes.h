// Eight coordinates at a time, for the steps whose branches no CPU can predict.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <utility>

// Whatever takes a vector is inlined into `onVectors`, so that it has no ABI.
#pragma clang diagnostic ignored "-Wpsabi"
#define SPCC_INLINE __attribute__((always_inline))

namespace spcc::rt {

/// Calls an SPCC_INLINE lambda, compiled for the CPU's vector instructions.
template <typename Function> auto onVectors(Function function) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2"))
    return [&]() __attribute__((target("avx2"))) { return function(); }();
#endif
  return function();
}

constexpr int kLanes = 8;
template <typename T> using LanesOf = T __attribute__((ext_vector_type(kLanes)));
using Lanes = LanesOf<uint32_t>;
constexpr Lanes kLaneNumbers{0, 1, 2, 3, 4, 5, 6, 7};

template <typename T> SPCC_INLINE inline LanesOf<T> loadLanes(const T *source) {
  LanesOf<T> lanes;
  std::memcpy(&lanes, source, sizeof lanes);
  return lanes;
}
template <typename T> SPCC_INLINE inline void storeLanes(T *target, LanesOf<T> lanes) {
  std::memcpy(target, &lanes, sizeof lanes);
}

/// A bit for each lane in which a comparison holds.
SPCC_INLINE inline uint8_t bitsOf(LanesOf<int32_t> comparison) {
  return __builtin_bit_cast(uint8_t, __builtin_convertvector(comparison, LanesOf<bool>));
}

/// For each byte: with `isPacking` the places of its set bits, else how many come before each bit.
template <bool isPacking>
inline constexpr auto kLaneSources = [] {
  std::array<std::array<uint8_t, kLanes>, 1 << kLanes> table{};
  for (unsigned bits = 0; bits < table.size(); ++bits)
    for (unsigned lane = 0, before = 0; lane < kLanes; before += (bits >> lane++) & 1)
      table[bits][isPacking ? before : lane] = isPacking ? lane : before;
  return table;
}();

template <bool isPacking> SPCC_INLINE inline Lanes moveLanes(Lanes lanes, uint8_t bits) {
  auto sources = loadLanes(kLaneSources<isPacking>[bits].data());
  return __builtin_shufflevector(lanes, __builtin_convertvector(sources, Lanes));
}
/// Moves the lanes that `bits` names to the front.
SPCC_INLINE inline Lanes packed(Lanes lanes, uint8_t bits) { return moveLanes<true>(lanes, bits); }
/// Moves the first lanes to those that `bits` names.
SPCC_INLINE inline Lanes unpacked(Lanes lanes, uint8_t bits) {
  return moveLanes<false>(lanes, bits);
}

// Batcher's bitonic network. A sequence is bitonic if it rises and then falls.

/// Lane `i` trades places with lane `i ^ Flip`.
template <int Flip> SPCC_INLINE inline Lanes flipped(Lanes lanes) {
  return __builtin_shufflevector(lanes, lanes, 0 ^ Flip, 1 ^ Flip, 2 ^ Flip, 3 ^ Flip, 4 ^ Flip,
                                 5 ^ Flip, 6 ^ Flip, 7 ^ Flip);
}
SPCC_INLINE inline Lanes reversed(Lanes lanes) { return flipped<kLanes - 1>(lanes); }

SPCC_INLINE inline void order(Lanes &low, Lanes &high) {
  Lanes least = __builtin_elementwise_min(low, high);
  high = __builtin_elementwise_max(low, high);
  low = least;
}

/// Orders lanes `i` and `i ^ Flip`, for each flip in turn.
template <unsigned Flip, unsigned... Later> SPCC_INLINE inline Lanes orderLanes(Lanes low) {
  Lanes high = flipped<Flip>(low);
  order(low, high);
  Lanes ordered = (kLaneNumbers & std::bit_floor(Flip)) != 0 ? high : low;
  if constexpr (sizeof...(Later) == 0)
    return ordered;
  else
    return orderLanes<Later...>(ordered);
}

template <int Count> SPCC_INLINE inline void sortBitonic(Lanes *vectors) {
  if constexpr (Count == 1) {
    *vectors = orderLanes<4, 2, 1>(*vectors);
  } else {
#pragma unroll
    for (int i = 0; i < Count / 2; ++i)
      order(vectors[i], vectors[i + Count / 2]);
    sortBitonic<Count / 2>(vectors);
    sortBitonic<Count / 2>(vectors + Count / 2);
  }
}

} // namespace spcc::rt
