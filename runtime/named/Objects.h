// What the named entry points share.
#pragma once

#include "runtime/convert/Entries.h"
#include "spcc/sparse_tensor.h"

namespace spcc::rt {

/// The entries of a COO list, or those that a tensor is being given.
inline EntryList &pendingEntries(Tensor &tensor) { return *tensor.attachment.data<EntryList>(); }

/// A tensor of `format` from the pending entries of `source`, unless one was lost.
TensorPtr buildPending(Tensor &source, const Type &format);

/// Fails unless a function for `element` may be used on the tensor.
bool checkValueType(const Tensor &tensor, spcc_element element);

/// Fails unless the pointer is a tensor, finished or not.
bool checkTensorOrInserting(const Tensor *tensor);

} // namespace spcc::rt
