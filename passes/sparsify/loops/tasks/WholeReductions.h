#pragma once

#include "passes/sparsify/loops/schedule/Schedule.h"

namespace spcc::loops {

/// The results of the reductions in a kernel without loops that are worth threads.
llvm::DenseMap<mlir::Value, mlir::Value> reduceWholeTensors(TileBuilder &builder,
                                                            Schedule &schedule);

} // namespace spcc::loops
