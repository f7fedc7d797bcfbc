#pragma once

#include "passes/sparsify/plan/Expression.h"

namespace spcc::plan {

/// Whether loops can follow a sparse tensor, or take in a producer, at this
/// reference: it is in a kernel, and in no loop that the kernel's body brought along.
bool isInPlainKernel(mlir::Operation *reference);

/// The map that computes a tensor, or null.
kernel::ComputeOp mapOf(mlir::Value tensor);

bool hasReduction(kernel::ComputeOp kernel);

/// Whether a kernel has a sparse operand or a band.
bool hasPatterns(kernel::ComputeOp kernel);

/// Whether an op of a map depends on all its variables.
bool spans(mlir::Operation *op, kernel::ComputeOp map);

/// Whether a map does no arithmetic on what it reads, as a transpose or a broadcast.
bool isView(kernel::ComputeOp map);

/// Whether inlining would turn a reshape's free change of view into divisions.
bool breaksReshape(kernel::ComputeOp map, mlir::Operation *reference);

/// Removes the selects that inlining leaves with nothing to decide.
void dropIdleSelects(kernel::ComputeOp kernel);

/// Replaces a `read` or a `stored` of a map's result with the map's own code.
void inlineAt(mlir::Operation *reference);

} // namespace spcc::plan
