#pragma once

#include "passes/sparsify/loops/sinks/Sink.h"

namespace spcc::loops {

/// Each store has a place in an array that exists before the loops start.
class ArraySink : public Sink {
public:
  ArraySink(TileBuilder &builder, Schedule &schedule, mlir::ValueRange results);

  mlir::Value sharedVariable() const override;
  void prepare(mlir::Value chunks) override;
  void store(Generator &generator) override;
  void endChunk() override;
  Values finish() override { return results; }

protected:
  /// Where the current chunk stores each result.
  virtual Values arraysOfChunk();

  TileBuilder &builder;
  Schedule &schedule;
  kernel::ComputeOp kernel;
  Values results;

private:
  mlir::Value mayStream(Generator &generator);
  mlir::Value startFrom(mlir::Value init, mlir::Type type);

  kernel::StoredOp pattern;
  /// Whether nothing in the model reads the result.
  bool isFinal;
  bool hasStreamed = false;
};

/// For a scatter whose chunks would store to the same cells. Null if it cannot be summed in parts.
std::unique_ptr<Sink> createPartialSink(TileBuilder &builder, Schedule &schedule,
                                        mlir::ValueRange results);

} // namespace spcc::loops
