#pragma once

#include "codegen/Interface.h"
#include "codegen/Target.h"
#include "driver/Options.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Support/Timing.h"
#include "llvm/Support/SourceMgr.h"

namespace spcc::driver {

/// One model on its way through the compiler. A step that fails has printed why.
class Compilation {
public:
  using Bytes = std::unique_ptr<llvm::MemoryBuffer>;

  explicit Compilation(const Options &options);

  /// Reads the model, and runs the stages up to the named one, or else all of them.
  mlir::LogicalResult lower(llvm::StringRef lastStage = "");
  /// The IR as it now is.
  Bytes printModule();

  // These follow all the stages, and return null on failure.
  Bytes renderHeader();
  /// An object, or the LLVM IR or assembly that --emit asks for.
  Bytes generateCode(bool isProgram);

  const codegen::Target &target() const;
  /// Counts the time until the scope ends, for --time-passes.
  mlir::TimingScope time(llvm::StringRef step) { return total.nest(step); }

private:
  mlir::LogicalResult parse();
  mlir::LogicalResult run(const Stage &stage);

  const Options &options;
  mlir::DefaultTimingManager timing;
  mlir::TimingScope total;
  llvm::SourceMgr sources;
  mlir::MLIRContext context{mlir::MLIRContext::Threading::DISABLED};
  mlir::OwningOpRef<mlir::ModuleOp> module;
};

} // namespace spcc::driver
