#include "test/runtime/files/Fixture.h"

#include <cmath>
#include <complex>

namespace spcc::test {
namespace {

using Complex = std::complex<double>;

class MatrixMarket : public FileTest {
protected:
  template <typename T> std::vector<T> cells(const std::string &text, const Wanted &wanted) {
    return denseOf<T>(read("a.mtx", "%%MatrixMarket " + text, wanted));
  }
  std::string why(const std::string &text, const Wanted &wanted = {SPCC_F32, {2, 2}}) {
    return refusal("a.mtx", "%%MatrixMarket matrix " + text, wanted);
  }
  template <typename T> T value(const std::string &field, spcc_element element) {
    return cells<T>("matrix array real general\n1 1\n" + field, {element, {}}).at(0);
  }
  std::string whyNot(const std::string &field, spcc_element element) {
    return why("array real general\n1 1\n" + field + "\n", {element, {}});
  }
};

TEST_F(MatrixMarket, AddsRepeatsInAnyOrderIntoAnyFormat) {
  for (bool isSparse : {false, true})
    EXPECT_THAT(cells<float>("matrix coordinate real general\n2 3 3\n2 3 1\n1 1 2\n2 3 .5\n",
                             {SPCC_F32, {SPCC_DYNAMIC, 3}, isSparse}),
                ElementsAre(2, 0, 0, 0, 0, 1.5));
}

TEST_F(MatrixMarket, TakesAnySpacingCaseAndLineEnd) {
  for (std::string end : {"\n", "\r\n", "\r", " \t\n\n"}) {
    std::string text = "\xef\xbb\xbf";
    for (const char *line : {"", "% a title", " %%MATRIXMARKET\tMatrix  Coordinate REAL General",
                             "% a, b", "  2 2\t2", "1\t2  +3 % note", "%", "2.0 1e0 4"})
      text += line + end;
    EXPECT_THAT(denseOf<double>(read("a.txt", text, {SPCC_F64, {2, 2}})), ElementsAre(0, 3, 4, 0));
  }
}

TEST_F(MatrixMarket, ExpandsSymmetries) {
  EXPECT_THAT(cells<int32_t>("matrix coordinate pattern symmetric\n3 3 3\n1 1\n2 1\n2 3\n",
                             {SPCC_I32, {3, 3}, true}),
              ElementsAre(1, 1, 0, 1, 0, 1, 0, 1, 0));
  EXPECT_THAT(
      cells<int8_t>("matrix coordinate integer skew-symmetric\n2 2 1\n2 1 7\n", {SPCC_I8, {2, 2}}),
      ElementsAre(0, -7, 7, 0));
  EXPECT_THAT(cells<float>("matrix array real skew-symmetric\n3 3\n1\n2\n3\n", {SPCC_F32, {3, 3}}),
              ElementsAre(0, -1, -2, 1, 0, -3, 2, 3, 0));
  EXPECT_THAT(cells<Complex>("matrix array complex hermitian\n2 2\n1 0\n2 3\n4 0\n",
                             {SPCC_C64, {2, 2}, true}),
              ElementsAre(Complex(1), Complex(2, -3), Complex(2, 3), Complex(4)));
}

TEST_F(MatrixMarket, ReadsArraysByColumns) {
  EXPECT_THAT(cells<float>("matrix array real general\n2 3\n1\n2\n3\n4\n5\n6", {SPCC_F32, {2, 3}}),
              ElementsAre(1, 3, 5, 2, 4, 6));
}

TEST_F(MatrixMarket, TakesARowOrAColumnAsAVector) {
  for (const char *text :
       {"matrix coordinate real general\n3 1 1\n2 1 5",
        "matrix coordinate real general\n1 3 1\n1 2 5", "matrix array real general\n1 3\n0\n5\n0",
        "vector coordinate real general\n3 1\n2 5"})
    EXPECT_THAT(cells<float>(text, {SPCC_F32, {SPCC_DYNAMIC}, true}), ElementsAre(0, 5, 0));
  EXPECT_THAT(
      cells<float>("vector coordinate real general\n3 2\n3 1\n2 5", {SPCC_F32, {3, 1}, true}),
      ElementsAre(0, 5, 1));
}

TEST_F(MatrixMarket, ReadsNumbersExactly) {
  EXPECT_EQ(value<double>("1.25D+02", SPCC_F64), 125);
  EXPECT_EQ(value<double>("0.5-100", SPCC_F64), 0.5e-100);
  EXPECT_EQ(value<double>("1e-999", SPCC_F64), 0);
  EXPECT_EQ(value<float>("-Infinity", SPCC_F32), -INFINITY);
  EXPECT_TRUE(std::isnan(value<float>("NaN", SPCC_F32)));
  EXPECT_TRUE(std::signbit(value<float>("-0", SPCC_F32)));
  EXPECT_EQ(value<uint16_t>("1.5", SPCC_F16), 0x3e00);
  EXPECT_EQ(value<int64_t>("-9223372036854775808", SPCC_I64), INT64_MIN);
  EXPECT_EQ(value<uint64_t>("18446744073709551615", SPCC_U64), UINT64_MAX);
  EXPECT_EQ(value<int16_t>("3.0e2", SPCC_I16), 300);
}

TEST_F(MatrixMarket, RefusesValuesThatWouldChange) {
  EXPECT_THAT(whyNot("1,5", SPCC_F32), HasSubstr("a.mtx:3: '1,5' has a comma"));
  EXPECT_THAT(whyNot("1-2", SPCC_F32), HasSubstr("not a number"));
  EXPECT_THAT(whyNot("\x1b[m", SPCC_F32), HasSubstr("'\\x1b[m' is not a number"));
  EXPECT_THAT(whyNot("1e999", SPCC_F64), HasSubstr("too large"));
  EXPECT_THAT(whyNot("1e39", SPCC_F32), HasSubstr("f32 cannot hold the value 1e+39"));
  EXPECT_THAT(whyNot("70000", SPCC_F16), HasSubstr("too large"));
  EXPECT_THAT(whyNot("2.5", SPCC_I32), HasSubstr("not a whole number"));
  EXPECT_THAT(whyNot("128", SPCC_I8), HasSubstr("out of range"));
  EXPECT_THAT(whyNot("-1", SPCC_U64), HasSubstr("out of range"));
  EXPECT_THAT(whyNot("2", SPCC_BOOL), HasSubstr("out of range"));
  EXPECT_THAT(whyNot("9007199254740993.0", SPCC_I64), HasSubstr("rounded"));
  EXPECT_THAT(why("coordinate complex general\n2 2 1\n1 1 1 2\n"),
              HasSubstr("1+2i, which is complex"));
}

TEST_F(MatrixMarket, RefusesBrokenFilesByLine) {
  std::string head = "coordinate real general\n% note\n2 2 2\n1 1 1\n";
  EXPECT_THAT(why(head), HasSubstr("a.mtx:3: the header calls for 2 entries, but 1 follow"));
  EXPECT_THAT(why(head + "1 2 1\n2 2 1\n"), HasSubstr("but 3 follow"));
  EXPECT_THAT(why(head + "2 2"), HasSubstr("a.mtx:5: expected 2 coordinates and a value"));
  EXPECT_THAT(why(head + "2 2 1 1\n"), HasSubstr("found '2 2 1 1'"));
  EXPECT_THAT(why(head + "\n0 1 1\n"), HasSubstr("a.mtx:6: found the coordinate 0"));
  EXPECT_THAT(why(head + "1 4294967297 1\n"), HasSubstr("4294967297 is out of range"));
  EXPECT_THAT(why("coordinate real general\n"), HasSubstr("cut off"));
  EXPECT_THAT(why("coordinate real general\n2 31 0\n"), HasSubstr("a.mtx:2: the file's shape"));
  EXPECT_THAT(why("coordinate real general\n2 2 9000000000000000\n"), HasSubstr("but 0 follow"));
  EXPECT_THAT(why("coordinate reel general\n"), HasSubstr("a.mtx:1: the banner has 'reel'"));
  EXPECT_THAT(refusal("A.MTX", "2 2 1\n1 1 1\n", {SPCC_F32, {2, 2}}),
              HasSubstr("expected a banner"));
  EXPECT_THAT(refusal("a.mtx", "\x1f\x8b", {SPCC_F32, {2, 2}}), HasSubstr("gzip"));
  Threads threads(2);
  EXPECT_THAT(why(head + std::string(3 << 20, '1')), HasSubstr("a.mtx:5: the line is longer"));
}

TEST_F(MatrixMarket, RefusesWhatContradictsItsSymmetry) {
  EXPECT_THAT(why("coordinate real symmetric\n2 2 2\n1 2 1\n2 1 1\n"), HasSubstr("both listed"));
  EXPECT_THAT(why("coordinate real skew-symmetric\n2 2 1\n2 2 1\n"), HasSubstr("row 2 has 1"));
  EXPECT_THAT(why("coordinate real symmetric\n2 3 0\n"), HasSubstr("square"));
  EXPECT_THAT(why("array integer skew-symmetric\n2 2\n1\n", {SPCC_U8, {2, 2}}), HasSubstr("-1"));
}

TEST_F(MatrixMarket, KeepsCoordinatesPast32Bits) {
  std::string text = "coordinate real general\n1 5000000000 1\n1 4294967299 1\n";
  Tensor tensor = read("a.mtx", "%%MatrixMarket matrix " + text, {SPCC_F32, {1, 5000000000}, true});
  spcc_level_arrays arrays{};
  ASSERT_EQ(spcc_tensor_get_level(tensor.get(), 1, &arrays), SPCC_OK);
  EXPECT_EQ(*static_cast<const uint64_t *>(arrays.coordinates), 4294967298);
  EXPECT_THAT(why(text, {SPCC_F32, {1, 5000000000}, true, 32}), HasSubstr("crdWidth"));
}

TEST_F(MatrixMarket, CountsLinesAcrossBlocksAndThreads) {
  constexpr int kCount = 400'000;
  Threads threads(3);
  std::string text = "coordinate integer general\r\n2 2 400000\r\n";
  for (int i = 0; i < kCount; ++i)
    text += "1 2 " + std::to_string(i) + "\r\n";
  EXPECT_THAT(cells<int64_t>("matrix " + text, {SPCC_I64, {2, 2}}),
              ElementsAre(0, int64_t{kCount} * (kCount - 1) / 2, 0, 0));
  text[text.find(" 399000\r") + 1] = text[text.find(" 340000\r") + 1] = 'x';
  EXPECT_THAT(why(text), HasSubstr("a.mtx:340003: 'x40000'"));
}

TEST_F(MatrixMarket, SurvivesEachAllocationFailing) {
  std::string path = save("a.mtx", "%%MatrixMarket matrix coordinate real symmetric\n"
                                   "3 3 2\n2 1 1\n2 3 2\n");
  EXPECT_GT(failEachAllocation(
                [&] { Tensor::read(path, *Type({3, 3}, kCsr).get()).write(pathOf("b.npy")); }),
            5);
  EXPECT_EQ(fileCount(), 2);
}

} // namespace
} // namespace spcc::test
