#pragma once

#include "passes/sparsify/loops/emit/Walker.h"

namespace spcc::loops {

/// A last step whose children come in groups of one size: the columns of a block, or two of four.
/// A cursor is group * size + member. Neighbouring rows have as many groups, so they can go
/// through them in step.
class GroupWalker : public Walker {
public:
  static std::unique_ptr<Walker> create(TileBuilder &builder, mlir::Value tensor,
                                        kernel::Step step);

  /// One child of a fiber, or of the fiber that is `row` rows further on.
  struct Child {
    mlir::Value group;
    mlir::Value member;
    mlir::Value row;
  };

  virtual int64_t groupSize() const = 0;
  /// Whether members have consecutive coordinates, which rows in step share.
  virtual bool isBlock() const = 0;
  /// Whether so many rows, from a multiple of that on, can go in step.
  virtual bool keepsStep(unsigned rows) = 0;
  virtual mlir::Value coordinateOf(const Fiber &fiber, Child child, mlir::Value isValid) = 0;
  virtual mlir::Value positionOf(const Fiber &fiber, Child child) = 0;

  /// Whether the dimension ends inside a block, so that a fiber's last group may be cut short.
  mlir::Value overhangs();

  GroupWalker *asGroups() final { return this; }
  mlir::Value coordinate(const Fiber &fiber, mlir::Value cursor, mlir::Value isValid) final {
    return coordinateOf(fiber, childAt(cursor), isValid);
  }
  mlir::Value position(const Fiber &fiber, mlir::Value cursor) final {
    return positionOf(fiber, childAt(cursor));
  }

protected:
  using Walker::Walker;

  Fiber withoutOverhang(Fiber fiber);

private:
  Child childAt(mlir::Value cursor);
};

} // namespace spcc::loops
