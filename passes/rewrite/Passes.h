#pragma once

#include "passes/hlo/Ops.h"

#include "mlir/Pass/Pass.h"

namespace spcc::rewrite {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "passes/rewrite/Passes.h.inc"

} // namespace spcc::rewrite
