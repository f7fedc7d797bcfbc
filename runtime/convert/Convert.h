#pragma once

#include "runtime/tensor/Tensor.h"

namespace spcc::rt {

/// A canonical tensor with the element, sizes and cells of `source`, in the format
/// of `format`. Either may be dense. It borrows nothing, but may share the source's
/// positions and coordinates. The memory of `donor` may be reused.
TensorPtr convert(const Tensor &source, const Type &format, const Tensor *donor = nullptr);

/// Whether `tensor` can be read as `format` with no conversion.
inline bool isIn(const Tensor &tensor, const Type &format) {
  return tensor.order == Order::Canonical && haveSameFormat(tensor.type, format);
}

} // namespace spcc::rt
