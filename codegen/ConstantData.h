#pragma once

#include "passes/sparsify/kernel/Ops.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

namespace spcc::codegen {

/// Puts data into an LLVM module, laid out as the runtime's structs are. Functions that add data
/// return its address.
class ConstantData {
public:
  using Constant = llvm::Constant;

  explicit ConstantData(llvm::Module &module) : module(module) {}

  Constant *int32(int32_t value) const;
  Constant *int64(int64_t value) const;
  Constant *null() const;
  Constant *offset(Constant *address, int64_t bytes) const;
  /// A struct, or an array, to be part of another.
  Constant *fields(llvm::ArrayRef<Constant *> values) const;

  /// A struct or an array.
  Constant *record(llvm::ArrayRef<Constant *> values);
  Constant *string(llvm::StringRef text);
  Constant *sizes(llvm::ArrayRef<int64_t> values);
  /// Aligned for any vector.
  Constant *bytes(llvm::StringRef memory);
  /// An spcc_tensor_type.
  Constant *type(mlir::RankedTensorType type);
  /// A pointer that starts as null, and that the runtime writes.
  Constant *slot();

private:
  llvm::GlobalVariable *add(Constant *value, llvm::StringRef name);

  llvm::Module &module;
  llvm::DenseMap<mlir::Type, Constant *> types;
};

} // namespace spcc::codegen
