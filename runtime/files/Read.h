#pragma once

#include "runtime/files/Source.h"
#include "runtime/tensor/Tensor.h"

namespace spcc::rt {

/// Reads `path` in the format that its first bytes show. Messages call it `name`.
TensorPtr readTensor(const char *path, const char *name, const Type &type,
                     Progress *progress = nullptr);

} // namespace spcc::rt
