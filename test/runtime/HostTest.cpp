// What a server relies on when the runtime is inside its process.
#include "spcc/sparse_tensor.h"
#include "test/runtime/Models.h"

#include <latch>
#include <sys/wait.h>
#include <thread>

namespace spcc::test {
namespace {

constexpr int64_t kSize = 40;

struct Host : testing::Test {
  Host() {
    for (const auto &[point, value] : sample.cells())
      product[point[0]] += value;
  }

  bool multipliesRightly(const Tensor &matrix) const {
    std::vector<float> y(kSize, -1);
    return multiply(matrix.get(), ones.data(), y.data()) == SPCC_OK && y == product;
  }

  /// Uses each way to make a tensor, and throws at the first failure.
  void useEverything(Tensor &a, Tensor &c) const {
    check(sample.build(kCoo, a));
    for (const Format &format : {kBsr, kDense, kDcsr, kCsc})
      a = a.convert(*Type(sample.shape, format).get());
    check(twice()(a.get(), c.result()));
    a.freeze();
    for (int round = 0; round < 2; ++round) {
      check(keepLarge()(a.get(), c.result()));
      check(symmetrize(kDcsr)(a.get(), c.result()));
    }
    Type csr(sample.shape, kCsr);
    auto make = [&](spcc_action action, void *source) {
      Tensor made(static_cast<spcc_tensor *>(newSparseTensor(csr.get(), action, source)));
      check(made ? SPCC_OK : SPCC_OUT_OF_MEMORY);
      return made;
    };
    make(SPCC_TO_ITERATOR, a.get());
    make(SPCC_FROM_COO, make(SPCC_TO_COO, a.get()).get());
    c = make(SPCC_EMPTY, nullptr);
    for (size_t i = 0; i < sample.values.size(); ++i)
      lexInsertF32(c.get(), &sample.coordinates[2 * i], sample.values[i]);
    check(endLexInsert(c.get()));
  }

  Sample sample = Sample::random({kSize, kSize}, 150, 2);
  std::vector<float> ones = std::vector<float>(kSize, 1), product = std::vector<float>(kSize);
  Model multiply = spmv(kSize);
};

TEST_F(Host, EachAllocationMayFail) {
  Threads threads(1);
  // No sum of even values is the 13 that twice() refuses.
  std::ranges::transform(sample.values, sample.values.begin(),
                         [](float value) { return 2 * value; });
  Cells expected = sample.cells();
  int64_t failures = failEachAllocation([&] {
    Tensor a;
    Tensor c;
    try {
      useEverything(a, c);
      EXPECT_EQ(cellsOf(c), expected);
    } catch (const Error &) {
      EXPECT_TRUE(!a || cellsOf(a) == expected);
      EXPECT_TRUE(!c || cellsOf(c).size() <= 2 * expected.size());
      throw;
    }
  });
  EXPECT_GT(failures, 100);
}

TEST_F(Host, AFailureOnAWorkerReachesTheCaller) {
  Threads threads(3);
  Model model({}, {}, [](rt::Context *context, void *const *) {
    rt::Task task = [](void *captures, int64_t chunk, int64_t) {
      if (chunk == 2)
        rt::spcc_rt_fail(static_cast<rt::Context *>(captures), "chunk {0}", "i", &chunk);
      return chunk != 2;
    };
    return rt::spcc_rt_parallel(context, task, context, 50);
  });
  for (int round = 0; round < 100; ++round) {
    spcc_tensor_freeze(nullptr);
    ASSERT_TRUE(refused(model(), "chunk 2", SPCC_CHECK_FAILED));
  }
}

TEST_F(Host, ARepeatedCallAllocatesNothing) {
  Threads threads(3);
  CountingAllocator allocator;
  Tensor csr = Sample::of(sample.shape, {{{1, 2}, 5}, {{30, 2}, 6}}).in(kCsr);
  Tensor csc = sample.in(kCsc);
  auto expectSteady = [&](const Model &model, const Tensor &argument) {
    Tensor c;
    check(model(argument.get(), c.result()));
    int64_t before = allocator.allocations;
    for (int round = 0; round < 200; ++round)
      check(model(argument.get(), c.result()));
    EXPECT_EQ(allocator.allocations, before);
  };
  expectSteady(twice(), csr);
  expectSteady(keepLarge(), csc);
  expectSteady(keepLarge({kCsr.levels, 16, 64}), csc);
  expectSteady(symmetrize(kCsc), csc);
  expectSteady(symmetrize(kCoo), csc);
  expectSteady(symmetrize(kBsr), csc);
}

TEST_F(Host, WorkersWakeAfterSleeping) {
  Threads threads(2);
  // Neither chunk ends before both have begun, so one thread cannot run both.
  Model model({}, {}, [](rt::Context *context, void *const *) {
    std::latch bothRunning(2);
    rt::Task task = [](void *latch, int64_t chunk, int64_t worker) {
      static_cast<std::latch *>(latch)->arrive_and_wait();
      std::this_thread::sleep_for(std::chrono::milliseconds(2 * chunk));
      return chunk == worker;
    };
    return rt::spcc_rt_parallel(context, task, &bothRunning, 2);
  });
  for (int round = 0; round < 3; ++round) {
    EXPECT_EQ(model(), SPCC_OK);
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

// ThreadSanitizer lets no thread start in the child of a threaded process.
#ifndef __SANITIZE_THREAD__
bool holdsInChild(const std::function<bool()> &condition) {
  pid_t child = fork();
  if (child == 0)
    _exit(condition() ? 0 : 1);
  int status = -1;
  waitpid(child, &status, 0);
  return status == 0;
}

TEST_F(Host, WorksAfterAFork) {
  Threads threads(3);
  Tensor a = sample.in(kCsr);
  ASSERT_TRUE(multipliesRightly(a));
  EXPECT_TRUE(holdsInChild([&] {
    bool isRight = multipliesRightly(a);
    spcc_shutdown();
    return isRight;
  }));
  EXPECT_TRUE(multipliesRightly(a));
}

TEST_F(Host, RunsSeriallyIfNoThreadCanStart) {
  Threads threads(3);
  EXPECT_TRUE(holdsInChild([&] {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, size_t{1} << 60);
    return pthread_setattr_default_np(&attributes) == 0 && multipliesRightly(sample.in(kCsr));
  }));
}
#endif

TEST_F(Host, TheHostMayRunTheTasks) {
  Threads threads(4);
  int64_t tasks = 0;
  spcc_set_parallel_for(
      [](void *user, int64_t count, void (*task)(void *, int64_t), void *closure) {
        *static_cast<int64_t *>(user) += count;
        while (count > 0)
          task(closure, --count);
      },
      &tasks);
  EXPECT_TRUE(multipliesRightly(sample.in(kCsr)));
  spcc_set_parallel_for(nullptr, nullptr);
  EXPECT_EQ(tasks, 4);
}

TEST_F(Host, TheThreadCountComesFromTheSetterOrTheEnvironment) {
  setenv("SPCC_NUM_THREADS", "5", 1);
  check(spcc_set_num_threads(0));
  EXPECT_EQ(spcc_get_num_threads(), 5);
  unsetenv("SPCC_NUM_THREADS");
  Threads threads(7);
  EXPECT_TRUE(refused(spcc_set_num_threads(-1), "thread count is -1"));
  EXPECT_EQ(spcc_get_num_threads(), 7);
}

} // namespace
} // namespace spcc::test
