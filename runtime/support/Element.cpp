#include "runtime/support/Element.h"

#include "runtime/support/Half.h"

#include <cstring>

namespace spcc::rt {
namespace {

template <typename T> T load(const void *address) {
  T value;
  std::memcpy(&value, address, sizeof value);
  return value;
}

template <typename T, T (*Sum)(T, T)> void combine(void *earlier, const void *later) {
  T sum = Sum(load<T>(earlier), load<T>(later));
  std::memcpy(earlier, &sum, sizeof sum);
}

template <typename T> using Pair = std::array<T, 2>;

template <typename T> T plus(T a, T b) { return a + b; }
template <typename T> Pair<T> plusPair(Pair<T> a, Pair<T> b) { return {a[0] + b[0], a[1] + b[1]}; }
uint8_t either(uint8_t a, uint8_t b) { return a | b; }
uint16_t plusF16(uint16_t a, uint16_t b) { return toF16(fromF16(a) + fromF16(b)); }
uint16_t plusBF16(uint16_t a, uint16_t b) { return toBF16(fromBF16(a) + fromBF16(b)); }

template <typename T> constexpr ElementInfo integer(const char *name, spcc_element signless) {
  return {name, sizeof(T), sizeof(T), signless, UINT64_MAX, combine<T, plus<T>>};
}

} // namespace

constexpr std::array<ElementInfo, SPCC_C64 + 1> kElements = {{
    {"i1", 1, 1, SPCC_BOOL, UINT64_MAX, combine<uint8_t, either>},
    integer<uint8_t>("i8", SPCC_I8),
    integer<uint16_t>("i16", SPCC_I16),
    integer<uint32_t>("i32", SPCC_I32),
    integer<uint64_t>("i64", SPCC_I64),
    integer<uint8_t>("ui8", SPCC_I8),
    integer<uint16_t>("ui16", SPCC_I16),
    integer<uint32_t>("ui32", SPCC_I32),
    integer<uint64_t>("ui64", SPCC_I64),
    {"f16", 2, 2, SPCC_F16, INT16_MAX, combine<uint16_t, plusF16>},
    {"bf16", 2, 2, SPCC_BF16, INT16_MAX, combine<uint16_t, plusBF16>},
    {"f32", 4, 4, SPCC_F32, INT32_MAX, combine<float, plus<float>>},
    {"f64", 8, 8, SPCC_F64, INT64_MAX, combine<double, plus<double>>},
    {"complex<f32>", 8, 4, SPCC_C32, 0x7fffffff7fffffff, combine<Pair<float>, plusPair<float>>},
    {"complex<f64>", 16, 8, SPCC_C64, INT64_MAX, combine<Pair<double>, plusPair<double>>},
}};

} // namespace spcc::rt
