#pragma once

#include "passes/sparsify/kernel/Ops.h"

namespace spcc::kernel {

/// How loops get through one dimension of a sparse tensor. Most steps are one
/// level; the levels of a blocked dimension make one step together.
struct Step {
  enum class Kind { Dense, Compressed, Singleton, BlockRow, BlockColumn, TwoOfFour };

  Kind kind;
  unsigned dimension;
  /// The level whose arrays it reads.
  unsigned level;

  /// Whether it holds each coordinate, so that there is nothing to skip.
  bool isFull() const { return kind == Kind::Dense || kind == Kind::BlockRow; }
};

/// One step for each dimension, outermost first. Empty if loops cannot follow
/// this format, which is then converted.
llvm::SmallVector<Step> stepsOf(FormatAttr format);

bool hasBlocks(FormatAttr format);

/// Whether all levels are dense but for a last compressed one, as in CSR.
bool isRows(FormatAttr format);

/// The `stored` that is a map's whole condition, if the result can share its
/// tensor's positions and coordinates once the loops are in that tensor's order.
StoredOp sharedPattern(ComputeOp map);

/// The dimension of each level, for a format without blocks.
llvm::SmallVector<unsigned> dimensionOrder(FormatAttr format);

/// Whether a kernel's loops are its result's dimensions, in this order.
bool storesInOrder(ComputeOp kernel, llvm::ArrayRef<unsigned> dimensionOrder);

/// Whether a scatter's sparse result is made a row at a time: its first loops
/// are its rows, and a workspace as long as a row is affordable.
bool fillsRowsInOrder(ComputeOp scatter, llvm::ArrayRef<unsigned> dimensionOrder);

/// The longest dimension for which a thread keeps a dense workspace.
constexpr int64_t kLongestWorkspace = int64_t{1} << 26;

} // namespace spcc::kernel
