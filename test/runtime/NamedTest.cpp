#include "spcc/sparse_tensor.h"
#include "test/runtime/Models.h"

namespace spcc::test {
namespace {

using testing::Each;
using testing::ElementsAre;

struct Named : testing::Test {
  static Tensor make(const Format &format, spcc_action action, const void *source = nullptr,
                     spcc_element element = SPCC_F32) {
    return Tensor(static_cast<spcc_tensor *>(
        newSparseTensor(Type({3, 4}, format, element).get(), action, const_cast<void *>(source))));
  }

  Cells cells = {{{0, 3}, 1}, {{2, 0}, 2}, {{2, 3}, 3}};
  Tensor matrix = Sample::of({3, 4}, cells).in(kCoo);
};

TEST_F(Named, AddEltThenGetNext) {
  Tensor coo = make(kCsc, SPCC_EMPTY_COO);
  for (const Point &point : {Point{2, 3}, {0, 3}, {2, 0}, {2, 3}})
    ASSERT_EQ(addEltF32(coo.get(), point.data(), 1.5F), SPCC_OK);
  EXPECT_TRUE(refused(addEltF32(coo.get(), Point{3, 0}.data(), 1), "(3, 0) are out of range"));
  EXPECT_TRUE(refused(addEltF64(coo.get(), Point{0, 0}.data(), 1), "for f64"));
  EXPECT_TRUE(refused(addEltF32(matrix.get(), Point{0, 0}.data(), 1), "must be a COO list"));

  // The iterator outlives its tensor.
  Tensor iterator = make(kCsc, SPCC_TO_ITERATOR, make(kCsc, SPCC_FROM_COO, coo.get()).get());
  std::vector<std::pair<Point, float>> seen;
  Point point(2);
  for (float value = 0; getNextF32(iterator.get(), point.data(), &value);)
    seen.emplace_back(point, value);
  EXPECT_EQ(seen, (decltype(seen){{{2, 0}, 1.5}, {{0, 3}, 1.5}, {{2, 3}, 3}}));
}

TEST_F(Named, ComplexValuesPassByValue) {
  Tensor coo = make(kCsr, SPCC_EMPTY_COO, nullptr, SPCC_C32);
  check(addEltC32(coo.get(), Point{1, 1}.data(), {2, -3}));
  Tensor tensor = make(kCsr, SPCC_FROM_COO, coo.get(), SPCC_C32);
  EXPECT_EQ(tensor.dense<std::complex<float>>()[5], std::complex<float>(2, -3));
}

TEST_F(Named, ConvertsEveryWay) {
  Tensor dense = make(kCsr, SPCC_TO_DENSE, matrix.get());
  EXPECT_EQ(dense.type().level_count, 0);
  EXPECT_EQ(cellsOf(make(kDcsr, SPCC_FROM_DENSE, dense.values<float>())), cells);
  EXPECT_EQ(cellsOf(make(kBsr, SPCC_SPARSE_TO_SPARSE, matrix.get())), cells);
  EXPECT_EQ(cellsOf(make(kCsr, SPCC_FROM_COO, make(kCsr, SPCC_TO_COO, matrix.get()).get())), cells);

  std::array<spcc_level_arrays, 2> levels{};
  check(spcc_tensor_get_level(matrix.get(), 0, levels.data()));
  spcc_packed_arrays arrays = {levels.data(), matrix.values<float>(), 3};
  EXPECT_EQ(cellsOf(make(kCoo, SPCC_FROM_ARRAYS, &arrays)), cells);
  EXPECT_FALSE(make(kCsr, SPCC_SPARSE_TO_SPARSE, matrix.get(), SPCC_I32));
  EXPECT_FALSE(make(kCsr, SPCC_FROM_COO));
}

TEST_F(Named, WritesAndReadsAFile) {
  std::string path = testing::TempDir() + "named-" + std::to_string(getpid()) + ".mtx";
  ASSERT_EQ(outSparseTensor(matrix.get(), path.c_str()), SPCC_OK);
  spcc_file file = {path.c_str(), spcc_tensor_read};
  EXPECT_EQ(cellsOf(make(kCsc, SPCC_FROM_FILE, &file)), cells);
  std::remove(path.c_str());
}

TEST_F(Named, GivesSizesAndArrays) {
  EXPECT_EQ(sparseDimSize(matrix.get(), 1), 4);
  EXPECT_EQ(sparseLvlSize(make(kBsr, SPCC_EMPTY).get(), 1), 2);
  const void *array = nullptr;
  uint64_t count = 0;
  uint64_t stride = 0;
  check(sparsePositions(matrix.get(), 0, &array, &count));
  EXPECT_THAT(listOf(static_cast<const uint32_t *>(array), count), ElementsAre(0, 3));
  check(sparseCoordinates(matrix.get(), 1, &array, &count, &stride));
  EXPECT_EQ(stride, 2);
  EXPECT_THAT(listOf(static_cast<const uint32_t *>(array), 2 * count - 1),
              ElementsAre(3, 2, 0, 2, 3));
  const float *values = nullptr;
  check(sparseValuesF32(matrix.get(), &values, &count));
  EXPECT_THAT(listOf(values, count), ElementsAre(1, 2, 3));
  EXPECT_TRUE(refused(sparsePositions(matrix.get(), 2, &array, &count), "no level 2"));
}

TEST_F(Named, InsertsEntriesAndRows) {
  Tensor tensor = make(kCsr, SPCC_EMPTY);
  check(lexInsertF32(tensor.get(), Point{0, 3}.data(), 1));
  std::array<float, 4> values = {2, 0, 0, 3};
  std::array filled = {true, false, false, true};
  Point added = {3, 0};
  check(expInsertF32(tensor.get(), Point{2, 0}.data(), values.data(), filled.data(), added.data(),
                     2));
  EXPECT_THAT(values, Each(0));
  EXPECT_THAT(filled, Each(false));
  EXPECT_TRUE(refused(spcc_tensor_freeze(tensor.get()), "endLexInsert"));
  check(endLexInsert(tensor.get()));
  EXPECT_EQ(cellsOf(tensor), cells);

  check(lexInsertF32(tensor.get(), Point{1, 1}.data(), cells[{1, 1}] = 8));
  check(endLexInsert(tensor.get()));
  EXPECT_EQ(cellsOf(tensor), cells);
}

TEST(NamedInACall, TheContextFreesWhatItAdopts) {
  CountingAllocator allocator;
  Model model(
      {{{2}, kDense, SPCC_U64}}, {anyMatrix(kDcsr)}, [](rt::Context *context, void *const *slots) {
        const spcc_tensor_type *type = resultType(context);
        Shape sizes = {3, 4};
        spcc_tensor *coo =
            rt::spcc_rt_adopt(context, newSparseTensor(type, SPCC_EMPTY_COO, sizes.data()));
        if (addEltF32(coo, static_cast<uint64_t *>(slots[0]), 5) != SPCC_OK)
          return false;
        spcc_tensor *tensor = rt::spcc_rt_adopt(context, newSparseTensor(type, SPCC_FROM_COO, coo));
        rt::spcc_rt_release(context, coo);
        return rt::spcc_rt_set_result(context, 0, tensor);
      });
  Tensor c;
  check(model(Point{2, 1}.data(), c.result()));
  EXPECT_TRUE(refused(model(Point{9, 1}.data(), c.result()), "out of range"));
  EXPECT_EQ(cellsOf(c), (Cells{{{2, 1}, 5}}));
}

} // namespace
} // namespace spcc::test
