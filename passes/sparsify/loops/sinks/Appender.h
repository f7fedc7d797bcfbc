#pragma once

#include "passes/Storage.h"
#include "passes/sparsify/loops/emit/Tile.h"

#include <memory>

namespace spcc::loops {

/// Takes the entries of a new sparse tensor one at a time.
class Appender {
public:
  virtual ~Appender() = default;

  virtual bool isParallel() const = 0;
  virtual void prepare(mlir::Value chunks) = 0;
  /// The `rt::Builder` that `prepare` made, if the appender is parallel.
  virtual mlir::Value runBuilder() const = 0;
  virtual void beginChunk(mlir::Value /*chunk*/) {}
  virtual void beginRow() {}
  /// `coordinates` are in the order of the dimensions.
  virtual void append(mlir::ValueRange coordinates, mlir::Value value) = 0;
  /// All but the last level's coordinate name the row.
  virtual void endRow(mlir::ValueRange /*coordinates*/) {}
  virtual void endChunk() {}
  virtual mlir::Value finish() = 0;
};

/// Which row of a result like CSR has these coordinates.
mlir::Value rowNumber(TileBuilder &builder, kernel::ComputeOp kernel, mlir::ValueRange coordinates);

/// Calls `spcc_rt_inserter` in a task.
mlir::Value inserterFor(TileBuilder &builder, const Appender &appender, mlir::Value chunk);

/// Generated code writes the arrays of a format like CSR. Entries come in order.
std::unique_ptr<Appender> createRowsAppender(TileBuilder &builder, kernel::ComputeOp kernel);

/// Generated code writes a list that the runtime sorts into any format.
/// `combine` is an `rt::Combine`, or null.
std::unique_ptr<Appender> createListAppender(TileBuilder &builder, kernel::ComputeOp kernel,
                                             mlir::Attribute combine);

} // namespace spcc::loops
