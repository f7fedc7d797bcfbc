#pragma once

#include "passes/sparsify/plan/Background.h"

namespace spcc::plan {

// Some backgrounds are cheap for all but unusual values. A *gate* is a condition
// that catches those. It joins the support, and so stores whole rows in their case:
//
//     scores + where(A, 0, -inf)   is -inf outside  A | (scores may hold Inf or NaN)
//     softmax(masked A) * dense    is 0 outside     A | (the row is empty)

// Each of these tells `backgrounds` of one kind of such values, and returns whether there are any.

bool gateBiases(kernel::Builder &builder, Backgrounds &backgrounds, kernel::ComputeOp map);
bool gateEmptyRows(kernel::Builder &builder, Backgrounds &backgrounds, kernel::ComputeOp map);

} // namespace spcc::plan
