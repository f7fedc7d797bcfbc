#include "codegen/Process.h"
#include "driver/Build.h"
#include "driver/CommandLine.h"
#include "driver/Run.h"

#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/thread.h"

using namespace spcc::driver;

namespace {

/// Passes, MLIR's and LLVM's among them, recurse along chains of ops. Only what is touched
/// takes memory.
constexpr unsigned kStackBytes = 512U << 20;

} // namespace

int main(int argc, char **argv) { // NOLINT(bugprone-exception-escape): only on our own bugs
  llvm::InitLLVM crashReports(argc, argv);
  llvm::setBugReportMsg("This is a bug in spcc. Please report it, with the model if you can.\n");

  std::variant parsed = parseCommandLine(argc, argv);
  if (const ExitStatus *status = std::get_if<ExitStatus>(&parsed))
    return *status;
  const Options &options = std::get<Options>(parsed);
  if (options.isVerbose)
    spcc::codegen::showCommands();

  int status = kSuccess;
  llvm::thread(std::optional(kStackBytes), [&] {
    status = options.isRun ? run(options) : build(options);
  }).join();
  return status;
}
