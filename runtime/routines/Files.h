// What `sparse_tensor.new` and `sparse_tensor.out` call. Generated code has no
// unsigned types, so `isUnsigned` says how a file's integers are meant.
#pragma once

#include "runtime/Abi.h"

namespace spcc::rt {
extern "C" {

/// The environment variable TENSOR0, TENSOR1, ..., as MLIR's `getTensorFilename`. Null if unset.
const char *spcc_rt_tensor_filename(int64_t number);

/// The file gives the sizes that the type does not.
bool spcc_rt_read_file(Context *context, const char *path, bool isUnsigned,
                       const spcc_tensor_type *type, const int64_t *sizes, spcc_tensor **result);

bool spcc_rt_write_file(Context *context, const char *path, bool isUnsigned, spcc_tensor *tensor);

} // extern "C"
} // namespace spcc::rt
