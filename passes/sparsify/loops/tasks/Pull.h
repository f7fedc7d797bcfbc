#pragma once

#include "passes/sparsify/kernel/Builder.h"

namespace spcc::loops {

/// Whether a scatter pushes each entry of a matrix, which may be frozen, to its column's cells.
/// Gives that matrix, or null.
mlir::Value pushedMatrix(kernel::ComputeOp scatter);

/// The map in which each column pulls its entries instead, from a converted copy:
///
///     scatter i, j { A[i, j] * x[i] at [j] }  ->  map j { sum_i A[i, j] * x[i] }
kernel::ComputeOp buildPull(kernel::Builder &builder, kernel::ComputeOp scatter);

} // namespace spcc::loops
