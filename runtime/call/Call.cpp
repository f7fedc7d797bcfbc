// An entry point: checks the parameters, runs the body, and hands over the results.
#include "runtime/call/Context.h"
#include "runtime/call/Cpu.h"
#include "runtime/convert/Cache.h"
#include "runtime/convert/Convert.h"
#include "runtime/support/Parallel.h"

namespace spcc::rt {
namespace {

Parameter classify(const Type &type, void *pointer) {
  bool isMemory = !isSparse(type);
  uint64_t bytes = info(type.element).bytes;
  for (int i = 0; isMemory && i < type.rank; ++i) {
    isMemory = type.shape[i] != SPCC_DYNAMIC;
    bytes *= type.shape[i];
  }
  return {pointer, isMemory, bytes, nullptr, nullptr, nullptr, false};
}

bool checkMemory(const Type &type, const Parameter &parameter) {
  return checkArray(parameter.pointer, parameter.bytes, info(type.element).alignment, "the array");
}

bool bindArgument(Context &context, const Type &type, Parameter &argument, void *&slot) {
  slot = argument.pointer;
  if (argument.isMemory)
    return checkMemory(type, argument);
  Tensor *handle = argument.handle = static_cast<Tensor *>(argument.pointer);
  if (!checkHandle(handle) || !checkMatches(type, handle->type))
    return false;
  if (!isIn(*handle, type))
    slot = handle->isFrozen ? convertCached(*handle, type) : context.own(convert(*handle, type), 0);
  return slot;
}

bool checkApart(const Parameter &result, std::span<const Parameter> earlier) {
  for (const Parameter &other : earlier) {
    bool collides = result.isMemory ? other.isMemory && other.overlaps(result.pointer, result.bytes)
                                    : other.pointer == result.pointer ||
                                          (result.handle && other.handle == result.handle);
    if (collides)
      return fail(SPCC_INVALID_ARGUMENT, "it overlaps result %td", &other - earlier.data());
  }
  return true;
}

bool bindResult(Context &context, const Type &type, Parameter &result, void *&slot) {
  slot = result.pointer;
  if (result.isMemory) {
    if (!checkMemory(type, result))
      return false;
    if (std::ranges::any_of(context.arguments(), [&](const Parameter &argument) {
          return argument.overlaps(result.pointer, result.bytes);
        })) {
      Array detour = Array::allocate(result.bytes, 1);
      slot = detour.data();
      result.detour = detour.detach();
      if (!slot)
        return false;
    }
  } else {
    if (!checkArray(slot, sizeof(Tensor *), alignof(Tensor *), "the place for the handle"))
      return false;
    result.handle = *static_cast<Tensor **>(slot);
    if (result.handle && !checkHandle(result.handle))
      return false;
  }
  return checkApart(result, {context.results().data(), &result});
}

bool bind(Context &context, void **slots) {
  const Function &function = context.function;
  for (int i = 0; i < function.argumentCount; ++i)
    if (!bindArgument(context, *function.types[i], context.parameters[i], slots[i]))
      return failWithin("%s: argument %d: ", function.name, i);
  for (size_t i = function.argumentCount; i < context.parameters.size(); ++i)
    if (!bindResult(context, *function.types[i], context.parameters[i], slots[i]))
      return failWithin("%s: result %zu: ", function.name, i - function.argumentCount);
  return true;
}

/// A new handle takes buffers out of the pool that the next call may need for its
/// temporaries. Their replacements cost address space only, until they are used.
void restock(Tensor &handle) {
  auto restockLike = [](const Buffer *buffer) {
    Array spare;
    PoolScope unpooled(nullptr);
    if (buffer && !buffer->isShared())
      spare = Array::allocate(buffer->capacity, 1);
    return spare;
  };
  restockLike(Buffer::holding(&handle));
  for (int index = 0; index < handle.arrayCount(); ++index)
    restockLike(handle.owner(index));
}

void commit(Context &context) {
  // Memory goes first, as it may be inside a handle that is about to change.
  for (Parameter &result : context.results())
    if (Array detour{std::exchange(result.detour, nullptr)})
      copyBytes(result.pointer, detour.data(), result.bytes);
  const Type *const *types = context.function.types + context.function.argumentCount;
  for (Parameter &result : context.results()) {
    spcc_element element = (*types++)->element;
    if (result.isMemory)
      continue;
    result.value->type.element = element;
    if (result.handle) {
      result.handle->moveFrom(*result.value);
    } else {
      restock(*result.value);
      *static_cast<Tensor **>(result.pointer) = context.disown(result.value).release();
    }
  }
}

void rollBack(Context &context) {
  context.releaseAll();
  for (Parameter &result : context.results()) {
    Array detour(result.detour);
    if (result.isDonor)
      result.handle->clear();
  }
}

Body bodyOf(const Function &function) {
  std::atomic_ref<Body> chosen(*function.chosen);
  Body body = chosen.load(std::memory_order_relaxed);
  if (!body) {
    body = chooseVariant(function);
    chosen.store(body, std::memory_order_relaxed);
  }
  return body;
}

bool call(const Function &function, void *const *pointers) {
  Body body = bodyOf(function);
  if (!body)
    return failWithin("%s: ", function.name);
  WorkspaceLease workspace;
  if (!workspace.get())
    return false;
  PoolScope pooled(&workspace.get()->pool);

  size_t count = function.argumentCount + function.resultCount;
  Array memory = Array::allocate(count, sizeof(Parameter) + sizeof(void *));
  if (!memory)
    return false;
  auto *parameters = memory.data<Parameter>();
  auto **slots = reinterpret_cast<void **>(parameters + count);
  for (size_t i = 0; i < count; ++i)
    parameters[i] = classify(*function.types[i], pointers[i]);

  Context context(function, *workspace.get(), {parameters, count});
  if (!bind(context, slots) || !body(&context, slots)) {
    rollBack(context);
    return false;
  }
  commit(context);
  return true;
}

} // namespace

spcc_status spcc_rt_call(const Function *function, void *const *parameters) {
  return toStatus(call(*function, parameters));
}

} // namespace spcc::rt
