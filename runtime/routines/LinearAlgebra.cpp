// Each inner loop subtracts a multiple of one row from another, which vectorises.
#include "runtime/routines/Batches.h"
#include "runtime/routines/Numerics.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace spcc::rt {
namespace {

template <typename T> T conjugate(T x) { return x; }
template <typename T> std::complex<T> conjugate(std::complex<T> x) { return std::conj(x); }

template <typename T> void subtractMultiple(T *target, T factor, const T *source, int64_t count) {
  for (int64_t i = 0; i < count; ++i)
    target[i] -= factor * source[i];
}

/// Row k of the upper triangle holds the conjugate of column k while that is needed.
template <typename T> int32_t cholesky(const T *matrix, int64_t order, T *factor) {
  for (int64_t i = 0; i < order; ++i) {
    T *row = factor + (i * order);
    std::copy_n(matrix + (i * order), i + 1, row);
    for (int64_t k = 0; k < i; ++k) {
      T *column = factor + (k * order);
      row[k] /= std::real(column[k]);
      column[i] = conjugate(row[k]);
      subtractMultiple(row + k + 1, row[k], column + k + 1, i - k);
    }
    if (!(std::real(row[i]) > 0)) {
      std::fill_n(factor, order * order, T(std::numeric_limits<float>::quiet_NaN()));
      return static_cast<int32_t>(i + 1);
    }
    row[i] = std::sqrt(std::real(row[i]));
  }
  for (int64_t i = 0; i < order; ++i)
    std::fill_n(factor + (i * order) + i + 1, order - i - 1, T(0));
  return 0;
}

template <typename T>
int32_t factorInPlace(T *matrix, int64_t rows, int64_t columns, int32_t *pivots) {
  auto row = [&](int64_t i) { return matrix + (i * columns); };
  auto size = [](T x) { return std::abs(std::real(x)) + std::abs(std::imag(x)); };
  int32_t status = 0;
  for (int64_t k = 0; k < std::min(rows, columns); ++k) {
    int64_t pivot = k;
    for (int64_t i = k + 1; i < rows; ++i)
      if (size(row(i)[k]) > size(row(pivot)[k]))
        pivot = i;
    pivots[k] = static_cast<int32_t>(pivot + 1);
    if (pivot != k)
      std::swap_ranges(row(k), row(k + 1), row(pivot));
    if (row(k)[k] == T(0)) {
      status = status ? status : static_cast<int32_t>(k + 1);
      continue;
    }
    for (int64_t i = k + 1; i < rows; ++i) {
      row(i)[k] /= row(k)[k];
      subtractMultiple(row(i) + k + 1, row(i)[k], row(k) + k + 1, columns - k - 1);
    }
  }
  return status;
}

template <typename T>
void solveInPlace(const T *matrix, T *sides, int64_t order, int64_t columns, bool isLower,
                  bool hasUnitDiagonal) {
  auto rowAt = [&](int64_t step) { return isLower ? step : order - 1 - step; };
  for (int64_t step = 0; step < order; ++step) {
    const T *coefficients = matrix + (rowAt(step) * order);
    T *row = sides + (rowAt(step) * columns);
    for (int64_t solved = 0; solved < step; ++solved)
      subtractMultiple(row, coefficients[rowAt(solved)], sides + (rowAt(solved) * columns),
                       columns);
    if (!hasUnitDiagonal)
      std::for_each_n(row, columns, [&](T &x) { x /= coefficients[rowAt(step)]; });
  }
}

/// Calls `function` with a value of the element's type and each matrix's number.
template <typename Function>
bool forEachMatrix(spcc_element element, int64_t count, int64_t cells, int64_t steps,
                   Function function) {
  int64_t chunks = chunksForBatch(count, static_cast<double>(cells) * static_cast<double>(steps));
  forEachItem(count, chunks, [&](int64_t, int64_t i) {
    auto callIf = [&](spcc_element code, auto value) {
      if (element == code)
        function(value, i);
    };
    callIf(SPCC_F32, float());
    callIf(SPCC_F64, double());
    callIf(SPCC_C32, std::complex<float>());
    callIf(SPCC_C64, std::complex<double>());
  });
  return true;
}

/// Copies matrix `i` to its place in `targets`, and gives that place.
template <typename T> T *copyMatrix(const void *sources, void *targets, int64_t cells, int64_t i) {
  T *target = static_cast<T *>(targets) + (i * cells);
  std::copy_n(static_cast<const T *>(sources) + (i * cells), cells, target);
  return target;
}

} // namespace

bool spcc_rt_cholesky(Context *, spcc_element element, int64_t count, const void *matrices,
                      int64_t order, void *factors, int32_t *statuses) {
  int64_t cells = order * order;
  return forEachMatrix(element, count, cells, order, [&]<typename T>(T, int64_t i) {
    statuses[i] = cholesky(static_cast<const T *>(matrices) + (i * cells), order,
                           static_cast<T *>(factors) + (i * cells));
  });
}

bool spcc_rt_lu(Context *, spcc_element element, int64_t count, const void *matrices, int64_t rows,
                int64_t columns, void *factors, int32_t *pivots, int32_t *statuses) {
  int64_t steps = std::min(rows, columns);
  return forEachMatrix(element, count, rows * columns, steps, [&]<typename T>(T, int64_t i) {
    statuses[i] = factorInPlace(copyMatrix<T>(matrices, factors, rows * columns, i), rows, columns,
                                pivots + (i * steps));
  });
}

bool spcc_rt_triangular_solve(Context *, spcc_element element, int64_t count, const void *matrices,
                              const void *rightSides, int64_t order, int64_t columns, bool isLower,
                              bool hasUnitDiagonal, void *solutions) {
  return forEachMatrix(element, count, order * columns, order, [&]<typename T>(T, int64_t i) {
    solveInPlace(static_cast<const T *>(matrices) + (i * order * order),
                 copyMatrix<T>(rightSides, solutions, order * columns, i), order, columns, isLower,
                 hasUnitDiagonal);
  });
}

} // namespace spcc::rt
