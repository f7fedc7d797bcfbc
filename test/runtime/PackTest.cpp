#include "runtime/Routines.h"
#include "test/runtime/Models.h"

namespace spcc::test {
namespace {

using namespace rt;
using testing::ElementsAre;
using Integers = std::vector<int16_t>;

struct Pack : testing::Test {
  spcc_status pack(const Shape &shape, const Format &format) {
    Model model({{{}, kDense, SPCC_U8}}, {{shape, format}},
                [](Context *context, void *const *slots) {
                  const auto &self = *static_cast<Pack *>(slots[0]);
                  for (const Integers &array : self.arrays)
                    spcc_rt_pack_array(context, array.data(), array.size(), 16);
                  const spcc_tensor_type *type = resultType(context);
                  spcc_tensor *packed = nullptr;
                  return spcc_rt_pack(context, self.batchLevels, self.values.data(),
                                      self.values.size(), type, type->shape, &packed) &&
                         spcc_rt_set_result(context, 0, packed);
                });
    return model(this, tensor.result());
  }

  /// Into an array that starts as `count` nines.
  template <typename T> std::vector<T> unpack(int64_t array, int64_t count) {
    std::vector<T> initial(count, 9);
    std::vector<T> result(count);
    if (!spcc_rt_unpack(nullptr, tensor.get(), batchLevels, array, initial.data(), count,
                        8 * sizeof(T), result.data(), &used))
      return {};
    return result;
  }

  std::vector<Integers> arrays;
  std::vector<float> values = {1, 2, 3, 4};
  int64_t batchLevels = 0, used = 0;
  Tensor tensor;
};

TEST_F(Pack, SortsAndIgnoresWhatIsPastTheEnd) {
  arrays = {{0, 3}, {2, 1, 0, 3, 2, 1, 77, 77}};
  ASSERT_EQ(pack({3, 4}, kCoo), SPCC_OK);
  EXPECT_EQ(cellsOf(tensor), (Cells{{{0, 3}, 2}, {{2, 1}, 4}}));
  EXPECT_THAT(unpack<int64_t>(0, 2), ElementsAre(0, 2));
  EXPECT_THAT(unpack<int8_t>(1, 6), ElementsAre(0, 3, 2, 1, 9, 9));
  EXPECT_EQ(used, 4);
  EXPECT_THAT(unpack<float>(kValuesArray, 3), ElementsAre(2, 4, 9));
  EXPECT_TRUE(spcc_rt_count_entries(nullptr, tensor.get(), &used));
  EXPECT_EQ(used, 2);
}

TEST_F(Pack, EachBatchHasItsOwnPartOfTheArrays) {
  batchLevels = 1;
  arrays = {{0, 0, 1, 0, 1, 2}, {2, 77, 1, 0}};
  ASSERT_EQ(
      pack({2, 2, 3}, {{level(SPCC_DENSE, 0), level(SPCC_DENSE, 1), level(SPCC_COMPRESSED, 2)}}),
      SPCC_OK);
  EXPECT_EQ(cellsOf(tensor), (Cells{{{0, 1, 2}, 1}, {{1, 0, 1}, 3}, {{1, 1, 0}, 4}}));
  EXPECT_EQ(unpack<int16_t>(0, 6), arrays[0]);
  EXPECT_THAT(unpack<int16_t>(1, 4), ElementsAre(2, 9, 1, 0));
  EXPECT_THAT(unpack<float>(kValuesArray, 4), ElementsAre(1, 9, 3, 4));
  EXPECT_EQ(used, 2);
}

TEST_F(Pack, RefusesInvalidArrays) {
  arrays = {{0, 1, 2}, {0, 977}};
  EXPECT_TRUE(refused(pack({2, 4}, kCsr), "coordinate 977"));
  arrays = {{0, 1, 3}, {0, 1}};
  EXPECT_TRUE(refused(pack({2, 4}, kCsr), "has 2 elements, but needs 3"));
  arrays = {{0, 1}, {0, 1}};
  EXPECT_TRUE(refused(pack({2, 4}, kCsr), "positions has 2 elements"));
}

TEST_F(Pack, RefusesArraysTooShortOrTooNarrowToUnpackInto) {
  tensor = Sample::of({1, 300}, {{{0, 1}, 1}, {{0, 256}, 2}}).in(kCsr);
  EXPECT_TRUE(unpack<float>(kValuesArray, 1).empty());
  EXPECT_THAT(spcc_last_error(), testing::HasSubstr("need 2 elements"));
  EXPECT_TRUE(unpack<int8_t>(1, 2).empty());
  EXPECT_THAT(spcc_last_error(), testing::HasSubstr("256 does not fit"));
}

} // namespace
} // namespace spcc::test
