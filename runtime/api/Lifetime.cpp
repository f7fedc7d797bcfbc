// The C API's ways to change and free tensors, and to free all else.
#include "runtime/call/Workspace.h"
#include "runtime/support/ThreadPool.h"
#include "runtime/tensor/Cursor.h"
#include "spcc/spcc.h"

using namespace spcc::rt;

namespace {

/// The latest freed handles are kept, without their arrays, so that a use of one is refused.
std::array<std::atomic<Tensor *>, 64> freedHandles;
std::atomic<size_t> freedCount;

void releaseFreedHandles() {
  for (std::atomic<Tensor *> &handle : freedHandles)
    TensorPtr released(handle.exchange(nullptr));
}

[[gnu::destructor]] void releaseAtExit() {
  if (!hasUsedHostAllocator())
    releaseFreedHandles();
}

bool setValues(Tensor &tensor, const void *values) {
  int64_t bytes = tensor.spec.valueCount * tensor.valueBytes();
  if (!checkArray(values, bytes, info(tensor.type.element).alignment, "the array of values"))
    return false;
  if (tensor.isBorrowed(Tensor::kValues)) {
    tensor.borrowArray(Tensor::kValues, values);
    if (tensor.order == Order::Canonical && !isOverhangZero(tensor))
      tensor.order = Order::Unsorted;
  } else {
    // An iterator may be reading the old values.
    if (tensor.owner(Tensor::kValues)->isShared() && !tensor.copyArray(Tensor::kValues, nullptr))
      return false;
    if (bytes > 0)
      std::memmove(tensor.spec.values, values, bytes);
    zeroOverhang(tensor);
  }
  tensor.dropCache();
  return true;
}

} // namespace

spcc_status spcc_tensor_freeze(spcc_tensor *tensor) {
  if (!checkHandle(tensor))
    return toStatus(false);
  if (!tensor->isFrozen)
    tensor->isFrozen = true;
  return SPCC_OK;
}

spcc_status spcc_tensor_set_values(spcc_tensor *tensor, const void *values) {
  return toStatus(checkHandle(tensor) && setValues(*tensor, values));
}

void spcc_tensor_free(spcc_tensor *tensor) {
  if (!tensor || tensor->role == Role::Freed)
    return;
  tensor->~Tensor();
  new (tensor) Tensor(Type{}, nullptr);
  tensor->role = Role::Freed;
  TensorPtr oldest(freedHandles[freedCount++ % freedHandles.size()].exchange(tensor));
}

void spcc_shutdown() {
  stopPool();
  releaseWorkspaces();
  releaseFreedHandles();
}
