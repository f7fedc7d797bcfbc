#pragma once

#include "passes/sparsify/kernel/Formats.h"
#include "passes/sparsify/loops/emit/Tile.h"

#include <memory>

namespace spcc::loops {

/// Where an access stands after some of its steps.
struct Position {
  mlir::Value at;
  /// False where the tensor has nothing at these coordinates; `at` is then arbitrary.
  mlir::Value present;
  /// After a step whose coordinates repeat: the end of this coordinate's run.
  mlir::Value runEnd = {};
};

/// The children of one position, as cursor values. Their coordinates ascend.
struct Fiber {
  mlir::Value begin;
  mlir::Value end;
  mlir::Value parent;
};

/// Builds the code for one step of one tensor. A new kind of level is a new
/// subclass, and the rest of the generator does not know one from another.
class Walker {
public:
  static std::unique_ptr<Walker> create(TileBuilder &builder, mlir::Value tensor,
                                        kernel::Step step);
  virtual ~Walker() = default;

  /// Empty if the parent is absent.
  virtual Fiber children(const Position &parent) = 0;
  /// Touches no memory, and gives anything, unless `isValid`.
  virtual mlir::Value coordinate(const Fiber &fiber, mlir::Value cursor, mlir::Value isValid) = 0;
  virtual mlir::Value position(const Fiber & /*fiber*/, mlir::Value cursor) { return cursor; }
  virtual Position locate(const Position &parent, mlir::Value coordinate);
  virtual bool repeats() const { return false; }

  /// Whether cursors are positions, and coordinates lie side by side in memory.
  virtual bool isContiguous() const { return false; }
  /// Of a contiguous last level. Dead lanes get some coordinate that is in range.
  Tile coordinates(const Tile &cursors);
  /// Of a contiguous last level, in this fiber or a later one.
  mlir::Value coordinateAhead(mlir::Value cursor, int64_t distance);

  mlir::Value coordinate(const Fiber &fiber, mlir::Value cursor);
  /// The first cursor whose coordinate is at least `target`, by binary search.
  mlir::Value lowerBound(const Fiber &fiber, mlir::Value target);
  /// The same, by stepping.
  mlir::Value skipBelow(const Fiber &fiber, mlir::Value cursor, mlir::Value target);
  /// The child at `cursor`, which is absent unless its coordinate is `target`.
  Position match(const Fiber &fiber, mlir::Value cursor, mlir::Value target);

  mlir::Value loadPosition(mlir::Value index, mlir::Value condition);

protected:
  Walker(TileBuilder &builder, mlir::Value tensor, kernel::Step step);

  const kernel::Level &level(int offset = 0) const;
  mlir::Value size() { return builder.size(tensor, step.dimension); }

  mlir::Value loadCoordinate(mlir::Value index, mlir::Value condition);
  /// Drops the children of a last block that lie past the dimension's end.
  Fiber withoutOverhang(Fiber fiber, int64_t blockSize);

  TileBuilder &builder;
  mlir::Value tensor;
  kernel::FormatAttr format;
  kernel::Step step;
};

/// The least value in [begin, end) for which `isPast` holds, or `end`.
mlir::Value partitionPoint(kernel::Builder &builder, mlir::Value begin, mlir::Value end,
                           llvm::function_ref<mlir::Value(mlir::Value)> isPast);

} // namespace spcc::loops
