#pragma once

#include "passes/sparsify/loops/Drivers.h"

namespace spcc::loops {

/// How many steps of a loop one trip does.
struct Unrolling {
  unsigned rows = 1;
  unsigned vectors = 1;
  unsigned width = 1;

  unsigned steps() const { return rows * vectors * width; }
};

/// Fits a kernel's loops to a CPU: which run on vectors, how many accumulators
/// stay in registers, and which loop is shared among threads.
class Schedule {
public:
  Schedule(TileBuilder &builder, kernel::ComputeOp kernel, kernel::CpuAttr cpu);

  kernel::ComputeOp kernel;
  kernel::CpuAttr cpu;
  kernel::Dependencies dependencies;
  Accesses accesses;
  Drivers drivers;

  /// The kernel's own variables, outermost first.
  mlir::ValueRange order() const { return kernelOrder; }
  Unrolling unrolling(mlir::Value variable) const { return unrollings.lookup(variable); }

  /// The access whose array of values is all that a nest needs to run through,
  /// since nothing in it asks for a coordinate. Null for most nests.
  const Access *flatAccess(kernel::Nest nest) const;

  /// Whether `access` is searched through a dense map from its last step's
  /// coordinates to positions, which an enclosing loop fills once.
  bool usesPositionMap(const Access &access) const;

private:
  void scheduleKernel();
  void scheduleReduction(kernel::ReduceOp reduce);
  /// For a loop that one access drives, or a flat nest.
  void scheduleEntries(kernel::Nest nest);
  void jamRows(mlir::Value laneVariable);

  /// Whether each op that depends on `variable` can take many of its values at once.
  bool canWiden(kernel::Nest nest, mlir::Value variable, const Access *driver = nullptr);
  bool canWiden(mlir::Operation *op, mlir::Value variable, const Access *driver);
  /// The reads of dense tensors under `root` that move this way with `variable`.
  unsigned countReads(mlir::Operation *root, mlir::Value variable, Motion motion);
  unsigned laneCount(kernel::Nest nest, mlir::Value variable);
  llvm::SmallVector<kernel::ReduceOp> reductionsOver(mlir::Operation *root, mlir::Value variable);

  Values kernelOrder;
  llvm::DenseMap<mlir::Value, Unrolling> unrollings;
};

} // namespace spcc::loops
