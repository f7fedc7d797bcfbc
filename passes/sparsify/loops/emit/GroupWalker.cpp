#include "passes/sparsify/loops/emit/GroupWalker.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::loops {

GroupWalker::Child GroupWalker::childAt(Value cursor) {
  Value members = builder.index(groupSize());
  return {builder.divide(cursor, members), builder.remainder(cursor, members), builder.index(0)};
}

Value GroupWalker::overhangs() {
  return builder.unequal(builder.remainder(size(), builder.index(level().block_size)),
                         builder.index(0));
}

Fiber GroupWalker::withoutOverhang(Fiber fiber) {
  auto trim = [&] {
    Value lastGroup =
        builder.maximum(fiber.begin, builder.subtract(fiber.end, builder.index(groupSize())));
    return Values{skipBelow(fiber, lastGroup, size())};
  };
  fiber.end = builder.ifElse(overhangs(), trim, [&] { return Values{fiber.end}; }).front();
  return fiber;
}

namespace {

/// One row through a row of blocks.
class BlockWalker : public GroupWalker {
public:
  BlockWalker(TileBuilder &builder, Value tensor, Step step) : GroupWalker(builder, tensor, step) {}

  int64_t groupSize() const override { return level().block_size; }
  bool isBlock() const override { return true; }
  bool keepsStep(unsigned rows) override { return level(-1).block_size % rows == 0; }

  Fiber children(const Position &parent) override {
    Value blockRow = builder.divide(parent.at, rows());
    auto bound = [&](int64_t side) {
      return builder.multiply(
          loadPosition(builder.add(blockRow, builder.index(side)), parent.present), columns());
    };
    return withoutOverhang({bound(0), bound(1), parent.at});
  }
  Value coordinateOf(const Fiber & /*fiber*/, Child child, Value isValid) override {
    return builder.add(builder.multiply(loadCoordinate(child.group, isValid), columns()),
                       child.member);
  }
  Value positionOf(const Fiber &fiber, Child child) override {
    Value first =
        builder.add(builder.multiply(child.group, rows()), builder.remainder(fiber.parent, rows()));
    return builder.add(builder.multiply(first, columns()),
                       builder.add(builder.multiply(child.row, columns()), child.member));
  }

private:
  Value rows() { return builder.index(level(-1).block_size); }
  Value columns() { return builder.index(groupSize()); }
};

/// Two entries from each group of four coordinates. A fiber's parent is its first group.
class TwoOfFourWalker : public GroupWalker {
public:
  TwoOfFourWalker(TileBuilder &builder, Value tensor, Step step)
      : GroupWalker(builder, tensor, step) {}

  int64_t groupSize() const override { return 2; }
  bool isBlock() const override { return false; }
  bool keepsStep(unsigned /*rows*/) override {
    int64_t length = tensorTypeOf(tensor).getDimSize(step.dimension);
    return ShapedType::isStatic(length) && length % 4 == 0;
  }

  Fiber children(const Position &parent) override {
    Value first = builder.multiply(parent.at, groups());
    Value end = builder.select(parent.present, builder.add(first, groups()), first);
    return withoutOverhang({twice(first), twice(end), first});
  }
  Value coordinateOf(const Fiber &fiber, Child child, Value isValid) override {
    return builder.add(
        builder.multiply(builder.subtract(child.group, fiber.parent), builder.index(4)),
        loadCoordinate(positionOf(fiber, child), isValid));
  }
  Value positionOf(const Fiber & /*fiber*/, Child child) override {
    return builder.add(twice(child.group),
                       builder.add(twice(builder.multiply(child.row, groups())), child.member));
  }

private:
  Value groups() { return builder.fold<arith::CeilDivUIOp>(size(), builder.index(4)); }
  Value twice(Value value) { return builder.multiply(value, builder.index(2)); }
};

} // namespace

std::unique_ptr<Walker> GroupWalker::create(TileBuilder &builder, Value tensor, Step step) {
  if (step.kind == Step::Kind::TwoOfFour)
    return std::make_unique<TwoOfFourWalker>(builder, tensor, step);
  return std::make_unique<BlockWalker>(builder, tensor, step);
}

} // namespace spcc::loops
