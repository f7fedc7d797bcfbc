#include "test/runtime/files/Fixture.h"

#include <csignal>
#include <sys/resource.h>

namespace spcc::test {
namespace {

namespace fs = std::filesystem;

class Write : public FileTest {
protected:
  spcc_status write(const Tensor &tensor, const std::string &name) {
    return spcc_tensor_write(tensor.get(), pathOf(name).c_str());
  }
  static Tensor view(const Wanted &wanted, const void *values) {
    Tensor tensor;
    check(spcc_tensor_view_dense(wanted.element, wanted.shape.size(), wanted.shape.data(), values,
                                 tensor.result()));
    return tensor;
  }

  std::array<float, 3> values{0.1F, 0, -0.0F};
  Tensor vector = view({SPCC_F32, {3}}, values.data());
};

TEST_F(Write, GivesTextThatADoubleReadsExactly) {
  ASSERT_EQ(write(vector, "a.mtx"), SPCC_OK);
  EXPECT_EQ(contentsOf("a.mtx"), "%%MatrixMarket matrix coordinate real general\n"
                                 "3 1 2\n1 1 0.10000000149011612\n3 1 -0\n");
  ASSERT_EQ(write(vector, "a.TNS"), SPCC_OK);
  EXPECT_EQ(contentsOf("a.TNS"), "# extended FROSTT format\n1 2\n3\n1 0.10000000149011612\n3 -0\n");
}

TEST_F(Write, RoundTripsEachElementAndRank) {
  alignas(16) std::array<uint8_t, 64> bytes{};
  for (size_t i = 0; i < bytes.size(); i += 3)
    bytes[i] = 1;
  for (int element = SPCC_BOOL; element <= SPCC_C64; ++element)
    for (const auto &shape : std::vector<std::vector<int64_t>>{{}, {3}, {2, 2}, {0, 2}})
      for (const char *name : {"a.mtx", "a.tns", "a.npy"}) {
        Wanted wanted{static_cast<spcc_element>(element), shape};
        ASSERT_EQ(write(view(wanted, bytes.data()), name), SPCC_OK);
        ASSERT_EQ(write(view(wanted, bytes.data()), "before.npy"), SPCC_OK);
        ASSERT_EQ(write(readPath(pathOf(name), wanted), "after.npy"), SPCC_OK) << name << element;
        EXPECT_EQ(contentsOf("before.npy"), contentsOf("after.npy")) << name << element;
      }
}

TEST_F(Write, SortsAndAddsAViewsEntries) {
  std::array<int32_t, 3> rows{1, 0, 1}, columns{0, 0, 0}, numbers{1, 2, 3};
  ASSERT_EQ(write(Tensor::viewCoo(2, 1, 3, rows.data(), columns.data(), numbers.data()), "a.mtx"),
            SPCC_OK);
  EXPECT_THAT(contentsOf("a.mtx"), HasSubstr("integer general\n2 1 2\n1 1 2\n2 1 4\n"));
}

TEST_F(Write, KeepsLinksAndPermissions) {
  fs::permissions(save("real.tns", "old"), fs::perms::owner_all);
  fs::create_symlink("real.tns", pathOf("link.tns"));
  ASSERT_EQ(write(vector, "link.tns"), SPCC_OK);
  EXPECT_THAT(contentsOf("real.tns"), HasSubstr("FROSTT"));
  EXPECT_EQ(fs::status(pathOf("real.tns")).permissions(), fs::perms::owner_all);
  EXPECT_TRUE(fs::is_symlink(pathOf("link.tns")));
}

TEST_F(Write, LeavesTheOldFileIfTheNewOneDoesNotFit) {
  save("a.npy", "old");
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  rlimit small{16, usual.rlim_max};
  auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  spcc_status status = write(vector, "a.npy");
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  EXPECT_EQ(status, SPCC_FILE_ERROR);
  EXPECT_EQ(contentsOf("a.npy"), "old");
  EXPECT_EQ(fileCount(), 1);
}

TEST_F(Write, RefusesPlacesAndFormatsThatCannotServe) {
  EXPECT_EQ(write(vector, "a.csv"), SPCC_FILE_ERROR);
  EXPECT_THAT(spcc_last_error(), HasSubstr("a.csv: the name must end in"));
  EXPECT_EQ(write(vector, "absent/a.npy"), SPCC_FILE_ERROR);
  EXPECT_EQ(write(view({SPCC_F32, {1, 1, 3}}, values.data()), "a.mtx"), SPCC_FILE_ERROR);
  EXPECT_EQ(spcc_tensor_write(nullptr, "a.npy"), SPCC_INVALID_ARGUMENT);
  EXPECT_EQ(spcc_tensor_write(vector.get(), nullptr), SPCC_INVALID_ARGUMENT);
  EXPECT_EQ(fileCount(), 0);
}

} // namespace
} // namespace spcc::test
