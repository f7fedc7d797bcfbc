#include "runtime/Abi.h"
#include "test/runtime/files/Fixture.h"

namespace spcc::test {
namespace {

/// Runs a model that takes a 2xf32 and returns it, and the 1x1x1xf32 of its sum.
class Program : public FileTest {
protected:
  int run(std::vector<std::string> words) {
    Type pair({2}, kDense), sum({1, 1, 1}, kDense);
    std::array types{pair.get(), pair.get(), sum.get()};
    rt::Variant variant{"", body};
    rt::Body chosen = nullptr;
    rt::Function function{"model_main", 1, 2, types.data(), 1, &variant, &chosen};

    words.insert(words.begin(), "model");
    std::vector<char *> argv(words.size() + 1);
    std::ranges::transform(words, argv.begin(), [](std::string &word) { return word.data(); });
    calls = 0;
    testing::internal::CaptureStdout();
    testing::internal::CaptureStderr();
    int status = rt::spcc_rt_main(&function, words.size(), argv.data());
    said = testing::internal::GetCapturedStdout() + testing::internal::GetCapturedStderr();
    return status;
  }

  static bool body(rt::Context *, void *const *slots) {
    const auto *pair = static_cast<const float *>(slots[0]);
    std::copy_n(pair, 2, static_cast<float *>(slots[1]));
    *static_cast<float *>(slots[2]) = pair[0] + pair[1];
    ++calls;
    return true;
  }

  static inline int calls = 0;
  std::string input = save("x.tns", "1 1.5\n2 -4\n");
  std::string said;
};

TEST_F(Program, WritesResultsInOrder) {
  EXPECT_EQ(run({"--input", input, "--output", pathOf("a.mtx"), "--output", pathOf("b.tns")}), 0);
  EXPECT_THAT(contentsOf("a.mtx"), HasSubstr("1 1 1.5\n2 1 -4\n"));
  EXPECT_THAT(contentsOf("b.tns"), HasSubstr("1 1 1 -2.5\n"));
  EXPECT_EQ(said, "");
}

TEST_F(Program, SummarisesAndRepeats) {
  EXPECT_EQ(run({"--input=" + input, "--repeat", "3"}), 0);
  EXPECT_EQ(calls, 4);
  EXPECT_THAT(said, HasSubstr("3 more: median"));
  EXPECT_THAT(said, HasSubstr("result 0: 2xf32, 2 nonzero, sum -2.5, values from -4 to 1.5\n"
                              "  [0] = 1.5\n  [1] = -4\n"));
}

TEST_F(Program, WritesNothingIfOneOutputFails) {
  std::filesystem::create_symlink("/dev/full", pathOf("full.npy"));
  for (const char *second : {"b.mtx", "absent/b.npy", "full.npy"}) {
    EXPECT_EQ(run({"--input", input, "--output", pathOf("a.npy"), "--output", pathOf(second)}), 1);
    EXPECT_THAT(said, HasSubstr(second));
    EXPECT_EQ(fileCount(), 2);
  }
}

TEST_F(Program, RefusesWrongInputs) {
  EXPECT_EQ(run({}), 1);
  EXPECT_THAT(said, HasSubstr("an --input for each argument: it has 1, but got 0"));
  EXPECT_EQ(run({"--input", input, "--output", pathOf("a.npy")}), 1);
  EXPECT_EQ(run({"--input", save("copy", "3 1\n"), "--label", "mine.tns.gz"}), 1);
  EXPECT_THAT(said, HasSubstr("error: mine.tns.gz:1: the coordinate 3"));
}

TEST_F(Program, ExplainsItsCommandLine) {
  EXPECT_EQ(run({"--help"}), 0);
  EXPECT_THAT(said, HasSubstr("argument 0: 2xf32\nresult 0: 2xf32\nresult 1: 1x1x1xf32\n"));
  EXPECT_EQ(run({"--input"}), 2);
  EXPECT_EQ(run({"--fast"}), 2);
  EXPECT_EQ(run({"--repeat", "0"}), 2);
  EXPECT_EQ(run({"--output", "a.npy", "--output", "a.npy"}), 2);
  EXPECT_EQ(run({input}), 2);
  EXPECT_THAT(said, HasSubstr("unexpected '" + input));
}

} // namespace
} // namespace spcc::test
