#pragma once

#include "passes/sparsify/kernel/Ops.h"

namespace spcc::import {

/// An HLO tensor type with its encoding as a `#kernel.format`. Null after an error.
mlir::RankedTensorType withFormat(mlir::RankedTensorType type, mlir::Location location);

/// The type stored with every level compressed, which suits any shape.
mlir::RankedTensorType fullyCompressed(mlir::RankedTensorType type);

/// A matrix type stored as CSR.
mlir::RankedTensorType csr(mlir::RankedTensorType type);

} // namespace spcc::import
