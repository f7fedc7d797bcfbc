#pragma once

#include "passes/Storage.h"

#include "mlir/IR/DialectRegistry.h"
#include "mlir/Pass/PassManager.h"

#include <string>
#include <vector>

namespace spcc {

struct PipelineOptions {
  /// As the user wrote them: "0=csr", "result1=coo".
  std::vector<std::string> sparse = {};
  Storage storage = Storage::Buffers;
  /// Where the plan is described, if anywhere.
  llvm::raw_ostream *explanation = nullptr;
  std::string triple = "x86_64-linux-gnu";
  /// An LLVM CPU name or "native". Empty for the target's usual variants.
  std::string cpu = {};
};

struct Stage {
  /// What --emit calls it.
  llvm::StringRef name;
  /// What the IR is like afterwards.
  llvm::StringRef result;
  void (*addPasses)(mlir::OpPassManager &, const PipelineOptions &);
};

/// The way from parsed HLO to the LLVM dialect, in order.
llvm::ArrayRef<Stage> stages();

/// Every dialect that an input or a stage uses.
void registerDialects(mlir::DialectRegistry &registry);

/// Makes each pass known by its flag.
void registerPasses();

} // namespace spcc
