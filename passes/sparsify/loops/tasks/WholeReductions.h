#pragma once

#include "passes/sparsify/loops/schedule/Schedule.h"

namespace spcc::loops {

/// The reductions that a kernel without loops can share among threads, by their first variables.
llvm::SmallVector<kernel::ReduceOp> wholeReductionsOf(kernel::ComputeOp kernel);

/// The results of the reductions in a kernel without loops that are worth threads.
llvm::DenseMap<mlir::Value, mlir::Value> reduceWholeTensors(TileBuilder &builder,
                                                            Schedule &schedule);

} // namespace spcc::loops
