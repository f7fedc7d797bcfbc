#include "driver/Run.h"

#include "codegen/Link.h"
#include "driver/Compilation.h"
#include "driver/Diagnostics.h"
#include "driver/Unpack.h"

#include <csignal>

using namespace llvm;

namespace spcc::driver {
namespace {

using codegen::Linker;
using codegen::Scratch;
using Command = std::vector<std::string>;

/// Gives the command that starts the program.
Expected<Command> link(const codegen::Target &target, StringRef object, const Scratch &scratch) {
  Expected<Linker> linker = Linker::find(target);
  if (!linker)
    return linker.takeError();
  // qemu starts a static program sooner, and needs no libraries for it.
  auto product = target.isHost() ? Linker::Product::Program : Linker::Product::StaticProgram;
  Expected<std::string> program = linker->link(object, product, scratch);
  if (!program)
    return program.takeError();
  if (target.isHost())
    return Command{*program};
  return Command{"qemu-" + target.architecture().str(), *program};
}

Error addArguments(Command &command, const Options &options, const Scratch &scratch) {
  for (auto [index, input] : enumerate(options.inputs)) {
    Expected<std::string> path = unpack(input, scratch.path("input" + std::to_string(index)));
    if (!path)
      return createStringError(input + ": " + toString(path.takeError()));
    append_values(command, "--input", *path, "--label", input);
  }
  for (const std::string &output : options.outputs)
    append_values(command, "--output", output);
  if (options.repeat)
    append_values(command, "--repeat", std::to_string(*options.repeat));
  if (options.freeze)
    command.emplace_back("--freeze");
  return Error::success();
}

Expected<int> execute(Command command, const Options &options, const Scratch &scratch) {
  if (Error error = addArguments(command, options, scratch))
    return error;
  outs().flush();
  Expected<int> status = codegen::execute(command);
  if (status && *status > 128 && !is_contained({SIGINT, SIGPIPE}, *status - 128))
    refuse(
        createStringError("the model was stopped by a signal: " + Twine(strsignal(*status - 128))));
  return status;
}

} // namespace

int run(const Options &options) {
  // Ended before the model runs, so that it has the memory and --time-passes does not count it.
  std::optional<Compilation> compilation(std::in_place, options);
  if (failed(compilation->lower()))
    return kRefused;
  Compilation::Bytes object = compilation->generateCode(/*isProgram=*/true);
  if (!object)
    return kRefused;

  Expected<Scratch> scratch = Scratch::create();
  if (!scratch)
    return refuse(scratch.takeError());
  mlir::TimingScope scope = compilation->time("link");
  Expected<Command> command = link(compilation->target(), object->getBuffer(), *scratch);
  scope.stop();
  if (!command)
    return refuse(command.takeError());
  object.reset();
  compilation.reset();

  Expected<int> status = execute(std::move(*command), options, *scratch);
  return status ? *status : refuse(status.takeError());
}

} // namespace spcc::driver
