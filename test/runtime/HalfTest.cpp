#include "runtime/support/Half.h"

#include <gtest/gtest.h>

#include <cmath>

namespace spcc::rt {
namespace {

/// Walks each pair of neighbours up to infinity, and the midpoint between them.
void expectNearestEven(float (*widen)(uint16_t), uint16_t (*narrow)(double), uint16_t infinity) {
  for (uint16_t bits = 0; bits < infinity; ++bits) {
    double low = widen(bits);
    double gap = bits + 1 < infinity ? widen(bits + 1) - low : low - widen(bits - 1);
    double middle = low + gap / 2;
    ASSERT_EQ(narrow(-low), bits | 0x8000);
    ASSERT_EQ(narrow(std::nextafter(middle, 0)), bits);
    ASSERT_EQ(narrow(middle), bits + bits % 2);
    ASSERT_EQ(narrow(std::nextafter(middle, HUGE_VAL)), bits + 1);
  }
  EXPECT_EQ(narrow(1e300), infinity);
  EXPECT_EQ(narrow(1e-300), 0);
  EXPECT_EQ(widen(narrow(HUGE_VAL)), HUGE_VALF);
  EXPECT_TRUE(std::isnan(widen(narrow(NAN))));
}

TEST(Half, F16RoundsToNearestEven) {
  EXPECT_EQ(fromF16(0x7bff), 65504);
  EXPECT_EQ(fromF16(0x8001), -0x1p-24);
  expectNearestEven(fromF16, toF16, 0x7c00);
}

TEST(Half, BF16RoundsToNearestEven) {
  EXPECT_EQ(fromBF16(0xc040), -3);
  expectNearestEven(fromBF16, toBF16, 0x7f80);
}

} // namespace
} // namespace spcc::rt
