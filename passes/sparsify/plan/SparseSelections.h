#pragma once

#include "passes/sparsify/plan/Expression.h"

namespace spcc::plan {

// A *selection* is a reduction, such as an argmax, whose combiner only compares
// its operands and picks among them. Of a run of skipped points, whose terms
// differ at most in their index, only the first and the last can win.

bool isSelection(kernel::ReduceOp reduce);

/// The values of a selection with one loop, from the points in `support` and the
/// ends of the gaps between them. Each background is the index or has no loop variable.
Values selectSparsely(kernel::Builder &builder, kernel::ReduceOp reduce, mlir::Value support,
                      mlir::ValueRange backgrounds);

} // namespace spcc::plan
