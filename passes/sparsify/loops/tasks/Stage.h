#pragma once

#include "passes/sparsify/loops/sinks/Sink.h"

namespace spcc::loops {

/// One kernel's part of a task. Whether a matrix is frozen shows only in the call, so a kernel that
/// can use slices gets loops for either case.
class Stage {
public:
  using MakeSink = llvm::function_ref<std::unique_ptr<Sink>(Schedule &)>;
  Stage(TileBuilder &builder, kernel::ComputeOp kernel, MakeSink makeSink);

  Schedule plain;
  std::optional<Schedule> sliced;
  std::unique_ptr<Sink> sink;

  /// Whether its maps and workspace are in proportion to its operands' entries. Null if they are
  /// sure to be small.
  mlir::Value affordsScratch();

  /// Builds a task for this stage alone, and gives the kernel's results.
  Values runAlone();

  /// Before a task whose rows are cut into `blocks`, as `spcc_rt_cut_rows` does.
  void requestSlices(mlir::Value blocks, mlir::Value rowWork);

  /// The loops for one block. `share` says what that is without slices.
  void build(mlir::Value block, mlir::Value worker, llvm::function_ref<Share()> share);

private:
  TileBuilder &builder;
  /// The `rt::Slices`, which is null unless the matrix is frozen.
  mlir::Value slices;
  llvm::DenseMap<mlir::Value, mlir::Value> wholeReductions;
};

/// Builds a task that stores into dense tensors which already exist.
void runInto(TileBuilder &builder, kernel::ComputeOp kernel, mlir::ValueRange results);

} // namespace spcc::loops
