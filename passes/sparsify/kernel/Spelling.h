#pragma once

#include "passes/sparsify/kernel/Ops.h"

namespace spcc::kernel {

/// "CSR" and the like, or else the list of levels.
std::string describeLevels(FormatAttr format);

} // namespace spcc::kernel
