// The algorithms on dense, row-major tensors that `kernel.routine` calls.
#pragma once

#include "runtime/Abi.h"

#include <complex>

namespace spcc::rt {
extern "C" {

// These three take `count` matrices of SPCC_F32, SPCC_F64, SPCC_C32 or SPCC_C64.
// As in LAPACK, a status is 0, or counts from 1 to the step that failed.

/// Reads the lower triangles. A matrix that is not positive definite gives NaNs.
bool spcc_rt_cholesky(Context *context, spcc_element element, int64_t count, const void *matrices,
                      int64_t order, void *factors, int32_t *statuses);

/// With partial pivoting. Step k swaps row k with row `pivots[k] - 1`.
bool spcc_rt_lu(Context *context, spcc_element element, int64_t count, const void *matrices,
                int64_t rows, int64_t columns, void *factors, int32_t *pivots, int32_t *statuses);

/// Solves A X = B, where each B has `order` rows.
bool spcc_rt_triangular_solve(Context *context, spcc_element element, int64_t count,
                              const void *matrices, const void *rightSides, int64_t order,
                              int64_t columns, bool isLower, bool hasUnitDiagonal, void *solutions);

/// Transforms the middle dimension of `outer` by `length` by `inner` numbers.
bool spcc_rt_fft(Context *context, const std::complex<double> *input, int64_t outer, int64_t length,
                 int64_t inner, bool isInverse, std::complex<double> *output);

} // extern "C"
} // namespace spcc::rt
