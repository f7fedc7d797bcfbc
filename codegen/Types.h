#pragma once

#include "passes/sparsify/kernel/Ops.h"

namespace spcc::codegen {

/// A signless integer counts as signed.
spcc_element elementOf(mlir::Type element);

/// A tensor type as the runtime describes it.
class RuntimeType {
public:
  explicit RuntimeType(mlir::RankedTensorType type);
  RuntimeType(const RuntimeType &) = delete;
  RuntimeType &operator=(const RuntimeType &) = delete;

  const spcc_tensor_type *get() const { return &description; }
  const spcc_tensor_type *operator->() const { return get(); }

private:
  llvm::SmallVector<int64_t> shape;
  llvm::SmallVector<spcc_level> levels;
  spcc_tensor_type description;
};

/// Row-major memory with a byte for each `i1`, without a copy where the attribute holds just that.
/// `storage` keeps any copy.
llvm::StringRef bytesOf(mlir::DenseElementsAttr elements, std::string &storage);

} // namespace spcc::codegen
