#include "test/runtime/Support.h"

namespace spcc::test {
namespace {

using testing::ElementsAre;

struct Api : testing::Test {
  spcc_status viewCsr() {
    tensor = {};
    return spcc_tensor_view_csr(SPCC_F32, 2, 3, positions.data(), columns.data(), values.data(),
                                tensor.result());
  }
  spcc_status viewLevels(const Shape &shape, const Format &format,
                         const std::vector<spcc_level_arrays> &levels) {
    tensor = {};
    return spcc_tensor_view_levels(Type(shape, format).get(), levels.data(), values.data(),
                                   values.size(), tensor.result());
  }

  std::vector<int32_t> positions = {0, 2, 3}, columns = {0, 2, 1};
  std::vector<float> values = {1, 2, 3};
  Cells cells = {{{0, 0}, 1}, {{0, 2}, 2}, {{1, 1}, 3}};
  Tensor tensor;
};

TEST_F(Api, ViewReadsTheCallersArrays) {
  ASSERT_EQ(viewCsr(), SPCC_OK);
  auto arrays = tensor.csr<float>();
  EXPECT_EQ(arrays.positions, positions.data());
  EXPECT_EQ(arrays.coordinates, columns.data());
  EXPECT_EQ(arrays.values, values.data());
  EXPECT_THAT(tensor.shape(), ElementsAre(2, 3));
  EXPECT_EQ(spcc_tensor_rank(tensor.get()), 2);
  EXPECT_EQ(spcc_tensor_size(tensor.get(), 1), 3);
  EXPECT_EQ(spcc_tensor_size(tensor.get(), 2), -1);
}

TEST_F(Api, CopiesAreSortedAndOwnTheirArrays) {
  std::vector<int64_t> rows = {1, 0, 0, 1};
  std::vector<int64_t> wide = {1, 2, 0, 1};
  values = {1, 2, 1, 2};
  check(spcc_tensor_from_coo64(SPCC_F32, 2, 3, 4, rows.data(), wide.data(), values.data(),
                               tensor.result()));
  values.assign(4, 9);
  EXPECT_EQ(cellsOf(tensor), cells);
}

TEST_F(Api, GettersConvert) {
  tensor = Sample::of({2, 3}, cells).in(kDcsr);
  auto csc = tensor.csc<float, int64_t>();
  EXPECT_THAT(listOf(tensor.dense<float>(), 6), ElementsAre(1, 0, 2, 0, 3, 0));
  EXPECT_THAT(listOf(csc.positions, 4), ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(listOf(csc.coordinates, 3), ElementsAre(0, 1, 0));
  EXPECT_THAT(listOf(csc.values, 3), ElementsAre(1, 3, 2));
  auto coo = tensor.coo<float>();
  EXPECT_THAT(listOf(coo.rowCoordinates, coo.count), ElementsAre(0, 0, 1));
  EXPECT_THAT(listOf(coo.columnCoordinates, coo.count), ElementsAre(0, 2, 1));
  EXPECT_THROW(tensor.values<double>(), std::invalid_argument);
}

TEST_F(Api, GettersDoNotCopyAViewThatMayChange) {
  ASSERT_EQ(viewCsr(), SPCC_OK);
  EXPECT_TRUE(refused(spcc_tensor_get_dense(tensor.get(), nullptr), "freeze"));
  tensor.freeze();
  EXPECT_EQ(tensor.dense<float>()[4], 3);
}

TEST_F(Api, GettersRefuseIndicesThatWouldBeNegative) {
  tensor = Sample::of({1, 1L << 32}, {{{0, 1L << 31}, 1}}).in(kCsr);
  EXPECT_TRUE(refused(spcc_tensor_get_csr(tensor.get(), nullptr, nullptr, nullptr), "64-bit",
                      SPCC_OUT_OF_RANGE));
  EXPECT_EQ((tensor.csr<float, int64_t>().coordinates[0]), 1L << 31);
}

TEST_F(Api, ANegativeIndexNeverPassesForALargeOne) {
  columns[1] = -1;
  EXPECT_TRUE(refused(spcc_tensor_view_csr(SPCC_F32, 2, 1L << 32, positions.data(), columns.data(),
                                           values.data(), tensor.result()),
                      "64-bit", SPCC_OUT_OF_RANGE));
  EXPECT_TRUE(refused(spcc_tensor_from_coo(SPCC_F32, 4, 1L << 32, 3, positions.data(),
                                           columns.data(), values.data(), tensor.result()),
                      "64-bit", SPCC_OUT_OF_RANGE));
}

TEST_F(Api, NewValuesReachEveryLayout) {
  std::array<float, 3> newValues = {4, 5, 6};
  for (bool isView : {true, false}) {
    ASSERT_EQ(viewCsr(), SPCC_OK);
    if (!isView)
      tensor = tensor.copy();
    tensor.freeze();
    EXPECT_EQ(tensor.dense<float>()[2], 2);
    tensor.setValues(newValues.data());
    EXPECT_EQ(tensor.dense<float>()[2], 5);
    EXPECT_THAT(values, ElementsAre(1, 2, 3));
  }
}

TEST_F(Api, RefusesMalformedArrays) {
  columns[1] = 3;
  EXPECT_TRUE(refused(viewCsr(), "coordinate 3 at index 1 is out of range for size 3"));
  columns[1] = -1;
  EXPECT_TRUE(refused(viewCsr(), "out of range"));
  positions = {0, 3, 2};
  EXPECT_TRUE(refused(viewCsr(), "positions decrease from 3 to 2"));
  positions = {1, 2, 3};
  EXPECT_TRUE(refused(viewCsr(), "first position is 1"));
  positions = {0, 2, -1};
  EXPECT_TRUE(refused(viewCsr(), "needs 4294967295"));
  positions = {0, 2, 3};
  EXPECT_TRUE(refused(viewLevels({2, 3}, kCsr, {{}, {positions.data(), 3, columns.data(), 2}}),
                      "coordinates has 2 elements, but needs 3"));
  EXPECT_FALSE(tensor);
}

TEST_F(Api, RefusesNullAndUnalignedArrays) {
  auto view = [&](const int32_t *starts, const void *data, spcc_tensor **result) {
    return spcc_tensor_view_csr(SPCC_F32, 2, 3, starts, columns.data(), data, result);
  };
  EXPECT_TRUE(refused(view(nullptr, values.data(), tensor.result()), "positions is NULL"));
  EXPECT_TRUE(refused(view(positions.data(), nullptr, tensor.result()), "values is NULL"));
  EXPECT_TRUE(refused(view(positions.data(), values.data(), nullptr), "is NULL"));
  EXPECT_TRUE(
      refused(view(positions.data(), reinterpret_cast<char *>(values.data()) + 1, tensor.result()),
              "not aligned to 4"));
  positions = {0, 0, 0};
  EXPECT_EQ(view(positions.data(), nullptr, tensor.result()), SPCC_OK);
}

TEST_F(Api, RefusesMalformedTypes) {
  auto build = [&](const Shape &shape, const Format &format) {
    return Sample::of(shape, {}).build(format, tensor);
  };
  EXPECT_TRUE(refused(build({2, SPCC_DYNAMIC}, kCsr), "dimension 1 has size -1"));
  EXPECT_TRUE(refused(build({2}, kCsr), "no dimension 1"));
  EXPECT_TRUE(refused(build({2, 2, 2}, kCsr), "dimension 2 needs one whole level"));
  EXPECT_TRUE(refused(build({2, 2}, {kCsr.levels, 32, 12}), "crdWidth is 12"));
  EXPECT_TRUE(refused(build({5}, {{level(SPCC_TWO_OF_FOUR, 0)}}), "2:4"));
  EXPECT_TRUE(refused(build(Shape(33, 1), kDense), "rank is 33"));
  EXPECT_TRUE(
      refused(Sample::of({2, 2}, cells).build(kCsr, tensor), "entry 1: the coordinates (0, 2)"));
}

TEST_F(Api, LooseSegmentsMayHaveGapsAndAnyOrder) {
  positions = {3, 5, 1, 2};
  columns = {99, 1, -1, 2, 0};
  values = {7, 3, 7, 2, 1};
  ASSERT_EQ(viewLevels({2, 3}, kLoose, {{}, {positions.data(), 4, columns.data(), 5}}), SPCC_OK);
  EXPECT_EQ(cellsOf(tensor.copy()), cells);
}

TEST_F(Api, ValuesInABlocksOverhangAreIgnored) {
  positions = {0, 1};
  values = {1, 2, 7, 7, 7, 7};
  ASSERT_EQ(viewLevels({1, 2}, kBsr, {{}, {positions.data(), 2, columns.data(), 1}, {}, {}}),
            SPCC_OK);
  tensor = tensor.copy();
  EXPECT_THAT(listOf(tensor.values<float>(), 6), ElementsAre(1, 2, 0, 0, 0, 0));
  tensor.setValues(values.data());
  EXPECT_THAT(listOf(tensor.values<float>(), 6), ElementsAre(1, 2, 0, 0, 0, 0));
}

TEST_F(Api, RefusesAFreedHandle) {
  ASSERT_EQ(viewCsr(), SPCC_OK);
  spcc_tensor *freed = tensor.release();
  spcc_tensor_free(freed);
  EXPECT_TRUE(refused(spcc_tensor_freeze(freed), "already freed"));
  spcc_tensor_free(freed);
  EXPECT_THROW(tensor.freeze(), Error);
}

} // namespace
} // namespace spcc::test
