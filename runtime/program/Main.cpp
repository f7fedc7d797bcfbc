// The main of `spcc run` and of a model that is linked as a program: files in, one call, files out.
#include "runtime/files/OutputFile.h"
#include "runtime/files/Read.h"
#include "runtime/program/Options.h"
#include "runtime/program/Report.h"
#include "spcc/spcc.h"

#include <algorithm>
#include <csignal>

namespace spcc::rt {
namespace {

/// Whether the C function takes the tensor as a pointer to its values, not as a handle.
bool isPlainMemory(const Type &type) {
  return !isSparse(type) && std::ranges::count(std::span(type.shape, type.rank), SPCC_DYNAMIC) == 0;
}

/// While it lives, a signal that ends the program first removes the unfinished files.
class DiscardOnSignal {
public:
  explicit DiscardOnSignal(std::span<OutputFile> outputs) {
    files = outputs;
    for (size_t i = 0; i < kSignals.size(); ++i)
      if ((previous[i] = std::signal(kSignals[i], discardAndStop)) == SIG_IGN)
        std::signal(kSignals[i], SIG_IGN);
  }
  DiscardOnSignal(const DiscardOnSignal &) = delete;
  ~DiscardOnSignal() {
    for (size_t i = 0; i < kSignals.size(); ++i)
      std::signal(kSignals[i], previous[i]);
  }

private:
  static void discardAndStop(int signal) {
    for (OutputFile &file : files)
      file.discard();
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }

  static constexpr std::array kSignals = {SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
  static inline std::span<OutputFile> files;
  std::array<void (*)(int), kSignals.size()> previous{};
};

class Program {
public:
  Program(const Function &function, const Options &options)
      : function(function), options(options), results(function.resultCount),
        outputs(options.outputs.size()) {}
  Program(const Program &) = delete;
  ~Program() { std::ranges::for_each(results, spcc_tensor_free); }

  bool run() {
    return checkCounts() && prepareOutputs() && readArguments() && allocateResults() && call() &&
           deliverResults();
  }

private:
  const Type &resultType(size_t i) const { return *function.types[function.argumentCount + i]; }

  bool checkCounts() const {
    if (std::ssize(options.inputs) != function.argumentCount)
      return fail(SPCC_INVALID_ARGUMENT,
                  "the model needs an --input for each argument: it has %d, but got %zu",
                  function.argumentCount, options.inputs.size());
    if (!outputs.empty() && outputs.size() != results.size())
      return fail(SPCC_INVALID_ARGUMENT,
                  "the model needs an --output for each result, or none: it has %zu, but got %zu",
                  results.size(), outputs.size());
    return true;
  }

  /// Comes first, so that a wrong name does not waste a long run.
  bool prepareOutputs() {
    for (size_t i = 0; i < outputs.size(); ++i)
      if (!outputs[i].prepare(options.outputs[i], resultType(i)))
        return false;
    return true;
  }

  bool readArguments() {
    for (size_t i = 0; i < options.inputs.size(); ++i) {
      auto [path, name] = options.inputs[i];
      const Type &type = *function.types[i];
      ProgressLine progress(name);
      Tensor *tensor = arguments.emplace_back(readTensor(path, name, type, &progress)).get();
      if (!tensor)
        return fail(lastError().status, "%s (argument %zu)", spcc_last_error(), i);
      if (options.freeze && spcc_tensor_freeze(tensor) != SPCC_OK)
        return false;
      parameters.push_back(isPlainMemory(type) ? tensor->spec.values : tensor);
    }
    return true;
  }

  bool allocateResults() {
    for (size_t i = 0; i < results.size(); ++i) {
      const Type &type = resultType(i);
      if (!isPlainMemory(type)) {
        parameters.push_back(static_cast<void *>(&results[i]));
        continue;
      }
      results[i] = makeDense(type, type.shape).release();
      if (!results[i])
        return failWithin("result %zu: ", i);
      parameters.push_back(results[i]->spec.values);
    }
    return true;
  }

  bool call() {
    std::vector<Clock::duration> times;
    for (int64_t i = 0; i <= options.repeat; ++i) {
      Clock::time_point start = Clock::now();
      if (spcc_rt_call(&function, parameters.data()) != SPCC_OK)
        return false;
      times.push_back(Clock::now() - start);
    }
    if (options.repeat != 0)
      printTimes(times.front(), {times.begin() + 1, times.end()});
    return true;
  }

  /// No file takes its place until all are written.
  bool deliverResults() {
    DiscardOnSignal guard(outputs);
    for (size_t i = 0; i < results.size(); ++i) {
      if (outputs.empty())
        printSummary(i, *results[i]);
      else if (!outputs[i].write(*results[i]))
        return false;
    }
    if (std::fflush(stdout) != 0)
      return failFromErrno("write to standard output");
    return std::ranges::all_of(outputs, &OutputFile::commit);
  }

  const Function &function;
  const Options &options;
  std::vector<TensorPtr> arguments;
  /// Plain pointers, because the call sets those that are handles.
  std::vector<Tensor *> results;
  std::vector<void *> parameters;
  std::vector<OutputFile> outputs;
};

} // namespace

int spcc_rt_main(const Function *function, int argc, char **argv) {
  Options options;
  if (std::optional<int> status = parseOptions(*function, argc, argv, options))
    return *status;
  if (Program(*function, options).run())
    return 0;
  std::fprintf(stderr, "error: %s\n", spcc_last_error());
  return kRefused;
}

} // namespace spcc::rt
