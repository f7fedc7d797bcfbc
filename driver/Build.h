#pragma once

#include "driver/Options.h"

namespace spcc::driver {

enum class OutputKind { None, Object, Archive, SharedLibrary, Program };

/// What the name given to -o asks for.
OutputKind kindOfOutput(llvm::StringRef path);

/// Writes all the files that the options ask for, or none.
ExitStatus build(const Options &options);

} // namespace spcc::driver
