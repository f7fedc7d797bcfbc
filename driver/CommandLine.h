#pragma once

#include "driver/Options.h"

#include <variant>

namespace spcc::driver {

/// Gives an exit status instead if it has printed the help, the version or a mistake.
std::variant<Options, ExitStatus> parseCommandLine(int argc, char **argv);

} // namespace spcc::driver
