#pragma once

#include "passes/sparsify/loops/tasks/Stage.h"

namespace spcc::loops {

/// Maps over the same rows that need only their own row of each other's results. One task runs them
/// all on a block of rows while it is in cache, and threads do not meet in between.
class RowVisit {
public:
  explicit RowVisit(TileBuilder &builder) : builder(builder) {}

  /// Whether a stage goes row by row, through at most one pattern.
  static bool suits(Stage &stage);
  bool admits(Stage &stage) const;
  /// Takes over the stage's kernel, whose users get its results at once.
  void add(std::unique_ptr<Stage> stage);
  /// Whether an op that is no stage must wait for the visit.
  bool isNeededBy(mlir::Operation *op) const;
  /// Builds the task at the last stage, and starts afresh.
  void finish();

private:
  mlir::Value rowWork(mlir::ValueRange cycles, mlir::Value rows);

  /// The dense results that only later stages read.
  Values passingResults() const;
  void buildTask();

  TileBuilder &builder;
  llvm::SmallVector<std::unique_ptr<Stage>> stages;
  /// The matrix whose entries decide where rows are cut, if any stage has one.
  mlir::Value pattern;
  /// For each result, its dimension that is the rows.
  llvm::MapVector<mlir::Value, size_t> rowDimensions;
};

} // namespace spcc::loops
