#pragma once

#include "passes/sparsify/kernel/Ops.h"

namespace spcc::kernel {

/// "CSR" and the like, or else the list of levels.
std::string describeLevels(FormatAttr format);
/// As in "3 x ? x 5".
std::string describeSizes(llvm::ArrayRef<int64_t> shape);

} // namespace spcc::kernel
