#pragma once

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Pass/Pass.h"

namespace spcc::buffers {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "passes/buffers/Passes.h.inc"

} // namespace spcc::buffers
