#pragma once

#include "llvm/Support/CodeGen.h"
#include "llvm/Support/MemoryBuffer.h"

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

namespace spcc::codegen {

void optimize(llvm::Module &module, llvm::TargetMachine &machine);

/// An object file, or assembly.
std::unique_ptr<llvm::MemoryBuffer> emit(llvm::Module &module, llvm::TargetMachine &machine,
                                         llvm::CodeGenFileType type);

} // namespace spcc::codegen
