#pragma once

#include "passes/sparsify/plan/Expression.h"

namespace spcc::plan {

/// Makes a constant that counts up by one a map, so that its comparisons can become bands.
void recognizeIota(kernel::ConstantOp constant);

/// Whether a small map only converts or scales constants, one of which is mostly zeros.
bool scalesSparseConstant(kernel::ComputeOp map);

/// Lets a kernel follow the nonzeros of a constant that it reads as weights or as a
/// mask, where that is faster. The absent zeros stay ordinary ones.
/// If that takes a product of another shape, this returns its new kernel, which is still dense.
kernel::ComputeOp sparsifyConstantOperand(kernel::ComputeOp kernel);

} // namespace spcc::plan
