#pragma once

#include "passes/sparsify/import/Importer.h"

namespace spcc::import {

/// Builds a `kernel.procedure` that treats each line along one dimension alone.
class Lines {
public:
  Lines(Importer &b, mlir::ValueRange sizes, int64_t dimension);

  mlir::Value count() const { return lineCount; }
  mlir::Value length() const { return sizes[dimension]; }

  /// Adds a result for each of `tensors`, with its element and these sizes.
  void addResults(mlir::ValueRange tensors, mlir::ValueRange resultSizes);

  /// `body` takes the line's number and the results. It does about `cost`
  /// operations for each element of the line.
  Values build(int64_t cost, llvm::function_ref<void(mlir::Value, mlir::ValueRange)> body);

  /// In the body: the coordinates of an element of the line.
  Values point(mlir::Value position) const;

  // In the body: one element of each of these results.
  Values load(mlir::ValueRange results, mlir::ValueRange coordinates) const;
  void write(mlir::ValueRange elements, mlir::ValueRange results,
             mlir::ValueRange coordinates) const;

private:
  Importer &b;
  Values sizes;
  int64_t dimension;
  Values otherSizes;
  mlir::Value lineCount;
  Values otherCoordinates;
  llvm::SmallVector<mlir::Type> resultTypes;
  Values allResultSizes;
};

} // namespace spcc::import
