// Windows that overlap so much that folding each alone would take quadratic time.
#pragma once

#include "passes/sparsify/import/Importer.h"

namespace spcc::import {

/// The results of a `reduce_window` that folds every prefix, or every suffix,
/// of one dimension, in one pass. Nothing for any other.
std::optional<Values> foldPrefixes(Importer &b, hlo::ReduceWindowOp op);

/// Whether `foldWindows` is much faster than folding each window.
bool overlapsMuch(hlo::ReduceWindowOp op);

/// Folds each run of `window` elements along one dimension, without an initial
/// value, in about three steps for each element.
Values foldWindows(Importer &b, mlir::Region &combiner, mlir::ValueRange inputs, int64_t dimension,
                   int64_t window);

} // namespace spcc::import
