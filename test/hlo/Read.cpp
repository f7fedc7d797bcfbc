// Reads each model in a file, where `// -----` separates them, and prints it as HLO. Diagnostics
// must be those that its `expected-error` comments announce.
#include "passes/Pipeline.h"
#include "passes/hlo/Parse.h"

#include "mlir/Pass/PassManager.h"
#include "mlir/Support/ToolUtilities.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace mlir;
namespace cl = llvm::cl;

int main(int argc, char **argv) {
  cl::opt<std::string> path(cl::Positional, cl::Required, cl::desc("<models>"));
  cl::opt<bool> rewrite("rewrite", cl::desc("Rewrite to plain HLO"));
  cl::list<std::string> sparse("sparse", cl::desc("As for spcc"));
  cl::ParseCommandLineOptions(argc, argv);

  auto read = [&](std::unique_ptr<llvm::MemoryBuffer> model, raw_ostream &out) {
    MLIRContext context(MLIRContext::Threading::DISABLED);
    context.printOpOnDiagnostic(false);
    llvm::SourceMgr sources;
    sources.AddNewSourceBuffer(std::move(model), SMLoc());
    SourceMgrDiagnosticVerifierHandler diagnostics(sources, &context);
    OwningOpRef<ModuleOp> module = spcc::hlo::parse(sources, &context);
    PassManager passes(&context);
    if (rewrite)
      spcc::stages().front().addPasses(passes, {.sparse = sparse});
    if (module && succeeded(passes.run(*module)))
      module->print(out);
    return diagnostics.verify();
  };
  auto file = llvm::MemoryBuffer::getFileOrSTDIN(path);
  if (!file) {
    llvm::errs() << path << ": " << file.getError().message() << '\n';
    return 1;
  }
  return failed(splitAndProcessBuffer(std::move(*file), read, llvm::outs())) ? 1 : 0;
}
