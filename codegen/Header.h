#pragma once

#include "codegen/Interface.h"

namespace spcc::codegen {

/// The C header that declares and describes each entry point.
std::string renderHeader(const Interface &interface);

} // namespace spcc::codegen
