#include "test/runtime/files/Fixture.h"

#include <complex>

namespace spcc::test {
namespace {

using Frostt = FileTest;

TEST_F(Frostt, TakesSizesFromTheHeaderOrTheTypeOrTheEntries) {
  std::string entries = "2 1 2 1.5\n1 1 1 -2\n";
  Wanted open{SPCC_F32, {SPCC_DYNAMIC, 1, SPCC_DYNAMIC}, true};
  EXPECT_THAT(denseOf<float>(read("a.tns", "# note\n3 2\n2 1 3\n" + entries, open)),
              ElementsAre(-2, 0, 0, 0, 1.5, 0));
  EXPECT_THAT(denseOf<float>(read("a.tns", entries, {SPCC_F32, {2, 1, 3}})),
              ElementsAre(-2, 0, 0, 0, 1.5, 0));
  EXPECT_THAT(denseOf<float>(read("a.tns", entries, open)), ElementsAre(-2, 0, 0, 1.5));
}

TEST_F(Frostt, TellsAVectorsHeaderFromItsEntries) {
  Wanted vector{SPCC_I32, {SPCC_DYNAMIC}};
  EXPECT_THAT(denseOf<int32_t>(read("a.tns", "1 1\n3\n2 7\n", vector)), ElementsAre(0, 7, 0));
  EXPECT_THAT(denseOf<int32_t>(read("a.tns", "1 1\n2 7\n", vector)), ElementsAre(1, 7));
}

TEST_F(Frostt, ReadsScalarsAndComplexNumbers) {
  EXPECT_THAT(denseOf<double>(read("a.tns", "2.5\n", {SPCC_F64, {}})), ElementsAre(2.5));
  EXPECT_THAT(denseOf<std::complex<float>>(read("a.tns", "1 2 3\n", {SPCC_C32, {1}})),
              ElementsAre(std::complex<float>(2, 3)));
}

TEST_F(Frostt, RefusesWhatDisagrees) {
  Wanted matrix{SPCC_F32, {2, 2}};
  EXPECT_THAT(refusal("a.tns", "3 0\n2 2 2\n", matrix),
              HasSubstr("a.tns:1: the header gives rank 3"));
  EXPECT_THAT(refusal("a.tns", "2 0\n2 5\n", matrix), HasSubstr("a.tns:2: the file's shape"));
  EXPECT_THAT(refusal("a.tns", "2 2\n2 2\n1 1 1\n", matrix),
              HasSubstr("a.tns:1: the header calls"));
  EXPECT_THAT(refusal("a.tns", "1 1 1 1\n", matrix), HasSubstr("expected 2 coordinates"));
  EXPECT_THAT(refusal("a.tns", "1 1 1\n3 1 1\n", matrix), HasSubstr("a.tns:2: the coordinate 3"));
  EXPECT_THAT(refusal("a.tns", "", matrix), HasSubstr("neither a header nor entries"));
}

} // namespace
} // namespace spcc::test
