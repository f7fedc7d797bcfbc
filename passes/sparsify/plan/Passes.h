#pragma once

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Pass/Pass.h"

namespace spcc::plan {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "passes/sparsify/plan/Passes.h.inc"

} // namespace spcc::plan
