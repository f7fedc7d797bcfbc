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
template <typename T> SPCC_INLINE inline uint8_t bitsOf(LanesOf<T> comparison) {
  return __builtin_bit_cast(uint8_t, __builtin_convertvector(comparison, LanesOf<bool>));
}

/// The low byte of each lane.
SPCC_INLINE inline LanesOf<uint8_t> narrowed(Lanes lanes) {
  auto bytes = __builtin_bit_cast(uint8_t __attribute__((ext_vector_type(sizeof lanes))), lanes);
  return __builtin_shufflevector(bytes, bytes, 0, 4, 8, 12, 16, 20, 24, 28);
}

/// For each byte, a hexadecimal digit for each lane: with `isPacking` the places of the byte's set
/// bits, else how many come before each bit.
template <bool isPacking>
[[gnu::visibility("hidden")]] inline constexpr auto kLaneSources = [] {
  std::array<uint32_t, 1 << kLanes> table{};
  for (unsigned bits = 0; bits < table.size(); ++bits)
    for (unsigned lane = 0, before = 0; lane < kLanes; before += (bits >> lane++) & 1)
      table[bits] |= isPacking ? ((bits >> lane) & 1) * lane << 4 * before : before << 4 * lane;
  return table;
}();

template <bool isPacking> SPCC_INLINE inline Lanes laneSources(uint8_t bits) {
  return Lanes(kLaneSources<isPacking>[bits]) >> 4 * kLaneNumbers & (kLanes - 1);
}
/// The numbers of the lanes that `bits` names, at the front.
SPCC_INLINE inline Lanes placesOf(uint8_t bits) { return laneSources<true>(bits); }
/// Moves the lanes that `bits` names to the front.
SPCC_INLINE inline Lanes packed(Lanes lanes, uint8_t bits) {
  return __builtin_shufflevector(lanes, placesOf(bits));
}
/// Moves the first lanes to those that `bits` names.
SPCC_INLINE inline Lanes unpacked(Lanes lanes, uint8_t bits) {
  return __builtin_shufflevector(lanes, laneSources<false>(bits));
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

/// The greater of each pair where a lane's number has `Bit`, else the lesser.
template <unsigned Bit> SPCC_INLINE inline Lanes blended(Lanes low, Lanes high) {
  return (kLaneNumbers & Bit) != 0 ? high : low;
}

/// Orders lanes `i` and `i ^ Flip`, for each flip in turn.
template <unsigned Flip, unsigned... Later> SPCC_INLINE inline Lanes orderLanes(Lanes low) {
  Lanes high = flipped<Flip>(low);
  order(low, high);
  Lanes ordered = blended<std::bit_floor(Flip)>(low, high);
  if constexpr (sizeof...(Later) == 0)
    return ordered;
  else
    return orderLanes<Later...>(ordered);
}

/// Takes lanes from each in turn, within each half.
SPCC_INLINE inline void interleave(Lanes &a, Lanes &b) {
  Lanes first = __builtin_shufflevector(a, b, 0, 8, 1, 9, 4, 12, 5, 13);
  b = __builtin_shufflevector(a, b, 2, 10, 3, 11, 6, 14, 7, 15);
  a = first;
}

/// Gives `a` the first halves, and `b` the second.
SPCC_INLINE inline void tradeHalves(Lanes &a, Lanes &b) {
  Lanes first = __builtin_shufflevector(a, b, 0, 1, 2, 3, 8, 9, 10, 11);
  b = __builtin_shufflevector(a, b, 4, 5, 6, 7, 12, 13, 14, 15);
  a = first;
}

template <int Count> SPCC_INLINE inline void sortBitonic(Lanes *vectors) {
#pragma unroll
  for (int i = 0; i < Count / 2; ++i)
    order(vectors[i], vectors[i + Count / 2]);
  if constexpr (Count > 2) {
    sortBitonic<Count / 2>(vectors);
    sortBitonic<Count / 2>(vectors + Count / 2);
  } else {
    // Each vector now has a bitonic sequence. With half of each, no lane of a comparison is idle.
    tradeHalves(vectors[0], vectors[1]);
#pragma unroll
    for (int gap = kLanes / 2; gap > 0; gap /= 2) {
      order(vectors[0], vectors[1]);
      interleave(vectors[0], vectors[1]);
    }
    tradeHalves(vectors[0], vectors[1]);
  }
}

/// Sequences run down the columns of 2 or 4 vectors, so that most steps need no shuffle. This
/// merges them into sequences of `Columns` columns.
template <int Count, unsigned Columns> SPCC_INLINE inline void mergeColumns(Lanes *vectors) {
  if constexpr (Columns > 1) {
    mergeColumns<Count, Columns / 2>(vectors);
  } else if constexpr (Count == 4) {
    order(vectors[0], vectors[1]);
    order(vectors[2], vectors[3]);
  }
#pragma unroll
  for (int i = 0; i < Count / 2; ++i) {
    Lanes low = vectors[i];
    Lanes high = flipped<Columns - 1>(vectors[Count - 1 - i]);
    order(low, high);
    vectors[i] = blended<Columns / 2>(low, high);
    vectors[Count - 1 - i] = flipped<Columns - 1>(blended<Columns / 2>(high, low));
  }
#pragma unroll
  for (int i = 0; i < Count; ++i)
    if constexpr (Columns == 8)
      vectors[i] = orderLanes<2, 1>(vectors[i]);
    else if constexpr (Columns == 4)
      vectors[i] = orderLanes<1>(vectors[i]);
#pragma unroll
  for (int gap = Columns > 1 ? Count / 2 : Count / 4; gap > 0; gap /= 2)
#pragma unroll
    for (int i = 0; i < Count; ++i)
      if ((i & gap) == 0)
        order(vectors[i], vectors[i + gap]);
}

template <int Count> SPCC_INLINE inline void sortVectors(Lanes *vectors) {
  if constexpr (Count == 1) {
    *vectors = orderLanes<1, 3, 1, 7, 2, 1>(*vectors);
  } else if constexpr (Count == 2) {
    mergeColumns<Count, kLanes>(vectors);
    interleave(vectors[0], vectors[1]);
    tradeHalves(vectors[0], vectors[1]);
  } else {
    static_assert(Count == 4);
    mergeColumns<Count, kLanes>(vectors);
    interleave(vectors[0], vectors[2]);
    interleave(vectors[1], vectors[3]);
    interleave(vectors[0], vectors[1]);
    interleave(vectors[2], vectors[3]);
    tradeHalves(vectors[0], vectors[1]);
    tradeHalves(vectors[2], vectors[3]);
    std::swap(vectors[1], vectors[2]);
  }
}

} // namespace spcc::rt
