// Runs Inputs/sparsifier.mlir, as compiled by `mlir-opt --sparsifier`.
#include "test/runtime/Support.h"

namespace spcc::test {

struct MatrixRef { // NOLINT(misc-use-internal-linkage): a C function takes it
  explicit MatrixRef(double *cells) : allocated(cells), aligned(cells) {}

  double *allocated, *aligned;
  int64_t offset = 0;
  std::array<int64_t, 2> sizes = {4, 4}, strides = {4, 1};
};

extern "C" {
int64_t _mlir_ciface_square(MatrixRef *, MatrixRef *); // NOLINT(bugprone-reserved-identifier)
void save(const char *path);
int64_t lastColumn(const char *path);
}

namespace {

TEST(Sparsifier, MultipliesAndConverts) {
  CountingAllocator allocator;
  std::array<double, 16> a = {0, 2, 0, 1, 0, 0, 3, 0, 0, 0, 0, 0, 4, 0, 5, 0};
  std::array<double, 16> square{};
  MatrixRef in(a.data());
  MatrixRef out(square.data());
  EXPECT_EQ(_mlir_ciface_square(&in, &out), 4);
  EXPECT_THAT(square, testing::ElementsAre(4, 0, 11, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 8, 0, 4));
}

TEST(Sparsifier, PacksWritesAndReads) {
  CountingAllocator allocator;
  std::string path = testing::TempDir() + "sparsifier-" + std::to_string(getpid()) + ".tns";
  save(path.c_str());
  EXPECT_EQ(cellsOf(Tensor::read(path, *Type({3, 5}, kCsr).get())),
            (Cells{{{0, 1}, 1.5}, {{2, 0}, -2}, {{2, 4}, 4}}));
  EXPECT_EQ(lastColumn(path.c_str()), 4);
  std::remove(path.c_str());
}

} // namespace
} // namespace spcc::test
