// Any text must be refused with an error, or become kernels that verify.
#include "passes/Pipeline.h"
#include "passes/hlo/Decode.h"
#include "passes/hlo/Parse.h"

#include "mlir/Pass/PassManager.h"

#include <cstdlib>

using namespace mlir;

/// MLIR's library is not instrumented, so it reuses arenas without lifting the poison that its
/// headers put on them here.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" const char *__asan_default_options() { return "allow_user_poisoning=0"; }

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  DialectRegistry registry;
  spcc::registerDialects(registry);
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  context.printOpOnDiagnostic(false);
  std::string errors;
  context.getDiagEngine().registerHandler([&](Diagnostic &found) { errors += found.str(); });

  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(spcc::hlo::decode(llvm::MemoryBuffer::getMemBufferCopy(
                                 {reinterpret_cast<const char *>(data), size})),
                             SMLoc());
  OwningOpRef<ModuleOp> module = spcc::hlo::parse(sources, &context);
  PassManager passes(&context);
  for (const spcc::Stage &stage : spcc::stages().take_front(2))
    stage.addPasses(passes, {});
  bool isAccepted = module && succeeded(passes.run(*module));
  // A kernel that does not verify is a mistake that the front end let through.
  if (isAccepted != errors.empty() || (module && errors.find("' op ") != std::string::npos)) {
    llvm::errs() << errors << '\n';
    std::abort();
  }
  return 0;
}
