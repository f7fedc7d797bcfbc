#pragma once

#include "llvm/Support/Error.h"

namespace spcc::driver {

/// The runtime needs no libraries on any target, so it reads only plain files. This gives a
/// path at which it can read `input`: `place`, if gzip, zip or UTF-16 had to be undone first.
llvm::Expected<std::string> unpack(const std::string &input, const std::string &place);

} // namespace spcc::driver
