#pragma once

#include "passes/Storage.h"

#include "mlir/Pass/Pass.h"

namespace spcc::explain {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "passes/sparsify/explain/Passes.h.inc"

/// Writes to `out` rather than to standard output.
std::unique_ptr<mlir::Pass> createExplainPlan(llvm::raw_ostream &out, Storage storage);

} // namespace spcc::explain
