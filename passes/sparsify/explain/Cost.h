#pragma once

#include "passes/sparsify/explain/Names.h"
#include "passes/sparsify/loops/schedule/Schedule.h"

namespace spcc::explain {

/// How many points a kernel's innermost loops visit, such as `nnz(arg0) x 64`.
std::string describeCost(loops::Schedule &schedule, Names &names);

} // namespace spcc::explain
