#pragma once

#include "codegen/ConstantData.h"
#include "codegen/Interface.h"

namespace spcc::codegen {

/// Adds the rt::Function that describes `entry`, whose variants have these bodies.
llvm::Constant *addDescriptor(ConstantData &data, const EntryPoint &entry,
                              llvm::ArrayRef<llvm::Function *> bodies);

/// Adds the C function, which hands its parameters to spcc_rt_call.
mlir::LogicalResult addEntryPoint(llvm::Module &module, const EntryPoint &entry,
                                  llvm::Constant *descriptor);

/// Adds a `main` that hands its command line to spcc_rt_main.
void addMain(llvm::Module &module, llvm::Constant *descriptor);

} // namespace spcc::codegen
