#pragma once

#include "mlir/Pass/Pass.h"

namespace spcc::loops {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "passes/sparsify/loops/Passes.h.inc"

} // namespace spcc::loops
