#pragma once

#include "passes/sparsify/kernel/Builder.h"

namespace spcc::loops {

/// A map as it was written, and when its results must be computed again that way.
struct RareCase {
  kernel::ComputeOp map;
  mlir::Value applies;
};

/// Takes out of a dense map a branch that only unusual values reach, such as Inf, if the whole map
/// goes one way. What is left is free for any schedule.
std::optional<RareCase> takeRareCase(kernel::Builder &builder, kernel::ComputeOp map);

} // namespace spcc::loops
