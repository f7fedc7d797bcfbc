#pragma once

#include "passes/sparsify/kernel/Builder.h"

namespace spcc::kernel {

/// Adds loads, stores and runtime calls. Arrays are flat and carry no
/// descriptor, so they are plain pointers.
class MemoryBuilder : public Builder {
public:
  using Builder::Builder;

  mlir::Type pointerType() { return mlir::LLVM::LLVMPointerType::get(getContext()); }
  /// What memory holds for a scalar or vector: bytes for `i1`, `i64` for `index`.
  mlir::Type memoryType(mlir::Type type);
  static int64_t byteSize(mlir::Type element);

  mlir::Value toInteger(mlir::Value index, unsigned width = 64);
  /// Of an unsigned integer, or a vector of them.
  mlir::Value toIndex(mlir::Value integer);
  mlir::Value toMemory(mlir::Value value);
  mlir::Value fromMemory(mlir::Value value, mlir::Type type);

  /// The address of `array[position]`, or a vector of addresses.
  mlir::Value at(mlir::Value array, mlir::Type element, mlir::Value position);
  mlir::Value field(mlir::Value pointer, size_t byteOffset);
  mlir::Value load(mlir::Type type, mlir::Value address);
  void store(mlir::Value value, mlir::Value address);
  mlir::Value load(mlir::Type element, mlir::Value array, mlir::Value position);
  void store(mlir::Value value, mlir::Value array, mlir::Value position);
  /// Zero unless the condition holds, and without a branch.
  mlir::Value loadIf(mlir::Value condition, mlir::Type element, mlir::Value array,
                     mlir::Value position);
  void fill(mlir::Value array, mlir::Value begin, mlir::Value end, mlir::Value value);
  void copy(mlir::Value target, mlir::Value source, mlir::Type element, mlir::Value count);

  /// Stack memory in the frame of the enclosing task or function.
  mlir::Value stack(mlir::Type type, int64_t count = 1);
  /// An array of 64-bit words: indices, pointers or doubles.
  mlir::Value words(mlir::ValueRange values);
  mlir::Value null();
  mlir::Value isNotNull(mlir::Value pointer);

  mlir::Value address(mlir::Attribute target) { return make<AddressOp>(target); }
  mlir::Value descriptor(mlir::Type tensorType) { return address(mlir::TypeAttr::get(tensorType)); }
  mlir::Value context() { return make<ContextOp>(); }
  /// `result` is null for a void function.
  mlir::Value call(const llvm::Twine &callee, mlir::Type result, mlir::ValueRange arguments);
  /// Calls a function that returns false on failure, which ends the model's call.
  void callOrExit(const llvm::Twine &callee, mlir::ValueRange arguments);
  /// Calls `newSparseTensor`, and gives the result to the call's context.
  mlir::Value newSparseTensor(mlir::Type type, int action, mlir::Value source);
  /// The same condition, marked as almost always false.
  mlir::Value unlikely(mlir::Value condition);
};

/// A mutable scalar or vector, which LLVM will keep in a register.
class Variable {
public:
  Variable(MemoryBuilder &builder, mlir::Value initial);

  mlir::Value get() const { return builder->load(type, slot); }
  void set(mlir::Value value) const { builder->store(value, slot); }

private:
  MemoryBuilder *builder;
  mlir::Type type;
  mlir::Value slot;
};

} // namespace spcc::kernel
