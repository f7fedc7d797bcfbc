#pragma once

#include "passes/sparsify/loops/emit/Generator.h"

namespace spcc::loops {

/// A rough `f64`, from the sizes and entry counts that the operands have when the nest runs.
mlir::Value cyclesOf(TileBuilder &builder, Schedule &schedule, kernel::Nest nest);
/// How many chunks a nest is worth, if each but the first has a further cost in cycles. Small work
/// gets one, and wakes no thread.
mlir::Value chunksFor(TileBuilder &builder, Schedule &schedule, kernel::Nest nest,
                      mlir::Value costOfChunk = {});
/// The same for a rough count of cycles, as an `f64`.
mlir::Value chunksForWork(TileBuilder &builder, mlir::Value cycles, int64_t chunksPerWorker);

/// One chunk's part of a loop, such that chunks hold equal work.
Share shareOf(TileBuilder &builder, Schedule &schedule, mlir::Value variable, mlir::Value chunk,
              mlir::Value chunks);

/// A range of the outermost loop, as the share that the kernel's loops need.
Share shareOfRows(TileBuilder &builder, Schedule &schedule, Share rows);

/// From one `cut` to the next. The first and last chunk need none for their outer bound.
Share between(TileBuilder &builder, mlir::Value extent, mlir::Value chunk, mlir::Value chunks,
              llvm::function_ref<mlir::Value(mlir::Value)> cut);

/// Calls `spcc_rt_cut_rows`.
mlir::Value cutRows(TileBuilder &builder, mlir::Value pattern, mlir::Value rowWork,
                    mlir::Value part, mlir::Value chunks);

/// One chunk's part of an `rt::Slices`.
Share sliceShare(TileBuilder &builder, mlir::Value slices, mlir::Value chunk);

/// One of `chunks` equal parts of [0, extent), cut at multiples of `step`.
Share evenShare(TileBuilder &builder, mlir::Value extent, int64_t step, mlir::Value chunk,
                mlir::Value chunks);

/// Builds a `kernel.parallel`.
void inParallel(TileBuilder &builder, mlir::Value chunks,
                llvm::function_ref<void(mlir::Value chunk, mlir::Value worker)> task);

// Work is estimated in doubles, since a nest may have more than 2^64 points.
mlir::Value fromDouble(TileBuilder &builder, mlir::Value number, double most);

} // namespace spcc::loops
