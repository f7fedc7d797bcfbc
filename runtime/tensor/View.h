#pragma once

#include "runtime/tensor/Tensor.h"
#include "spcc/spcc.h"

namespace spcc::rt {

/// Passed as the count of an array that is as long as the others say.
constexpr int64_t kLongEnough = INT64_MAX;

/// A tensor that borrows arrays from outside. Fails unless they are safe to read
/// and stay inside the shape, and notes whether they are canonical.
TensorPtr view(const Type &type, const int64_t *sizes, const spcc_level_arrays *levels,
               const void *values, int64_t valueCount);

} // namespace spcc::rt
