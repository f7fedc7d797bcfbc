// The two 16-bit float types, as their bits. Narrowing rounds once, to nearest even.
#pragma once

#include <cstdint>

namespace spcc::rt {

float fromF16(uint16_t bits);
float fromBF16(uint16_t bits);
uint16_t toF16(double value);
uint16_t toBF16(double value);

} // namespace spcc::rt
