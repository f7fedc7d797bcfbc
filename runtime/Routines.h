// The functions that `kernel.routine` calls to move between a sparse tensor and
// its arrays. Arrays are in the order of `sparse_tensor.assemble`: level by
// level, positions before coordinates, one array for interleaved levels. `count`
// is an array's number of elements, and `bits` their width; indices are unsigned.
//
// With `batchLevels` leading dense levels, each array has an equal part for each
// batch, whose positions start from 0.
#pragma once

#include "runtime/Abi.h"

namespace spcc::rt {
extern "C" {

/// Copies one array of positions or coordinates for the next spcc_rt_pack.
bool spcc_rt_pack_array(Context *context, const void *array, int64_t count, int64_t bits);

/// Checks and assembles the arrays given since the last spcc_rt_pack. They may
/// be longer than needed, and their coordinates unsorted or repeated.
bool spcc_rt_pack(Context *context, int64_t batchLevels, const void *values, int64_t count,
                  const spcc_tensor_type *type, const int64_t *sizes, spcc_tensor **result);

/// Passed as `array` for the values, whose `bits` is ignored.
constexpr int64_t kValuesArray = -1;

/// Sets `result` to `initial`, both of `count` elements, and overwrites its
/// start with the tensor's array number `array`. `used` is that array's length,
/// or the longest among the batches.
bool spcc_rt_unpack(Context *context, spcc_tensor *tensor, int64_t batchLevels, int64_t array,
                    const void *initial, int64_t count, int64_t bits, void *result, int64_t *used);

/// The number of stored values.
bool spcc_rt_count_entries(Context *context, spcc_tensor *tensor, int64_t *count);

} // extern "C"
} // namespace spcc::rt
