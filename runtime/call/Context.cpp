#include "runtime/call/Context.h"

#include "runtime/call/RunBuilder.h"
#include "runtime/convert/Cache.h"
#include "runtime/convert/Convert.h"
#include "runtime/support/Parallel.h"

#include <cstdio>
#include <cstdlib>

namespace spcc::rt {
namespace {

const Tensor *lenderOf(const Tensor &tensor) { return tensor.isFrozen ? &tensor : tensor.lender; }

TensorPtr copyPatternOf(const Tensor &source, const Type &, Layout) {
  TensorPtr copy = share(source);
  return copy && copy->copyPattern(nullptr) ? std::move(copy) : nullptr;
}

bool ownPattern(Context &context, Tensor &tensor, int64_t result) {
  const Tensor *lender = std::exchange(tensor.lender, nullptr);
  if (!tensor.borrowsPattern())
    return true;
  if (!lender)
    return tensor.copyPattern(context.donor(result));
  const Tensor *copy = cached(*lender, lender->type, {Layout::OwnedPattern}, copyPatternOf);
  if (copy)
    tensor.sharePattern(*copy);
  return copy;
}

int formatValue(char *text, size_t room, char kind, const void *value) {
  if (kind == 'f') {
    // As many digits as tell it from its neighbours.
    double number = *static_cast<const double *>(value);
    return std::snprintf(text, room, "%.*g", static_cast<float>(number) == number ? 9 : 17, number);
  }
  if (kind == 'u')
    return std::snprintf(text, room, "%lu", *static_cast<const uint64_t *>(value));
  return std::snprintf(text, room, "%ld", *static_cast<const int64_t *>(value));
}

} // namespace

Context::Context(const Function &function, Workspace &workspace, std::span<Parameter> parameters)
    : function(function), workspace(workspace), parameters(parameters), workers(threadCount()) {}

Tensor *Context::own(TensorPtr tensor, int64_t references) {
  if (!tensor)
    return nullptr;
  tensor->references = references;
  tensor->previous = nullptr;
  tensor->next = tensors;
  if (tensors)
    tensors->previous = tensor.get();
  return tensors = tensor.release();
}

TensorPtr Context::disown(Tensor *tensor) {
  (tensor->previous ? tensor->previous->next : tensors) = tensor->next;
  if (tensor->next)
    tensor->next->previous = tensor->previous;
  tensor->references = 0;
  tensor->isResult = false;
  return TensorPtr(tensor);
}

void Context::releaseAll() {
  while (builders)
    builders->destroy();
  while (tensors)
    disown(tensors);
}

const Tensor *Context::donor(int64_t result) {
  if (result == kNoResult)
    return nullptr;
  Parameter &parameter = results()[result];
  Tensor *handle = parameter.handle;
  if (!handle || parameter.isDonor)
    return handle;
  // Cached copies would go stale, and the caller may be passing pointers into them.
  if (handle->isFrozen || handle->cache.load(std::memory_order_relaxed))
    return nullptr;
  if (Buffer *values = handle->owner(Tensor::kValues); !values || values->isShared())
    return nullptr;
  // Another parameter may be this handle, or point into its arrays.
  for (int index = 0; index < handle->arrayCount(); ++index)
    if (Buffer *buffer = handle->owner(index); buffer && !buffer->isShared())
      for (const Parameter &other : parameters)
        if (&other != &parameter &&
            (other.handle == handle || other.overlaps(buffer->data(), buffer->capacity)))
          return nullptr;
  parameter.isDonor = true;
  return handle;
}

void *spcc_rt_arena(Context *context, int64_t bytes) {
  context->arena = Array::allocate(bytes, 1);
  return context->arena.data();
}

void spcc_rt_fail(Context *, const char *message, const char *kinds, const void *values) {
  decltype(Error::message) text{};
  constexpr size_t kLongestValue = 32;
  size_t valueCount = kinds ? std::strlen(kinds) : 0;
  for (size_t length = 0; *message && length + kLongestValue < text.size();) {
    char *end = nullptr;
    size_t k = *message == '{' ? std::strtoul(message + 1, &end, 10) : valueCount;
    if (k < valueCount && end > message + 1 && *end == '}') {
      length += formatValue(&text[length], kLongestValue, kinds[k], advance(values, 8 * k));
      message = end + 1;
    } else {
      text[length++] = *message++;
    }
  }
  fail(SPCC_CHECK_FAILED, "%s", text.data());
}

void spcc_rt_retain(Context *, spcc_tensor *tensor) {
  if (tensor && tensor->references > 0)
    ++tensor->references;
}

void spcc_rt_release(Context *context, spcc_tensor *tensor) {
  if (tensor && tensor->references > 0 && --tensor->references == 0)
    context->disown(tensor);
}

spcc_tensor *spcc_rt_new_dense(Context *context, const spcc_tensor_type *type, const int64_t *sizes,
                               int64_t result) {
  return context->own(makeDense(*type, sizes, context->donor(result)));
}

spcc_tensor *spcc_rt_new_like(Context *context, const spcc_tensor_type *type, const int64_t *sizes,
                              spcc_tensor *pattern, int64_t result) {
  Tensor *tensor = context->own(Tensor::make(*type, sizes));
  if (!tensor)
    return nullptr;
  tensor->sharePattern(*pattern);
  tensor->lender = lenderOf(*pattern);
  return tensor->allocateArray(Tensor::kValues, context->donor(result)) ? tensor : nullptr;
}

spcc_tensor *spcc_rt_writable(Context *context, const spcc_tensor_type *type, const int64_t *sizes,
                              spcc_tensor *owner, const void *values) {
  if (owner && owner->references == 1 && !isSparse(owner->type) && owner->spec.values == values) {
    owner->type.element = type->element;
    owner->reshape(sizes, type->rank);
    return countCells(*owner) ? owner : nullptr;
  }
  Tensor *copy = spcc_rt_new_dense(context, type, sizes, kNoResult);
  if (copy)
    copyBytes(copy->spec.values, values, copy->spec.valueCount * copy->valueBytes());
  spcc_rt_release(context, owner);
  return copy;
}

spcc_tensor *spcc_rt_convert(Context *context, const spcc_tensor_type *type, spcc_tensor *source,
                             int64_t result) {
  if (isIn(*source, *type)) {
    spcc_rt_retain(context, source);
    return source;
  }
  if (source->isFrozen)
    return convertCached(*source, *type);
  return context->own(convert(*source, *type, context->donor(result)));
}

bool spcc_rt_is_frozen(const spcc_tensor *tensor) { return tensor->isFrozen; }

spcc_tensor *spcc_rt_adopt(Context *context, void *tensor) {
  return context->own(TensorPtr(static_cast<Tensor *>(tensor)));
}

bool spcc_rt_set_result(Context *context, int64_t result, spcc_tensor *tensor) {
  Tensor *value = tensor;
  if (tensor->references > 0 && !tensor->isResult) {
    spcc_rt_retain(context, tensor);
  } else {
    value = context->own(share(*tensor));
    if (!value || !value->copyArray(Tensor::kValues, context->donor(result)))
      return false;
    value->lender = lenderOf(*tensor);
  }
  value->isResult = true;
  context->results()[result].value = value;
  return ownPattern(*context, *value, result);
}

int64_t spcc_rt_workers(Context *context) { return context->workers; }

bool spcc_rt_parallel(Context *context, Task task, void *captures, int64_t chunks) {
  return runChunks(task, captures, chunks, context->workers);
}

} // namespace spcc::rt
