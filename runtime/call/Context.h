#pragma once

#include "runtime/call/Workspace.h"

#include <span>

namespace spcc::rt {

class RunBuilder;

/// One of the C function's parameters.
struct Parameter {
  /// As the caller passed it.
  void *pointer;
  /// Set for a dense tensor of static shape, which is `bytes` of plain memory.
  bool isMemory;
  uint64_t bytes;
  /// The caller's tensor otherwise, which for a result may be null.
  Tensor *handle;

  // The rest is for results.
  /// Where the body writes one that overlaps an argument.
  Buffer *detour;
  /// What the handle will become.
  Tensor *value;
  /// Whether the handle's arrays may have been overwritten.
  bool isDonor;

  bool overlaps(const void *begin, uint64_t length) const {
    return isMemory ? overlap(pointer, bytes, begin, length)
                    : handle && handle->overlaps(begin, length);
  }
};

/// One call of a function. It owns all that the call makes.
struct Context {
  Context(const Function &function, Workspace &workspace, std::span<Parameter> parameters);
  Context(const Context &) = delete;
  ~Context() { releaseAll(); }

  std::span<Parameter> arguments() const { return parameters.first(function.argumentCount); }
  std::span<Parameter> results() const { return parameters.subspan(function.argumentCount); }

  /// Keeps a tensor until the call ends or, if it is counted, until its last release.
  Tensor *own(TensorPtr tensor, int64_t references = 1);
  TensorPtr disown(Tensor *tensor);
  void releaseAll();

  /// The handle of a result, if the call may overwrite its memory.
  const Tensor *donor(int64_t result);

  const Function &function;
  Workspace &workspace;
  std::span<Parameter> parameters;
  int64_t workers;
  Array arena;

  Tensor *tensors = nullptr;
  RunBuilder *builders = nullptr;
  uint64_t buildersBegun = 0;

  /// What spcc_rt_pack_array was given, as uint64_t: each array's length, then its items.
  Array packed;
  int64_t packedLength = 0;
};

} // namespace spcc::rt
