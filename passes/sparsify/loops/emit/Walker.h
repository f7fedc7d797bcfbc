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

class GroupWalker;

/// Builds the code for one step of one tensor. A new kind of level is a new
/// subclass. The generator asks only what a walker can do, not what kind it is.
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

  /// Null unless children come in groups.
  virtual GroupWalker *asGroups() { return nullptr; }

  /// Whether cursors are positions, and coordinates lie at equal distances in memory.
  virtual bool isContiguous() const { return false; }
  /// Of a contiguous last level. Dead lanes get some coordinate that is in range.
  Tile coordinates(const Tile &cursors);
  /// Of a contiguous last level that has at least `count` entries, in this fiber or a later one.
  Values coordinatesAhead(mlir::Value cursor, mlir::Value distance, int64_t count);

  mlir::Value coordinate(const Fiber &fiber, mlir::Value cursor);
  /// The first cursor whose coordinate is at least `target`, by binary search.
  mlir::Value lowerBound(const Fiber &fiber, mlir::Value target);
  /// The same, by stepping.
  mlir::Value skipBelow(const Fiber &fiber, mlir::Value cursor, mlir::Value target);
  /// The cursor after those from `cursor` on that have the coordinate `target`.
  mlir::Value endOfRun(const Fiber &fiber, mlir::Value cursor, mlir::Value target);
  /// The child at `cursor`, which is absent unless its coordinate is `target`.
  Position match(const Fiber &fiber, mlir::Value cursor, mlir::Value target);

  mlir::Value loadPosition(mlir::Value index, mlir::Value condition);

protected:
  Walker(TileBuilder &builder, mlir::Value tensor, kernel::Step step);

  const kernel::Level &level(int offset = 0) const;
  mlir::Value size() { return builder.size(tensor, step.dimension); }

  mlir::Value loadCoordinate(mlir::Value index, mlir::Value condition);
  /// How many levels share this one's array of coordinates.
  int64_t interleaving() const;

  TileBuilder &builder;
  mlir::Value tensor;
  kernel::FormatAttr format;
  kernel::Step step;
};

} // namespace spcc::loops
