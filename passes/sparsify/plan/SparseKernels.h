#pragma once

#include "passes/sparsify/kernel/Ops.h"

namespace spcc::plan {

/// Takes in what a kernel's operands stand for, and confines it to its support.
/// Its operands have been through this already.
void sparsify(kernel::ComputeOp kernel);

/// Leaves a conversion only between two sparse formats. Any other becomes a kernel.
void sparsify(kernel::ConvertOp convert);

/// A sparse tensor with the elements of any tensor.
mlir::Value asSparse(mlir::Operation *before, mlir::Value tensor);

} // namespace spcc::plan
