#pragma once

#include "driver/Options.h"

namespace spcc::driver {

/// Builds the model as a program in a temporary folder, runs it, and gives its exit status.
int run(const Options &options);

} // namespace spcc::driver
