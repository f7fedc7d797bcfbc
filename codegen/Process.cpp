#include "codegen/Process.h"

#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <csignal>
#include <sys/wait.h>

using namespace llvm;

namespace spcc::codegen {
namespace {

constexpr std::array kStopSignals{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
std::atomic<pid_t> runningChild;

int waitForwardingSignals(pid_t child) {
  runningChild = child;
  struct sigaction forward{};
  forward.sa_handler = [](int signal) { kill(runningChild, signal); };
  std::array<struct sigaction, kStopSignals.size()> previous{};
  for (auto [signal, saved] : zip(kStopSignals, previous))
    sigaction(signal, &forward, &saved);
  int status = 0;
  sys::RetryAfterSignal(-1, waitpid, child, &status, 0);
  for (auto [signal, saved] : zip(kStopSignals, previous))
    sigaction(signal, &saved, nullptr);
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

} // namespace

Expected<Scratch> Scratch::create() {
  SmallString<128> folder;
  if (std::error_code error = sys::fs::createUniqueDirectory("spcc", folder))
    return createStringError("cannot make a temporary folder: " + error.message() +
                             "; set TMPDIR to a folder that you can write");
  Scratch scratch(folder.str().str());
  if (std::error_code error = sys::fs::setPermissions(folder, sys::fs::owner_all))
    return createFileError(folder, error);
  return scratch;
}

Scratch::~Scratch() {
  if (!folder.empty())
    std::ignore = sys::fs::remove_directories(folder);
}

Error writeFile(StringRef path, StringRef contents) {
  std::error_code error;
  raw_fd_ostream stream(path, error);
  if (error)
    return errorCodeToError(error);
  (stream << contents).flush();
  error = stream.error();
  stream.clear_error(); // or the stream would end the process
  return errorCodeToError(error);
}

Expected<int> execute(ArrayRef<std::string> command) {
  spdlog::debug("running {}", join(command, " "));
  ErrorOr<std::string> program = sys::findProgramByName(command.front());
  if (!program)
    return createStringError("cannot find " + command.front() + " on the PATH");
  std::string problem;
  bool hasFailed = false;
  sys::ProcessInfo child = sys::ExecuteNoWait(*program, to_vector_of<StringRef>(command),
                                              std::nullopt, {}, 0, &problem, &hasFailed);
  if (hasFailed)
    return createStringError("cannot start " + *program + ": " + problem);
  return waitForwardingSignals(child.Pid);
}

void showCommands() {
  spdlog::set_default_logger(spdlog::stderr_logger_mt("spcc"));
  spdlog::set_pattern("%n: %v");
  spdlog::set_level(spdlog::level::debug);
}

} // namespace spcc::codegen
