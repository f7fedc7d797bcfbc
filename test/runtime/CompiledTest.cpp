// What a server relies on, shown on Inputs/models.mlir as spcc compiles it for each --storage.
#include "buffers.h"
#include "runtime.h"
#include "test/runtime/Support.h"

#include <malloc.h>
#include <thread>

namespace spcc::test {
namespace {

struct Storage {
  const char *name;
  decltype(&buffers_add) add;
  decltype(&buffers_mix) mix;
  decltype(&buffers_rotate) rotate;
};

using Results = std::array<Tensor, 4>;

/// The arguments of @mix, and its results by plain arithmetic.
struct Problem {
  Problem(int64_t size, int count) : sample(Sample::random({size, size}, count)), ones(size, 1) {
    Cells a = sample.cells();
    auto &[product, square, symmetric, eightfold] = expected;
    for (const auto &[point, value] : a) {
      product[{point[0]}] += value;
      for (auto next = a.lower_bound({point[1]}); next != a.end() && next->first[0] == point[1];
           ++next)
        square[{point[0], next->first[1]}] += value * next->second;
      symmetric[point] += value;
      symmetric[{point[1], point[0]}] += value;
      eightfold[point] = 8 * value;
    }
  }

  spcc_status solve(const Storage &storage, const Tensor &a, Results &results) const {
    return storage.mix(a.get(), x.get(), results[0].result(), results[1].result(),
                       results[2].result(), results[3].result());
  }

  void expectSolvedBy(const Results &results) const {
    for (size_t i = 0; i < results.size(); ++i)
      EXPECT_TRUE(cellsOf(results[i]) == expected[i]) << "result " << i;
  }

  Sample sample;
  std::vector<float> ones;
  Tensor x = Tensor::viewDense({std::ssize(ones)}, ones.data());
  std::array<Cells, 4> expected;
};

/// Enough work for the sparse product to be shared among threads.
Problem threadedProblem() { return {48, 1200}; }

using Compiled = testing::TestWithParam<Storage>;

TEST_P(Compiled, EachAllocationMayFail) {
  Threads threads(3);
  Problem problem(12, 30);
  Tensor small = Sample::random({12, 12}, 3).in(kCsr);
  int64_t failures = failEachAllocation([&] {
    Tensor a = problem.sample.in(kCsc);
    a.freeze();
    Results results;
    // The second call must grow the results of the first.
    spcc_status status = problem.solve(GetParam(), small, results);
    if (status == SPCC_OK)
      status = problem.solve(GetParam(), a, results);
    for (const Tensor &result : results)
      if (result)
        cellsOf(result);
    // The handles serve a later call, as if nothing had failed.
    if (status != SPCC_OK) {
      EXPECT_EQ(problem.solve(GetParam(), a, results), SPCC_OK);
    }
    problem.expectSolvedBy(results);
    check(status);
    std::array<float, 3> x = {1, 2, 3};
    check(GetParam().rotate(x.data(), x.data()));
    EXPECT_THAT(x, testing::ElementsAre(2, 3, 1));
  });
  EXPECT_GT(failures, 50);
}

TEST_P(Compiled, EachAllocationOfAWorkerMayFail) {
  Threads threads(3);
  Problem problem = threadedProblem();
  Tensor a = problem.sample.in(kCsr);
  int64_t failures = failEachAllocation([&] {
    Results results;
    check(problem.solve(GetParam(), a, results));
    EXPECT_EQ(results[1].valueCount(), std::ssize(problem.expected[1]));
  });
  EXPECT_GT(failures, 30);
}

TEST_P(Compiled, EightThreadsShareOneFrozenTensor) {
  Threads threads(3);
  Problem problem = threadedProblem();
  Tensor shared = problem.sample.in(kCsc);
  shared.freeze();
  std::vector<std::jthread> callers(8);
  for (std::jthread &caller : callers)
    caller = std::jthread([&] {
      Results results;
      for (int round = 0; round < 10; ++round) {
        ASSERT_EQ(problem.solve(GetParam(), shared, results), SPCC_OK);
        std::array<float, 3> x = {1, 2, 3};
        ASSERT_EQ(GetParam().rotate(x.data(), x.data()), SPCC_OK);
        if (round % 4 == 0)
          spcc_shutdown();
      }
      problem.expectSolvedBy(results);
    });
}

TEST_P(Compiled, AResultMayBeAnArgument) {
  Problem problem(12, 30);
  Tensor a = problem.sample.in(kCsr);
  for (int round = 0; round < 3; ++round)
    check(GetParam().add(a.get(), a.get(), a.result()));
  EXPECT_EQ(cellsOf(a), problem.expected[3]);
}

TEST_P(Compiled, SizesThatDisagreeLeaveTheResultValid) {
  Tensor a = Sample::of({2, 3}, {{{0, 1}, 5}}).in(kCsr);
  Tensor b = Sample::of({2, 4}, {}).in(kCsr);
  Tensor sum;
  check(GetParam().add(a.get(), a.get(), sum.result()));
  EXPECT_TRUE(refused(GetParam().add(a.get(), b.get(), sum.result()), "4", SPCC_CHECK_FAILED));
  EXPECT_EQ(cellsOf(sum), (Cells{{{0, 1}, 10}}));
}

// A sanitizer's heap is not the one that mallinfo2 measures.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
TEST_P(Compiled, MemoryIsFlatOverAMillionCalls) {
  Tensor a = Sample::random({8, 8}, 10, 1).in(kCsr);
  Tensor b = Sample::random({8, 8}, 10, 2).in(kCsc);
  Tensor sum;
  auto heapAfter = [&](int calls) {
    for (int call = 1; call <= calls; ++call) {
      check(GetParam().add(a.get(), (call % 10 == 0 ? b : a).get(), sum.result()));
      if (call % 100 == 0)
        sum = {};
    }
    return mallinfo2().uordblks + mallinfo2().hblkhd;
  };
  size_t settled = heapAfter(10'000);
  // One byte in ten calls would be more.
  constexpr size_t kNoise = 64 << 10;
  EXPECT_LE(heapAfter(1'000'000), settled + kNoise);
}
#endif

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): a test may end there.
INSTANTIATE_TEST_SUITE_P(
    , Compiled,
    testing::Values(Storage{"buffers", buffers_add, buffers_mix, buffers_rotate},
                    Storage{"runtime", runtime_add, runtime_mix, runtime_rotate}),
    [](const auto &test) { return test.param.name; });

} // namespace
} // namespace spcc::test
