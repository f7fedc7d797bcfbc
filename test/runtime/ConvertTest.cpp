#include "test/runtime/Support.h"

#include <cmath>

namespace spcc::test {
namespace {

Format withWidths(Format format, int32_t positions, int32_t coordinates) {
  return {std::move(format.levels), positions, coordinates};
}

std::vector<Format> matrixFormats() {
  return {kDense,
          kCsr,
          kCsc,
          kDcsr,
          kCoo,
          kLoose,
          kBsr,
          withWidths(kCsr, 64, 64),
          withWidths(kCsc, 64, 16),
          withWidths(kCoo, 32, 64),
          {{level(SPCC_COMPRESSED, 1), level(SPCC_COMPRESSED, 0)}},
          {{level(SPCC_COMPRESSED, 0), level(SPCC_DENSE, 1)}},
          {{level(SPCC_DENSE, 1), level(SPCC_DENSE, 0)}},
          {{level(SPCC_LOOSE_COMPRESSED, 1, SPCC_NONUNIQUE), level(SPCC_SINGLETON, 0, SPCC_SOA)}},
          {{block(SPCC_DENSE, 1, 4), level(SPCC_DENSE, 0), inBlock(SPCC_COMPRESSED, 1, 4)}},
          {{inBlock(SPCC_DENSE, 0, 3), level(SPCC_COMPRESSED, 1), block(SPCC_COMPRESSED, 0, 3)}}};
}

std::vector<Format> cubeFormats() {
  return {
      kDense,
      {{level(SPCC_COMPRESSED, 2), level(SPCC_COMPRESSED, 0), level(SPCC_COMPRESSED, 1)}},
      {{level(SPCC_DENSE, 1), level(SPCC_DENSE, 2), level(SPCC_COMPRESSED, 0)}},
      {{level(SPCC_COMPRESSED, 0), level(SPCC_DENSE, 1), level(SPCC_LOOSE_COMPRESSED, 2)}},
      {{level(SPCC_DENSE, 0), level(SPCC_LOOSE_COMPRESSED, 1, SPCC_NONUNIQUE),
        level(SPCC_SINGLETON, 2)}},
      {{level(SPCC_COMPRESSED, 1, SPCC_NONUNIQUE), level(SPCC_SINGLETON, 0), level(SPCC_DENSE, 2)}},
      {{level(SPCC_COMPRESSED, 0, SPCC_NONUNIQUE), level(SPCC_SINGLETON, 1, SPCC_NONUNIQUE),
        level(SPCC_SINGLETON, 2)},
       16,
       8}};
}

void expectAllConversions(const Sample &sample, const std::vector<Format> &formats) {
  Cells expected = sample.cells();
  for (size_t from = 0; from < formats.size(); ++from) {
    Tensor source = sample.in(formats[from]);
    ASSERT_EQ(cellsOf(source), expected) << "format " << from;
    for (size_t to = 0; to < formats.size(); ++to)
      ASSERT_EQ(cellsOf(source.convert(*Type(sample.shape, formats[to]).get())), expected)
          << "from format " << from << " to " << to;
  }
}

TEST(Convert, BetweenAllMatrixFormats) {
  expectAllConversions(Sample::random({12, 12}, 60), matrixFormats());
  expectAllConversions(Sample::random({7, 11}, 9), matrixFormats());
  expectAllConversions(Sample::random({1, 1}, 3), matrixFormats());
}

TEST(Convert, WithNoEntriesOrNoCells) {
  for (const Shape &shape : {Shape{5, 4}, {0, 4}, {6, 0}})
    expectAllConversions(Sample::random(shape, 0), matrixFormats());
}

TEST(Convert, OtherRanks) {
  expectAllConversions(Sample::random({4, 5, 6}, 50), cubeFormats());
  expectAllConversions(Sample::random({3000}, 500), {kDense, {{level(SPCC_COMPRESSED, 0)}}});
  expectAllConversions(Sample::random({}, 2), {kDense});
}

TEST(Convert, LongRows) {
  expectAllConversions(Sample::random({3, 3000}, 900), {kCsr, kCsc, kCoo});
}

TEST(Convert, OnManyThreads) {
  Threads threads(3);
  Sample sample = Sample::random({300, 402}, 64000);
  Tensor tensor = sample.in(kCsr);
  for (const Format &format : {kCsc, kDense, kCoo, kBsr, withWidths(kCsc, 64, 16), kDcsr})
    tensor = tensor.convert(*Type(sample.shape, format).get());
  EXPECT_TRUE(cellsOf(tensor) == sample.cells());
}

TEST(Convert, ThreadsShareTheRowsOfALargeMatrix) {
  Threads threads(3);
  constexpr int32_t kRows = 1001, kLength = 803, kColumns = 2 * kLength;
  std::vector<int32_t> positions{0}, columns;
  std::vector<float> values;
  for (int32_t row = 0; row < kRows; ++row) {
    for (int32_t column = row % 2; column < kColumns; column += 2) {
      columns.push_back(column);
      values.push_back(static_cast<float>(row * kColumns + column));
    }
    positions.push_back(static_cast<int32_t>(columns.size()));
  }
  Tensor matrix;
  check(spcc_tensor_view_csr(SPCC_F32, kRows, kColumns, positions.data(), columns.data(),
                             values.data(), matrix.result()));
  matrix.freeze();
  const int32_t *starts = nullptr, *rows = nullptr;
  const void *moved = nullptr;
  check(spcc_tensor_get_csc(matrix.get(), &starts, &rows, &moved));
  int32_t place = 0, wrong = 0;
  for (int32_t column = 0; column < kColumns; ++column) {
    wrong += starts[column] != place;
    for (int32_t row = column % 2; row < kRows; row += 2, ++place)
      wrong += rows[place] != row || static_cast<const float *>(moved)[place] !=
                                         static_cast<float>(row * kColumns + column);
  }
  EXPECT_EQ(wrong, 0);
}

TEST(Convert, MoreCellsThan64BitsCanCount) {
  CountingAllocator allocator;
  constexpr int64_t kHuge = int64_t{1} << 50;
  Sample sample = Sample::random({kHuge, 3, kHuge}, 200);
  expectAllConversions(sample,
                       {withWidths(cubeFormats()[1], 32, 64), withWidths(cubeFormats()[6], 8, 64)});
  Tensor tensor;
  EXPECT_TRUE(refused(sample.build(kDense, tensor), "memory", SPCC_OUT_OF_MEMORY));
  EXPECT_TRUE(refused(sample.build(cubeFormats()[2], tensor), "memory", SPCC_OUT_OF_MEMORY));
}

TEST(Convert, RefusesOnlyIndicesThatOverflow) {
  Tensor tensor;
  EXPECT_EQ(Sample::of({2, 300}, {{{1, 255}, 1}}).build(withWidths(kCsr, 8, 8), tensor), SPCC_OK);
  EXPECT_TRUE(refused(Sample::of({2, 300}, {{{1, 256}, 1}}).build(withWidths(kCsr, 8, 8), tensor),
                      "coordinate 256 does not fit crdWidth = 8", SPCC_OUT_OF_RANGE));
  EXPECT_TRUE(refused(Sample::random({90, 90}, 400).build(withWidths(kCoo, 8, 8), tensor),
                      "posWidth = 8", SPCC_OUT_OF_RANGE));
  EXPECT_TRUE(refused(Sample::of({1, 1L << 33}, {{{0, 1L << 32}, 1}}).build(kCsr, tensor),
                      "crdWidth = 32", SPCC_OUT_OF_RANGE));
}

TEST(Convert, TwoOfFourPadsGroupsAndDropsZeros) {
  Cells cells = {{{0, 0}, 1}, {{0, 5}, 2}, {{0, 7}, 3}, {{1, 3}, 4}, {{1, 8}, 5}};
  expectAllConversions(Sample::of({3, 9}, cells), {kTwoOfFour, kDense, kCsc, kBsr});
  cells[{0, 6}] = 7;
  Tensor tensor;
  EXPECT_TRUE(
      refused(Sample::of({3, 9}, cells).build(kTwoOfFour, tensor), "(0, 7)", SPCC_OUT_OF_RANGE));
}

TEST(Convert, SingletonHoldsOneEntryForEachParent) {
  Format oneInEachRow = {{level(SPCC_DENSE, 0), level(SPCC_SINGLETON, 1)}};
  expectAllConversions(Sample::of({3, 4}, {{{0, 3}, 1}, {{2, 1}, 2}}), {oneInEachRow, kCsc});
  Tensor tensor;
  EXPECT_TRUE(refused(Sample::of({3, 4}, {{{2, 0}, 1}, {{2, 1}, 2}}).build(oneInEachRow, tensor),
                      "singleton", SPCC_OUT_OF_RANGE));
}

TEST(Convert, KeepsStoredZerosAndDropsDenseOnes) {
  Type csc({1, 4}, kCsc);
  EXPECT_EQ(Sample::of({1, 4}, {{{0, 2}, 0}}).in(kCsr).convert(*csc.get()).valueCount(), 1);
  std::array values = {0.0F, -0.0F, NAN, 1.0F};
  EXPECT_EQ(Tensor::viewDense({1, 4}, values.data()).convert(*csc.get()).valueCount(), 2);
}

template <typename T> T sumOfRepeats(T first, T second, spcc_element element = elementOf<T>()) {
  std::array<uint64_t, 4> coordinates = {1, 2, 1, 2};
  std::array values = {first, second};
  Tensor tensor;
  check(spcc_tensor_from_entries(Type({2, 3}, kCsr, element).get(), 2, coordinates.data(),
                                 values.data(), tensor.result()));
  const void *sums = nullptr;
  check(spcc_tensor_get_dense(tensor.get(), &sums));
  return static_cast<const T *>(sums)[5];
}

TEST(Convert, RepeatsAddUpInEveryElement) {
  EXPECT_EQ(sumOfRepeats(true, true), true);
  EXPECT_EQ(sumOfRepeats<int8_t>(127, 2), -127);
  EXPECT_EQ(sumOfRepeats<uint16_t>(65535, 3), 2);
  EXPECT_EQ(sumOfRepeats<int64_t>(1L << 60, 1), (1L << 60) + 1);
  EXPECT_EQ(sumOfRepeats<uint16_t>(0x3c00, 0x4000, SPCC_F16), 0x4200);
  EXPECT_EQ(sumOfRepeats<uint16_t>(0x3f80, 0x4000, SPCC_BF16), 0x4040);
  EXPECT_EQ(sumOfRepeats<std::complex<float>>({1, 2}, {3, 5}), std::complex<float>(4, 7));
  EXPECT_EQ(sumOfRepeats<std::complex<double>>({0, 2}, {0, 5}), std::complex<double>(0, 7));
}

} // namespace
} // namespace spcc::test
