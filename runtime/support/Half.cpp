#include "runtime/support/Half.h"

#include <algorithm>
#include <bit>

namespace spcc::rt {
namespace {

template <int MantissaBits> uint16_t narrow(double value) {
  constexpr int kExponentBits = 15 - MantissaBits;
  constexpr int kMinExponent = 2 - (1 << (kExponentBits - 1));
  constexpr uint64_t kInfinity = ((1U << kExponentBits) - 1) << MantissaBits;
  constexpr uint64_t kLeadingOne = uint64_t{1} << 52;

  auto bits = std::bit_cast<uint64_t>(value);
  uint64_t sign = (bits >> 48) & 0x8000;
  int exponent = static_cast<int>((bits >> 52) & 0x7ff) - 1023;
  uint64_t fraction = bits % kLeadingOne;
  if (exponent == 1024 && fraction != 0)
    return sign | kInfinity | (1U << (MantissaBits - 1)) | (fraction >> (52 - MantissaBits));

  // A subnormal result drops more bits. A carry out of the mantissa raises the exponent.
  int dropped = std::min(52 - MantissaBits + std::max(kMinExponent - exponent, 0), 60);
  uint64_t mantissa = kLeadingOne | fraction;
  mantissa += (uint64_t{1} << (dropped - 1)) - 1 + ((mantissa >> dropped) & 1);
  uint64_t base = static_cast<uint64_t>(std::max(exponent - kMinExponent, 0)) << MantissaBits;
  return sign | std::min(base + (mantissa >> dropped), kInfinity);
}

} // namespace

float fromF16(uint16_t bits) {
  uint32_t sign = (bits & 0x8000U) << 16;
  uint32_t magnitude = bits & 0x7fffU;
  if (magnitude < 0x400)
    return std::bit_cast<float>(sign |
                                std::bit_cast<uint32_t>(static_cast<float>(magnitude) * 0x1p-24F));
  uint32_t rebias = magnitude < 0x7c00 ? 127 - 15 : 255 - 31;
  return std::bit_cast<float>(sign | ((magnitude << 13) + (rebias << 23)));
}

float fromBF16(uint16_t bits) { return std::bit_cast<float>(uint32_t{bits} << 16); }
uint16_t toF16(double value) { return narrow<10>(value); }
uint16_t toBF16(double value) { return narrow<7>(value); }

} // namespace spcc::rt
