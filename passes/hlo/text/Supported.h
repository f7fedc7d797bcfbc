#pragma once

#include "mlir/IR/BuiltinOps.h"

namespace spcc::hlo {

/// Refuses the ops, types and structure that spcc leaves out, in a module as MLIR parsed it.
mlir::LogicalResult checkSupported(mlir::ModuleOp module);

} // namespace spcc::hlo
