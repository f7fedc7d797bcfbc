#pragma once

#include "passes/sparsify/loops/schedule/Drivers.h"

namespace spcc::loops {

/// Where each lane is loaded by itself, more of them only add padding.
constexpr unsigned kGatheredLanes = 8;

/// Independent chains that hide the latency of a floating-point addition.
constexpr unsigned kChains = 4;

/// How often each element of a panel must be read to repay its copy.
constexpr double kEnoughReuse = 24;

/// A dynamic extent counts as long.
int64_t knownExtent(mlir::Value variable);

/// How many pieces of `width` steps a tile of this loop takes, up to `most`.
unsigned vectorsFor(mlir::Value variable, unsigned width, unsigned most);

/// A kernel's way through the slices of a frozen matrix, which `rt::Slices` describes.
struct Slicing {
  /// The outermost variable. Its unrolling is the height of a slice.
  mlir::Value row;
  /// All on one pattern, and each the only driver of its columns.
  llvm::SmallVector<const Access *, 2> accesses;
  unsigned coordinateWidth = 32;
  /// The reduction that can stop in the middle of a row and go on later, if there is one.
  kernel::ReduceOp resumable = {};
};

/// Dense reads that later loops repeat. Each tile of the lanes first copies what they need side by
/// side, where it suits the cache and needs no mask, guard or gather.
struct Panels {
  mlir::Value laneVariable;
  llvm::SmallVector<kernel::ReadOp> reads;
};

/// Fits a kernel's loops to a CPU: which run on vectors, how many accumulators
/// stay in registers, and which loop is shared among threads.
class Schedule {
public:
  Schedule(TileBuilder &builder, kernel::ComputeOp kernel, kernel::CpuAttr cpu);

  kernel::ComputeOp kernel;
  kernel::CpuAttr cpu;
  kernel::Dependencies dependencies;
  Accesses accesses;
  Drivers drivers;
  std::optional<Slicing> slicing;
  Panels panels;
  /// A read of short rows that a reduction goes along, a tile of them side by side. That is no
  /// order that the CPU can foresee, so each step asks for a piece of the next tile.
  kernel::ReadOp streamed;
  /// The access whose rows go through their groups together, in a tile. Mostly null.
  const Access *inStep = nullptr;
  /// Reductions that keep their own lanes inside those of a variable, which become their rows.
  llvm::DenseMap<mlir::Operation *, mlir::Value> turned;

  /// Changes to a schedule for a frozen matrix. If the kernel cannot gain from one, this gives
  /// false and the schedule is of no more use.
  bool slice();
  bool isSliced(const Access *access) const {
    return slicing && llvm::is_contained(slicing->accesses, access);
  }

  /// The kernel's own variables, outermost first.
  mlir::ValueRange order() const { return kernelOrder; }
  Unrolling unrolling(mlir::Value variable) const { return unrollings.lookup(variable); }

  /// The access whose array of values is all that a nest needs to run through,
  /// since nothing in it asks for a coordinate. Null for most nests.
  const Access *flatAccess(kernel::Nest nest) const;

  /// Whether `access` is searched through a dense map from its last step's
  /// coordinates, which an enclosing loop fills once.
  bool usesMap(const Access &access) const;

  /// The dense reads in which `variable` picks a row that plain loops then go along.
  llvm::SmallVector<kernel::ReadOp> rowReads(mlir::Value variable) const;
  /// How much of those rows, and of vectors, one run of the loop reads at each step.
  mlir::Value columnBytes(TileBuilder &builder, mlir::Value variable) const;

private:
  void scheduleLoops();
  void scheduleKernel();
  void scheduleReduction(kernel::ReduceOp reduce);
  /// For a loop that one access drives, or a flat nest.
  void scheduleEntries(kernel::Nest nest);
  /// The length of the reductions in such a loop. Null unless all could be turned.
  std::optional<int64_t> vectorsPerEntry(kernel::Nest nest);
  void turnReductions(kernel::Nest nest);
  void jamRows(mlir::Value laneVariable);
  /// Square tiles, where reads run across the lanes but along another loop.
  void tileTranspose(mlir::Value laneVariable);
  void packSharedReads(mlir::Value laneVariable);
  void streamRows();
  void packWideRows();
  void tileGroups(const Access &access);
  bool canSlice(const Access &access, mlir::Value row);
  /// How the rows of a slice run side by side. Null if slices would gain nothing.
  std::optional<Unrolling> slotsOfSlice();
  kernel::ReduceOp resumableReduction();

  /// Whether each op that depends on `variable` can take many of its values at once.
  bool canWiden(kernel::Nest nest, mlir::Value variable, const Access *driver = nullptr);
  bool canWiden(mlir::Operation *op, mlir::Value variable, const Access *driver);
  /// The reads of dense tensors under `root` that move this way with `variable`.
  unsigned countReads(mlir::Operation *root, mlir::Value variable, Motion motion);
  unsigned laneCount(kernel::Nest nest, mlir::Value variable);
  llvm::SmallVector<kernel::ReduceOp> reductionsOver(mlir::Operation *root, mlir::Value variable);

  Values kernelOrder;
  llvm::DenseMap<mlir::Value, Unrolling> unrollings;
};

} // namespace spcc::loops
