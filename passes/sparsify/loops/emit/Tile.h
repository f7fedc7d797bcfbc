#pragma once

#include "passes/sparsify/kernel/Dependencies.h"
#include "passes/sparsify/kernel/Memory.h"

namespace spcc::loops {

using kernel::Builder;
using kernel::Motion;
using kernel::Values;

/// Of a cache, on all targets.
constexpr int64_t kLineBytes = 64;

/// How many steps of a loop one trip does.
struct Unrolling {
  unsigned rows = 1;
  unsigned vectors = 1;
  unsigned width = 1;

  unsigned steps() const { return rows * vectors * width; }
};

/// The iterations that the code being built does at once: `rows` steps of one
/// loop, unrolled, times `vectors` vectors of `width` steps of another.
struct TileShape {
  mlir::Value rowVariable;
  unsigned rows = 1;
  mlir::Value laneVariable;
  unsigned vectors = 1;
  unsigned width = 1;
  /// The live lanes of the last vector. Null if all are.
  mlir::Value tailMask;
  /// How many those are, or zero if that is not constant.
  unsigned tailLanes = 0;
  /// Whether the loop's variable is in range in the other lanes too.
  bool deadLanesAreInRange = false;
  /// Whether the panels for these lanes are packed.
  bool hasPanels = false;
  /// Whether whole vectors, which are then aligned, are stored past the cache.
  bool streamsStores = false;

  /// Gives a loop the lanes, or the rows, if its unrolling needs them.
  void take(mlir::Value variable, Unrolling unrolling);
  void useAllLanes() { std::tie(tailMask, tailLanes) = std::pair(nullptr, 0); }
};

/// One scalar of a kernel's body, over the iterations of a tile. It takes
/// registers only for the directions in which it changes.
struct Tile {
  /// For each row (or one for all): a vector for each of the shape's if `lanes`
  /// is Other, else a scalar, which for Consecutive is that of the first lane.
  Values parts;
  Motion lanes = Motion::Still;
  bool byRow = false;

  Tile() = default;
  Tile(mlir::Value scalar, Motion lanes = Motion::Still) : parts{scalar}, lanes(lanes) {}

  bool isScalar() const { return lanes == Motion::Still && !byRow; }
  mlir::Value scalar() const { return parts.front(); }
};

inline bool changesByLane(const Tile &tile) { return tile.lanes != Motion::Still; }
bool isTrue(const Tile &tile);

using Tiles = llvm::SmallVector<Tile, 2>;

class TileBuilder : public kernel::MemoryBuilder {
public:
  using MemoryBuilder::MemoryBuilder;

  TileShape shape;
  kernel::CpuAttr cpu;

  /// Runs `compute` on scalars or on vectors, once for each part of the result.
  Tiles applyAll(llvm::ArrayRef<Tile> operands, Body compute);
  Tile apply(llvm::ArrayRef<Tile> operands,
             llvm::function_ref<mlir::Value(mlir::ValueRange)> compute);
  /// For index arithmetic whose result is known to be consecutive or still.
  Tile applyToFirstLanes(llvm::ArrayRef<Tile> operands,
                         llvm::function_ref<mlir::Value(mlir::ValueRange)> compute);
  /// The same values with parts of their own in each direction that is asked for.
  Tile spread(const Tile &tile, bool byRow, bool byLane);

  /// For a shape of one row and one vector, and for the shape that has a row for each lane.
  Tile lanesToRows(const Tile &tile);
  Tile rowsToLanes(const Tile &tile);

  Tile both(const Tile &left, const Tile &right);
  using MemoryBuilder::both;
  Tile choose(const Tile &condition, const Tile &ifTrue, const Tile &ifFalse);
  /// `major * size + minor`.
  Tile linearize(const Tile &major, mlir::Value size, const Tile &minor);
  /// The condition, and false in the lanes past the end of the loop.
  Tile inLiveLanes(const Tile &condition);

  /// Zero where `condition` fails, and then no memory is touched.
  Tile loadTile(mlir::Type element, mlir::Value array, const Tile &position, const Tile &condition);
  /// The same for a whole square tile whose positions are consecutive from row to row.
  Tile loadTransposed(mlir::Type element, mlir::Value array, const Tile &position);
  /// The elements from `first` on, one for each row.
  Tile loadAcrossRows(mlir::Type element, mlir::Value array, mlir::Value first);
  void storeTile(const Tile &value, mlir::Value array, const Tile &position, const Tile &condition);

  /// Each part, where the condition says, from one side or the other.
  Tiles branch(mlir::Value condition, bool byRow, bool byLane, llvm::function_ref<Tiles()> ifTrue,
               llvm::function_ref<Tiles()> ifFalse);
  /// Consecutive steps from `first`, along the lanes or else the rows.
  Tile stepsFrom(mlir::Value first, bool byLane);

  /// The same value. LLVM combines nothing that makes floats with what then uses them.
  mlir::Value opaque(mlir::Value value);
  /// How many lanes of a vector of conditions hold.
  mlir::Value countTrue(mlir::Value conditions);
  /// The first `count` lanes of `width`.
  mlir::Value firstLanes(mlir::Value count, unsigned width);

private:
  mlir::Value part(const Tile &tile, unsigned row, unsigned vector, bool asVector);
  /// Null if all lanes are on.
  mlir::Value mask(const Tile &condition, unsigned row, unsigned vector);
  mlir::Value partAddress(mlir::Type element, mlir::Value array, const Tile &position, unsigned row,
                          unsigned vector);
  mlir::Value laneNumbers(mlir::Type element, unsigned width);
  mlir::Value broadcast(mlir::Value scalar);
  /// One lane of a vector. An index is computed in scalars, as far as that is possible.
  mlir::Value laneOf(mlir::Value vector, unsigned lane);
  /// The first lanes of a vector, in pieces whose lengths are powers of two.
  mlir::Value loadInPieces(mlir::Type element, mlir::Value address);
  void storeInPieces(mlir::Value vector, mlir::Value address);
  mlir::Value gatherByLanes(mlir::Type element, mlir::Value array, mlir::Value positions);
};

/// A mutable tile.
class TileVariable {
public:
  TileVariable(TileBuilder &builder, const Tile &initial);

  /// A tail has fewer vectors than the variable, and uses its first ones.
  Tile get() const;
  void set(const Tile &value) const;

private:
  unsigned slotOf(unsigned part) const;

  TileBuilder *builder;
  llvm::SmallVector<kernel::Variable> slots;
  Motion lanes;
  bool byRow;
  unsigned slotsPerRow;
};

} // namespace spcc::loops
