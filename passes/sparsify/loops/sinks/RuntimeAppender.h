#pragma once

#include "passes/sparsify/loops/sinks/Appender.h"

namespace spcc::loops {

/// A runtime call for each entry: `lexInsert` if they come in order, else `addElt`, which adds up
/// those that repeat. A failed insertion shows when the tensor is finished.
class RuntimeAppender : public Appender {
public:
  RuntimeAppender(TileBuilder &builder, kernel::ComputeOp kernel, bool isOrdered)
      : builder(builder), kernel(kernel), isOrdered(isOrdered) {}

  bool isParallel() const override { return false; }
  void prepare(mlir::Value chunks) override;
  void append(mlir::ValueRange coordinates, mlir::Value value) override;
  mlir::Value finish() override;

  /// `expInsert`, whose last four arguments are in `row`.
  void appendExpanded(mlir::ValueRange coordinates, mlir::ValueRange row);

private:
  /// Calls the entry point for the element type, which may be `Any`.
  void call(llvm::StringRef stem, mlir::ValueRange coordinates, mlir::ValueRange rest);

  TileBuilder &builder;
  kernel::ComputeOp kernel;
  bool isOrdered;
  mlir::Value target;
};

} // namespace spcc::loops
