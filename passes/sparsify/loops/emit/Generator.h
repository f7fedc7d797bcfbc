#pragma once

#include "passes/sparsify/loops/schedule/Schedule.h"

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
/// Iterate.cpp loops, TiledLoop.cpp their tiles and tails, Slices.cpp loops over a frozen layout,
/// Panels.cpp packed copies, Prefetch.cpp early requests for memory, and Reduce.cpp accumulators.
class Generator {
public:
  /// Builds into a `kernel.parallel`. A schedule with a slicing needs its `rt::Slices`.
  Generator(TileBuilder &builder, Schedule &schedule, mlir::Value worker, Share share,
            mlir::Value slices = {});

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
  /// the kernel. If there is an `initial`, all hold it, and each chunk must leave them so.
  mlir::Value scratch(llvm::function_ref<mlir::Value()> count, mlir::Type element,
                      llvm::function_ref<mlir::Value()> initial = nullptr);

  /// Where this chunk's entries end, if it goes through a tensor like CSR in order. Else null.
  mlir::Value endOfShare(const Access &access);

  mlir::Value fieldOfSlice(size_t field, mlir::Type type);
  bool rowsComeInPieces() const { return sliceKind == SliceKind::Any; }
  /// What a map then stores at `position` of its one result, where the partial sums wait.
  Tile valueOfSlice(mlir::Value result, const Tile &position);

private:
  /// How far an access has come. Only after its last step can it vary over a tile.
  struct Progress {
    unsigned steps = 0;
    Tile at;
    Tile present;
    mlir::Value runEnd = {};
    /// An array that has, for each coordinate of the last step, what is stored there.
    mlir::Value map = {};
    /// A tensor whose element is at hand, and that element.
    mlir::Value loadedTensor = {};
    Tile loaded = {};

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
  /// What loops may assume of a slice: that it has whole rows, and that these lie on diagonals.
  enum class SliceKind { Any, Whole, Diagonal };
  /// Decides how a loop on vectors ends.
  enum class Length {
    Any,
    /// Mostly within a vector, and hard to predict.
    Short,
    /// Easy to predict, and each lane is costly: the rest is better done in scalars.
    Piece
  };
  using Inside = llvm::function_ref<void()>;

  bool isBound(const kernel::Dependencies::Variables &variables) const;
  bool isBound(mlir::Value value) { return isBound(schedule.dependencies.of(value)); }
  Tiles evaluate(mlir::Operation *op);
  Tile evaluateRead(kernel::ReadOp read);
  Tiles evaluateBranch(mlir::scf::IfOp branch);
  Tiles evaluateOpaque(mlir::Operation *op);
  Tiles evaluateLaneWise(mlir::Operation *op, llvm::ArrayRef<Tile> operands);
  void hoist(mlir::Block &body);
  bool isTurned(kernel::ReduceOp reduce) const;
  Tiles reduceTurned(kernel::ReduceOp reduction);

  /// Takes each step whose coordinate is known by now.
  Progress &advance(const Access &access);
  void step(const Access &access, const Position &position);
  /// Ends an access at entries that are sure to be there.
  void stepAll(const Access &access, const Tile &positions);
  /// False only if the condition is false whatever the inner loops do.
  mlir::Value mayHold(mlir::Value condition);
  void assume(mlir::Value condition);

  Progress lookUp(const Access &access, const Progress &progress, const Tile &coordinate);
  void withMaps(kernel::Nest nest, mlir::Value variable, Inside inside);
  void shorterLoop(kernel::Nest nest, mlir::Value variable, Inside inside);
  void loop(kernel::Nest nest, mlir::Value variable, Inside inside);
  void flatLoop(kernel::Nest nest, const Access &access, Inside inside);
  void fiberLoop(mlir::Value variable, const Cursor &sole, Inside inside);
  void groupLoop(mlir::Value variable, const Cursor &cursor, Inside inside);
  void mergeLoop(mlir::Value variable, llvm::ArrayRef<Cursor> cursors, Inside inside);
  Cursor cursorOf(const Driver &driver, mlir::Value variable);
  void follow(llvm::ArrayRef<Cursor> followers, mlir::Value coordinate);
  /// Counts from `begin` to `end` in the tiles that the schedule gave `variable`.
  void tiledLoop(mlir::Value variable, mlir::Value begin, mlir::Value end, Length length,
                 llvm::function_ref<void(const Tile &)> inside);
  void packPanels();
  void prefetchNextRows(kernel::ReadOp read, const Tile &offset);
  void pack(kernel::ReadOp read, mlir::ValueRange variables);
  bool isPacked(kernel::ReadOp read) const {
    return builder.shape.hasPanels && panels.contains(read);
  }
  Tile offsetInPanel(kernel::ReadOp read);
  /// The array that a dense read loads from, and where.
  std::pair<mlir::Value, Tile> placeOf(kernel::ReadOp read);

  void sliceLoop(Inside inside);
  void stepLoop(const Access &access, Inside inside);
  /// Takes the steps that only some slots have, each with a condition that says which.
  void finishLongerRows(mlir::Value fullSteps,
                        llvm::function_ref<Values(mlir::Value, const Tile &)> take);
  /// An array of the `rt::Slices`, at the slots of a slice or a step.
  Tile loadSlots(size_t field, mlir::Type element, const Tile &sliceOrStep);
  Tile loadIndices(size_t field, unsigned width, const Tile &sliceOrStep, bool areConsecutive);
  /// Asks for what the dense reads that `variable` selects will need when it is `ahead`.
  void prefetch(mlir::Value variable, const Tile &ahead);
  /// Prefetches the rows of sparse matrices that an entry some way after `cursor` leads to.
  void prefetchFibers(const Access &access, mlir::Value cursor);
  /// How far ahead to do that in this call's matrix, if at all.
  mlir::Value distanceFor(const Access &access);
  void prefetchEntries(const Access &access, const Tile &cursor, mlir::Value distance);
  /// The schedule's choice, unless an enclosing loop already has the lanes.
  Unrolling unrollingOf(mlir::Value variable) const;

  kernel::ParallelOp task() {
    return mlir::cast<kernel::ParallelOp>(worker.getParentBlock()->getParentOp());
  }

  mlir::Value worker;
  Share share;
  mlir::Value slices;
  /// Its arrays, by the offsets of their fields.
  llvm::DenseMap<size_t, mlir::Value> sliceArrays;
  mlir::Value prefetchDistance;
  /// The number of the current slice, and its `rt::Slice`.
  mlir::Value slice;
  mlir::Value sliceHeader;
  SliceKind sliceKind = SliceKind::Whole;
  State state;
  llvm::ScopedHashTableScope<mlir::Value, Tile> outermost;
  llvm::DenseMap<const Access *, mlir::Value> maps;
  llvm::DenseMap<const Access *, mlir::Value> prefetchDistances;
  /// For each read that the schedule packs.
  llvm::DenseMap<mlir::Operation *, mlir::Value> panels;
};

} // namespace spcc::loops
