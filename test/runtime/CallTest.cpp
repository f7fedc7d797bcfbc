#include "test/runtime/Models.h"

namespace spcc::test {
namespace {

using namespace rt;
using testing::ElementsAre;

struct Call : testing::Test {
  Sample sample = Sample::of({3, 3}, {{{0, 0}, 1}, {{0, 2}, 5}, {{2, 1}, 6}});
  Cells doubled = {{{0, 0}, 2}, {{0, 2}, 10}, {{2, 1}, 12}};
  std::vector<int32_t> positions = {0, 2, 2, 3}, columns = {0, 2, 1};
  Tensor a = sample.in(kCsr), c;
  Tensor view = Tensor::viewCsr(3, 3, positions.data(), columns.data(), sample.values.data());
  std::vector<float> x = {1, 2, 3}, y = {9, 9, 9};
};

TEST_F(Call, ConvertsArgumentsOfOtherFormats) {
  for (const Format &format : {kCsr, kCsc, kCoo, kBsr, kDense}) {
    y.assign(3, 9);
    ASSERT_EQ(spmv(3)(sample.in(format).get(), x.data(), y.data()), SPCC_OK);
    EXPECT_THAT(y, ElementsAre(16, 0, 12));
  }
}

TEST_F(Call, SeesNewValuesOfAnUnsortedView) {
  std::vector<int32_t> rows = {2, 0, 2};
  columns = {1, 0, 1};
  Tensor triplets = Tensor::viewCoo(3, 3, 3, rows.data(), columns.data(), sample.values.data());
  check(spmv(3)(triplets.get(), x.data(), y.data()));
  EXPECT_THAT(y, ElementsAre(5, 0, 14));
  sample.values[2] = 0;
  check(spmv(3)(triplets.get(), x.data(), y.data()));
  EXPECT_THAT(y, ElementsAre(5, 0, 2));
}

TEST_F(Call, ConvertsAFrozenHandleOnce) {
  Tensor transposed = Tensor::viewCsc(3, 3, positions.data(), columns.data(), sample.values.data());
  transposed.freeze();
  check(spmv(3)(transposed.get(), x.data(), y.data()));
  sample.values.assign(3, 0);
  check(spmv(3)(transposed.get(), x.data(), y.data()));
  EXPECT_THAT(y, ElementsAre(1, 18, 5));
}

TEST_F(Call, RefusesBadArguments) {
  Model model = spmv(3);
  EXPECT_TRUE(
      refused(model(nullptr, x.data(), y.data()), "model_main: argument 0: the handle is NULL"));
  EXPECT_TRUE(refused(model(a.get(), nullptr, y.data()), "argument 1: the array is NULL"));
  EXPECT_TRUE(refused(model(a.get(), x.data(), nullptr), "result 0: the array is NULL"));
  EXPECT_TRUE(
      refused(model(a.get(), reinterpret_cast<char *>(x.data()) + 2, y.data()), "not aligned"));
  EXPECT_TRUE(refused(spmv(2)(a.get(), x.data(), y.data()), "is 3x3xf32, but must be 2x2xf32"));
  Tensor integers = Tensor::viewCsr(3, 3, positions.data(), columns.data(), columns.data());
  EXPECT_TRUE(refused(twice()(integers.get(), c.result()), "is 3x3xi32, but must be ?x?xf32"));
  EXPECT_THAT(y, ElementsAre(9, 9, 9));
}

TEST_F(Call, RefusesBadResults) {
  EXPECT_TRUE(refused(twice()(a.get(), nullptr), "result 0"));
  spcc_tensor *freed = a.copy().release();
  spcc_tensor_free(freed);
  EXPECT_TRUE(refused(twice()(a.get(), &freed), "already freed"));

  Body nothing = [](Context *, void *const *) { return true; };
  EXPECT_TRUE(
      refused(Model({}, {anyMatrix(kCsr), anyMatrix(kCsr)}, nothing)(c.result(), c.result()),
              "result 1: it overlaps result 0"));
  EXPECT_TRUE(refused(Model({}, {{{2}, kDense}, {{2}, kDense}}, nothing)(y.data(), &y[1]),
                      "result 1: it overlaps result 0"));
}

TEST_F(Call, AResultMayBeAnArgument) {
  check(spmv(3)(a.get(), x.data(), x.data()));
  EXPECT_THAT(x, ElementsAre(16, 0, 12));
  check(twice()(a.get(), a.result()));
  EXPECT_EQ(cellsOf(a), doubled);
  check(keepLarge()(a.get(), a.result()));
  EXPECT_EQ(cellsOf(a), (Cells{{{0, 2}, 10}, {{2, 1}, 12}}));
  check(spmv(3)(view.get(), y.data(), sample.values.data()));
  EXPECT_THAT(sample.values, ElementsAre(54, 0, 54));
}

TEST_F(Call, AnArgumentMayViewTheResultsArrays) {
  auto arrays = a.csr<float>();
  view = Tensor::viewCsr(3, 3, arrays.positions, arrays.coordinates, arrays.values);
  check(keepLarge()(view.get(), a.result()));
  EXPECT_EQ(cellsOf(a), (Cells{{{0, 2}, 5}, {{2, 1}, 6}}));
}

TEST_F(Call, AnArgumentMayViewACopyThatTheResultKeeps) {
  a = sample.in(kCsc);
  auto arrays = a.csr<float>();
  view = Tensor::viewCsr(3, 3, arrays.positions, arrays.coordinates, arrays.values);
  check(twice()(view.get(), a.result()));
  EXPECT_EQ(cellsOf(a), doubled);
}

TEST_F(Call, AResultNeverBorrowsOrWritesTheCallersArrays) {
  check(twice()(view.get(), c.result()));
  check(twice()(a.get(), view.result()));
  EXPECT_THAT(sample.values, ElementsAre(1, 5, 6));
  positions.assign(4, 0);
  EXPECT_EQ(cellsOf(c), doubled);
  EXPECT_EQ(cellsOf(view), doubled);
}

TEST_F(Call, ResultsShareOneCopyOfAFrozenViewsPattern) {
  view.freeze();
  Tensor second;
  check(twice()(view.get(), c.result()));
  check(twice()(view.get(), second.result()));
  EXPECT_EQ(c.csr<float>().coordinates, second.csr<float>().coordinates);
  EXPECT_NE(c.csr<float>().coordinates, columns.data());
  view = {};
  check(keepLarge()(a.get(), second.result()));
  EXPECT_EQ(cellsOf(c), doubled);
}

TEST_F(Call, ReusesAResultsMemoryUnlessFrozen) {
  check(keepLarge()(a.get(), c.result()));
  const auto *values = c.values<float>();
  check(keepLarge()(a.get(), c.result()));
  EXPECT_EQ(c.values<float>(), values);

  check(twice()(a.get(), c.result()));
  values = c.values<float>();
  check(twice()(a.get(), c.result()));
  EXPECT_EQ(c.values<float>(), values);
  c.freeze();
  check(twice()(a.get(), c.result()));
  EXPECT_NE(c.values<float>(), values);
  EXPECT_EQ(cellsOf(c), doubled);

  // The pattern that it shared is not its own to reuse.
  check(keepLarge()(a.get(), c.result()));
  EXPECT_EQ(cellsOf(a), sample.cells());
}

TEST_F(Call, AFailedCallLeavesAReusedResultAllZeros) {
  for (bool sharesPattern : {true, false}) {
    check((sharesPattern ? twice() : keepLarge())(a.get(), c.result()));
    sample.values[1] = 13;
    EXPECT_TRUE(refused(twice()(view.get(), c.result()), "unlucky", SPCC_CHECK_FAILED));
    EXPECT_THAT(c.shape(), ElementsAre(3, 3));
    EXPECT_EQ(cellsOf(c), Cells());
    EXPECT_EQ(cellsOf(a).size(), 3);
  }
}

TEST_F(Call, OneTensorReturnedTwiceBecomesTwo) {
  Model model({anyMatrix(kCsr)}, {anyMatrix(kCsc), anyMatrix(kCsc), anyMatrix(kCsr)},
              [](Context *context, void *const *slots) {
                spcc_tensor *csc =
                    spcc_rt_convert(context, resultType(context), handleIn(slots, 0), 0);
                return spcc_rt_set_result(context, 0, csc) && spcc_rt_set_result(context, 1, csc) &&
                       spcc_rt_set_result(context, 2, handleIn(slots, 0));
              });
  Tensor second;
  Tensor third;
  check(model(view.get(), c.result(), second.result(), third.result()));
  Cells expected = sample.cells();
  c.setValues(y.data());
  sample.values.assign(3, 0);
  EXPECT_EQ(cellsOf(second), expected);
  EXPECT_EQ(cellsOf(third), expected);
}

TEST_F(Call, BuildsRowsOfEveryWidth) {
  Threads threads(3);
  sample = Sample::random({40, 200}, 300);
  Cells expected = sample.cells();
  std::erase_if(expected, [](const auto &cell) { return cell.second <= 4; });
  for (auto [positionWidth, coordinateWidth] : {std::pair{32, 32}, {8, 8}, {64, 16}, {32, 64}}) {
    check(keepLarge({kCsr.levels, positionWidth, coordinateWidth})(sample.in(kCsr).get(),
                                                                   c.result()));
    EXPECT_EQ(cellsOf(c), expected);
  }
  Model narrow = keepLarge({kCsr.levels, 8, 8});
  EXPECT_TRUE(refused(narrow(Sample::random({40, 200}, 900).in(kCsr).get(), c.result()), "posWidth",
                      SPCC_OUT_OF_RANGE));
  EXPECT_EQ(cellsOf(c), Cells());
  EXPECT_TRUE(refused(narrow(Sample::random({4, 300}, 90).in(kCsr).get(), c.result()), "crdWidth",
                      SPCC_OUT_OF_RANGE));
}

TEST_F(Call, BuildsListsInEveryFormat) {
  Threads threads(3);
  sample = Sample::random({25, 25}, 200);
  Cells expected = sample.cells();
  for (const auto &[point, value] : sample.cells())
    expected[{point[1], point[0]}] += value;
  for (const Format &format : {kCsr, kCsc, kDcsr, kCoo, kLoose, kBsr}) {
    check(symmetrize(format)(sample.in(kCsr).get(), c.result()));
    EXPECT_EQ(cellsOf(c), expected);
  }
}

TEST_F(Call, WritableCopiesUnlessItHasTheOnlyReference) {
  Model model({}, {{{SPCC_DYNAMIC}, kDense, SPCC_U32}}, [](Context *context, void *const *) {
    Type type({SPCC_DYNAMIC}, kDense, SPCC_I32);
    int64_t size = 1;
    spcc_tensor *first = spcc_rt_new_dense(context, type.get(), &size, 0);
    void *values = specifierOf(first).values;
    *static_cast<int32_t *>(values) = 7;
    EXPECT_EQ(spcc_rt_writable(context, type.get(), &size, first, values), first);
    spcc_rt_retain(context, first);
    spcc_tensor *second = spcc_rt_writable(context, type.get(), &size, first, values);
    EXPECT_NE(second, first);
    return spcc_rt_set_result(context, 0, second);
  });
  check(model(c.result()));
  EXPECT_EQ(*c.dense<uint32_t>(), 7);
}

TEST_F(Call, ConstantsSurviveAShutdown) {
  static Specifier arrays;
  static spcc_tensor *constantView = nullptr;
  arrays = specifierOf(view.get());
  Model model({}, {anyMatrix(kCsr)}, [](Context *context, void *const *) {
    static Constant constant;
    constant = {resultType(context), arrays, &constantView};
    return spcc_rt_set_result(context, 0, spcc_rt_constant(context, &constant));
  });
  for (int round = 0; round < 2; ++round) {
    check(model(c.result()));
    spcc_shutdown();
    EXPECT_EQ(constantView, nullptr);
    EXPECT_EQ(cellsOf(c), sample.cells());
  }
}

TEST_F(Call, AFailedCheckShowsItsValues) {
  Model model({}, {}, [](Context *context, void *const *) {
    std::array<int64_t, 3> values = {-17, -1, std::bit_cast<int64_t>(0.5)};
    spcc_rt_fail(context, "{2} {0} {1} {3} {} %s", "iuf", values.data());
    return false;
  });
  EXPECT_EQ(model(), SPCC_CHECK_FAILED);
  EXPECT_STREQ(spcc_last_error(), "0.5 -17 18446744073709551615 {3} {} %s");
}

#ifdef __x86_64__
TEST_F(Call, SkipsVariantsThatTheCpuCannotRun) {
  // No CPU has both AMD's XOP and AVX-512.
  Variant impossible = {"sse3,xop,avx512f", [](Context *, void *const *) { return false; }};
  Variant baseline = {"sse2,unknown", [](Context *, void *const *) { return true; }};
  EXPECT_EQ(Model({}, {}, {impossible, baseline, impossible})(), SPCC_OK);
  EXPECT_TRUE(refused(Model({}, {}, std::vector{impossible})(), "which this one lacks",
                      SPCC_UNSUPPORTED_CPU));
}
#endif

} // namespace
} // namespace spcc::test
