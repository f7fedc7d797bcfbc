#pragma once

#include "passes/sparsify/loops/Schedule.h"

#include "llvm/ADT/ScopedHashTable.h"

namespace spcc::loops {

/// The part of one loop that a chunk runs. For a flat nest, of its positions.
struct Share {
  mlir::Value variable;
  mlir::Value begin;
  mlir::Value end;
};

/// Turns a kernel's nests into loops, and its bodies into the code inside them.
/// Each scalar is built on demand, in the outermost loop that it can stand in.
///
/// Evaluate.cpp builds scalars, Locate.cpp positions in sparse tensors,
/// Iterate.cpp loops, and Reduce.cpp accumulators.
class Generator {
public:
  /// Builds into a `kernel.parallel`, or with no `worker` into code without loops.
  Generator(TileBuilder &builder, Schedule &schedule, mlir::Value worker, Share share);

  TileBuilder &builder;
  Schedule &schedule;

  Tile evaluate(mlir::Value value);
  Tiles evaluate(mlir::ValueRange values);
  void bind(mlir::Value value, const Tile &tile) { state.values.insert(value, tile); }
  /// Runs a combiner's region.
  Tiles combine(mlir::Region &combiner, llvm::ArrayRef<Tile> earlier, llvm::ArrayRef<Tile> later);

  /// Opens loops over some of a nest's variables, skipping what its condition rules out.
  void iterate(kernel::Nest nest, mlir::ValueRange variables, llvm::function_ref<void()> inside);
  /// The values, then the count, of a reduction that starts from `inits`.
  Tiles reduce(kernel::ReduceOp reduce, llvm::ArrayRef<Tile> inits);

  /// The position in the array of values that a sparse reference stands for.
  Tile positionOf(mlir::Operation *reference);
  Tile offsetOf(const kernel::Reference &reference, bool guarded = false);

  /// This worker's own array of more than `count` elements, a size known before
  /// the kernel. Each chunk starts with the constant `initial` in all of them.
  mlir::Value scratch(llvm::function_ref<mlir::Value()> count, mlir::Value initial);

private:
  /// How far an access has come. Only after its last step can it vary over a tile.
  struct Progress {
    unsigned steps = 0;
    Tile at;
    Tile present;
    mlir::Value runEnd = {};
    /// For each coordinate of the last step, its position plus one, or zero.
    mlir::Value positionMap = {};

    Position position() const { return {at.scalar(), present.scalar(), runEnd}; }
  };

  struct State {
    llvm::ScopedHashTable<mlir::Value, Tile> values;
    llvm::SmallVector<Progress> progress;
  };

  /// Forgets, as it ends, all that was built since it began.
  class Scope {
  public:
    explicit Scope(Generator &generator);
    ~Scope();
    Scope(const Scope &) = delete;
    Scope &operator=(const Scope &) = delete;

  private:
    Generator &generator;
    llvm::ScopedHashTableScope<mlir::Value, Tile> values;
    llvm::SmallVector<Progress> progress;
    TileShape shape;
  };

  /// An access or a range on its way along one loop.
  struct Cursor;
  using Inside = llvm::function_ref<void()>;

  bool isBound(const kernel::Dependencies::Variables &variables) const;
  bool isBound(mlir::Value value) { return isBound(schedule.dependencies.of(value)); }
  Tiles evaluate(mlir::Operation *op);
  Tile evaluateRead(kernel::ReadOp read);
  Tiles evaluateBranch(mlir::scf::IfOp branch);
  Tiles evaluateOpaque(mlir::Operation *op);
  Tiles evaluateLaneWise(mlir::Operation *op, llvm::ArrayRef<Tile> operands);
  void hoist(mlir::Block &body);

  /// Takes each step whose coordinate is known by now.
  Progress &advance(const Access &access);
  void step(const Access &access, const Position &position);
  /// False only if the condition is false whatever the inner loops do.
  mlir::Value mayHold(mlir::Value condition);
  void assume(mlir::Value condition);

  void withPositionMaps(kernel::Nest nest, mlir::Value variable, Inside inside);
  void loop(kernel::Nest nest, mlir::Value variable, Inside inside);
  void flatLoop(kernel::Nest nest, const Access &access, Inside inside);
  void mergeLoop(mlir::Value variable, llvm::ArrayRef<Cursor> cursors, Inside inside);
  Cursor cursorOf(const Driver &driver, mlir::Value variable);
  void follow(llvm::ArrayRef<Cursor> followers, mlir::Value coordinate);
  /// Counts from `begin` to `end` in the tiles that the schedule gave `variable`.
  void tiledLoop(mlir::Value variable, mlir::Value begin, mlir::Value end, bool isShort,
                 llvm::function_ref<void(const Tile &)> inside);
  /// The schedule's choice, unless an enclosing loop already has the lanes.
  Unrolling unrollingOf(mlir::Value variable) const;

  mlir::Value worker;
  Share share;
  State state;
  llvm::ScopedHashTableScope<mlir::Value, Tile> outermost;
  llvm::DenseMap<const Access *, mlir::Value> positionMaps;
};

} // namespace spcc::loops
