#pragma once

#include "mlir/IR/Operation.h"

namespace spcc::hlo {

/// Refuses an op that spcc leaves out or does not know, and says what to do instead.
mlir::LogicalResult checkKnown(mlir::OperationName name, mlir::Location location);

/// Replaces an op of the source text with its `hlo` op, unless it is one of MLIR's own that stays.
/// The new op has the right attributes and numbers of things, but is yet to be verified.
mlir::LogicalResult translate(mlir::Operation *source);

} // namespace spcc::hlo
