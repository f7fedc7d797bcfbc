// Runs single passes, or with --stage-NAME whole stages, on IR that --emit has printed.
#include "passes/Pipeline.h"

#include "mlir/Pass/PassRegistry.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  spcc::registerDialects(registry);
  spcc::registerPasses();
  for (const spcc::Stage &stage : spcc::stages())
    mlir::PassPipelineRegistration<>(("stage-" + stage.name).str(), stage.result,
                                     [&](mlir::OpPassManager &passes) {
                                       stage.addPasses(passes, {.explanation = &llvm::errs()});
                                     });
  return mlir::asMainReturnCode(mlir::MlirOptMain(argc, argv, "spcc's passes", registry));
}
