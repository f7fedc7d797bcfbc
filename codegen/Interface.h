#pragma once

#include "passes/sparsify/kernel/Ops.h"

namespace spcc::codegen {

/// A public function of the model, as its users see it.
struct EntryPoint {
  mlir::StringAttr name;
  /// The C function.
  std::string symbol;
  mlir::FunctionType signature;
  /// Fastest first.
  llvm::SmallVector<mlir::LLVM::LLVMFuncOp> variants;

  /// Of the arguments, then the results.
  llvm::SmallVector<mlir::RankedTensorType> parameterTypes() const;
  /// Empty if the model does not give one.
  llvm::StringRef parameterName(size_t index) const;
  mlir::Location location() const { return variants.front()->getLoc(); }
};

/// What an object offers to the code that it is linked with.
struct Interface {
  /// What every symbol starts with.
  std::string name;
  std::vector<EntryPoint> entryPoints;

  /// `module` is in the LLVM dialect. Reports functions whose symbols would clash.
  static std::optional<Interface> of(mlir::ModuleOp module, llvm::StringRef name);
};

/// `text` with an underscore for each character that C does not allow in a name.
std::string toIdentifierPart(llvm::StringRef text, llvm::StringRef alsoAllowed = "");

} // namespace spcc::codegen
