// Copies of a tensor in other layouts. They are frozen, and last until the tensor
// changes or is freed. Any number of threads may look up and add at once.
#pragma once

#include "runtime/tensor/Tensor.h"

namespace spcc::rt {

using MakeCopy = TensorPtr (*)(const Tensor &source, const Type &format, Layout layout);

/// The copy of `source` with this format and layout, which `make` gives if there is none.
Tensor *cached(const Tensor &source, const Type &format, Layout layout, MakeCopy make);

/// The cached conversion of `source` to `format`.
Tensor *convertCached(const Tensor &source, const Type &format);

} // namespace spcc::rt
