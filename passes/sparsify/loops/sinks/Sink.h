#pragma once

#include "passes/Storage.h"
#include "passes/sparsify/loops/emit/Generator.h"

#include "mlir/IR/SymbolTable.h"

namespace spcc::loops {

/// Where a kernel's stores go. The calls come in the order of their declarations.
class Sink {
public:
  virtual ~Sink() = default;

  /// The variable whose loop threads can share, or null.
  virtual mlir::Value sharedVariable() const = 0;
  /// How many of the outermost loops make a row.
  virtual size_t rowDepth() const { return 0; }

  /// The cycles that each further chunk costs, as an `f64`. Null for none to speak of.
  virtual mlir::Value costOfChunk() { return nullptr; }

  /// The length of the workspace that each worker needs, or null.
  virtual mlir::Value workspaceLength() const { return nullptr; }

  /// Before the task.
  virtual void prepare(mlir::Value chunks) = 0;
  virtual void beginChunk(Generator & /*generator*/, mlir::Value /*chunk*/) {}
  virtual void beginRow(Generator & /*generator*/) {}
  virtual void store(Generator &generator) = 0;
  virtual void endRow(Generator & /*generator*/) {}
  virtual void endChunk() {}
  /// After the task: the kernel's results.
  virtual Values finish() = 0;
  /// Builds a map that must then be run into those results if there was more than one chunk.
  virtual kernel::ComputeOp buildCompletion() { return nullptr; }
};

/// For results that are dense, or that share an operand's pattern. They are new unless given.
std::unique_ptr<Sink> createArraySink(TileBuilder &builder, Schedule &schedule,
                                      mlir::ValueRange results = {});

/// For a sparse result with a pattern of its own.
std::unique_ptr<Sink> createEntrySink(TileBuilder &builder, kernel::ComputeOp kernel,
                                      Storage storage, mlir::SymbolTable &symbols);

/// Whichever of those suits the kernel.
std::unique_ptr<Sink> createSink(TileBuilder &builder, Schedule &schedule, Storage storage,
                                 mlir::SymbolTable &symbols);

} // namespace spcc::loops
