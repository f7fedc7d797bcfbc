#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace spcc::import {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "passes/sparsify/import/Passes.h.inc"

} // namespace spcc::import
