#pragma once

#include "runtime/Abi.h"

namespace spcc::rt {

/// The fastest of a function's variants that this CPU can run. Null if there is none.
Body chooseVariant(const Function &function);

} // namespace spcc::rt
