#pragma once

#include "passes/sparsify/loops/emit/Walker.h"

#include <deque>

namespace spcc::loops {

/// One way through a sparse pattern. All references to tensors on that pattern
/// at the same coordinates share it, and so share their positions.
struct Access {
  unsigned number;
  /// The tensor that owns the positions and coordinates.
  mlir::Value pattern;
  /// For each step.
  llvm::SmallVector<kernel::Step> steps;
  Values coordinates;
  llvm::SmallVector<std::unique_ptr<Walker>> walkers;
  /// The tensors whose values are read.
  llvm::SmallSetVector<mlir::Value, 2> readTensors = {};
};

/// The tensor that owns the positions and coordinates of this one.
mlir::Value patternOf(mlir::Value tensor);

/// The accesses of one kernel.
class Accesses {
public:
  Accesses(TileBuilder &builder, kernel::ComputeOp kernel);

  size_t size() const { return all.size(); }
  /// Null unless `op` is a reference to a sparse tensor.
  const Access *of(mlir::Operation *op) const { return byReference.lookup(op); }
  llvm::SmallSetVector<const Access *, 4> within(mlir::Operation *root) const;

private:
  std::deque<Access> all;
  llvm::DenseMap<mlir::Operation *, const Access *> byReference;
};

} // namespace spcc::loops
