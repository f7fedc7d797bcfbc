#pragma once

#include "codegen/Interface.h"

namespace llvm {
class LLVMContext;
class Module;
class TargetMachine;
} // namespace llvm

namespace spcc::codegen {

struct TranslateOptions {
  /// Adds a `main` in place of the entry points.
  bool isProgram = false;
  /// Adds tables that give the model's line for each instruction.
  bool hasLineTables = false;
};

/// Makes a whole LLVM module, with data and entry points, of a module in the LLVM dialect.
/// Reports what is wrong and returns null.
std::unique_ptr<llvm::Module> translate(mlir::ModuleOp source, const Interface &interface,
                                        const llvm::TargetMachine &machine,
                                        const TranslateOptions &options,
                                        llvm::LLVMContext &context);

} // namespace spcc::codegen
