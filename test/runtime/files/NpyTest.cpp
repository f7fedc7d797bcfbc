#include "test/runtime/files/Fixture.h"

#include <thread>

#include <sys/stat.h>

namespace spcc::test {
namespace {

using namespace std::string_literals;
using Npy = FileTest;

std::string npy(const std::string &dtype, const std::string &shape, const std::string &data,
                const std::string &fortranOrder = "False", char version = 1) {
  std::string header =
      "{'descr': '" + dtype + "', 'fortran_order': " + fortranOrder + ", 'shape': " + shape + "}\n";
  std::string length(version == 1 ? 2 : 4, 0);
  length[0] = static_cast<char>(header.size());
  return "\x93NUMPY"s + version + '\0' + length + header + data;
}

TEST_F(Npy, ReadsEachVersionOrderAndEndianness) {
  for (char version : {1, 2, 3})
    EXPECT_THAT(
        denseOf<float>(read("a.npy", npy(">i2", "(2L, 2L)", "\0\1\0\2\0\0\1\0"s, "True", version),
                            {SPCC_F32, {2, SPCC_DYNAMIC}, true})),
        ElementsAre(1, 0, 2, 256));
}

TEST_F(Npy, MakesEachTrueOne) {
  EXPECT_THAT(denseOf<uint8_t>(read("a.npy", npy("|b1", "(2,)", "\xff\0"s), {SPCC_BOOL, {2}})),
              ElementsAre(1, 0));
}

TEST_F(Npy, ReadsAPipe) {
  std::string data(3'000'000, 7);
  ASSERT_EQ(mkfifo(pathOf("pipe").c_str(), 0600), 0);
  std::jthread writer([&] { save("pipe", npy("|u1", "(3000000,)", data)); });
  std::vector<char> cells = denseOf<char>(readPath(pathOf("pipe"), {SPCC_U8, {SPCC_DYNAMIC}}));
  EXPECT_TRUE(std::string(cells.begin(), cells.end()) == data);
}

TEST_F(Npy, RefusesWhatDisagrees) {
  auto why = [&](const std::string &file) { return refusal("a.npy", file, {SPCC_I8, {2}}); };
  EXPECT_THAT(why(npy("|u1", "(2,)", "\1")), HasSubstr("cut off"));
  EXPECT_THAT(why(npy("|u1", "(1000000000000,)", "\1")), HasSubstr("cut off"));
  EXPECT_THAT(why(npy("|u1", "(2,)", "\1\2\3")), HasSubstr("more data follows"));
  EXPECT_THAT(why(npy("|u1", "(1, 2)", "\1\2")), HasSubstr("1x2xi8, but 2xi8"));
  EXPECT_THAT(why(npy("|u1", "(2,)", "\1\xc8")),
              HasSubstr("index 1: i8 cannot hold the value 200"));
  EXPECT_THAT(why(npy("|u1", "(-2,)", "")), HasSubstr("'shape' is not valid"));
  EXPECT_THAT(why(npy("|O", "(2,)", "")), HasSubstr("not of plain numbers"));
  EXPECT_THAT(why(npy("|V2", "(2,)", "abcd")), HasSubstr("'V2' cannot be read as i8"));
  EXPECT_THAT(why("1 2\n"), HasSubstr("does not start as a .npy"));
}

TEST_F(Npy, ChecksTheArraysOfAnUnzippedMatrix) {
  save("format.npy", npy("|S3", "()", "csr"));
  save("shape.npy", npy("|i1", "(2,)", "\2\2"));
  save("data.npy", npy("|i1", "(2,)", "\5\6"));
  auto readWith = [&](const std::string &positions, const std::string &indices) {
    save("indptr.npy", npy("|i1", "(3,)", positions));
    save("indices.npy", npy("|i1", "(2,)", indices));
    return readPath(folder, {SPCC_F32, {2, 2}, true});
  };
  EXPECT_THAT(denseOf<float>(readWith("\0\0\2"s, "\1\0"s)), ElementsAre(0, 0, 6, 5));
  EXPECT_FALSE(readWith("\0\3\2"s, "\1\0"s));
  EXPECT_THAT(spcc_last_error(), HasSubstr("indptr.npy does not agree"));
  EXPECT_FALSE(readWith("\0\1\2"s, "\1\xff"));
  EXPECT_THAT(spcc_last_error(), HasSubstr("the coordinate -1 is out of range"));
}

} // namespace
} // namespace spcc::test
