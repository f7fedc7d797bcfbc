// The command line of a model that is linked as a program.
#pragma once

#include "runtime/Abi.h"

#include <optional>
#include <vector>

namespace spcc::rt {

constexpr int kRefused = 1, kWrongCommandLine = 2;

struct Input {
  const char *path;
  /// What messages call it.
  const char *name;
};

struct Options {
  std::vector<Input> inputs;
  std::vector<const char *> outputs;
  /// The calls to time, after a first one.
  int64_t repeat = 0;
  bool freeze = false;
};

/// Gives an exit status if the program is to stop, having printed why.
std::optional<int> parseOptions(const Function &function, int argc, char **argv, Options &options);

} // namespace spcc::rt
