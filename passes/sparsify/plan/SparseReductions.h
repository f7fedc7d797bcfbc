#pragma once

#include "passes/sparsify/plan/Background.h"

namespace spcc::plan {

/// Makes a reduction visit only the support of its term, and folds in the
/// background once for all the points that it skips:
///
///     max_j A[i, j]  ->  m, count = max_j A[i, j] where stored A[i, j]
///                        count < n ? max(m, 0) : m
///
/// Returns the term's split if the reduction now skips points.
std::optional<Split> skipBackground(kernel::Builder &builder, Backgrounds &backgrounds,
                                    kernel::ReduceOp reduce);

} // namespace spcc::plan
