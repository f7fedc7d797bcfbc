#include "passes/sparsify/loops/emit/Walker.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::loops {

Value partitionPoint(Builder &builder, Value begin, Value end, function_ref<Value(Value)> isPast) {
  auto isOpen = [&](ValueRange range) { return builder.less(range[0], range[1]); };
  auto halve = [&](ValueRange range) {
    Value middle = builder.divide(builder.add(range[0], range[1]), builder.index(2));
    Value past = isPast(middle);
    return Values{builder.select(past, range[0], builder.add(middle, builder.index(1))),
                  builder.select(past, middle, range[1])};
  };
  return builder.whileLoop({begin, end}, isOpen, halve).front();
}

Walker::Walker(TileBuilder &builder, Value tensor, Step step)
    : builder(builder), tensor(tensor), format(formatOf(tensor.getType())), step(step) {}

const Level &Walker::level(int offset) const { return format.getLevels()[step.level + offset]; }

Value Walker::loadPosition(Value index, Value condition) {
  return builder.toIndex(builder.loadIf(condition,
                                        builder.getIntegerType(format.getPositionWidth()),
                                        builder.make<PositionsOp>(tensor, step.level), index));
}

Value Walker::loadCoordinate(Value index, Value condition) {
  return builder.toIndex(builder.loadIf(condition,
                                        builder.getIntegerType(format.getCoordinateWidth()),
                                        builder.make<CoordinatesOp>(tensor, step.level), index));
}

Tile Walker::coordinates(const Tile &cursors) {
  Type element = builder.getIntegerType(format.getCoordinateWidth());
  Value array = builder.make<CoordinatesOp>(tensor, step.level);
  Value first = cursors.scalar();
  // Dead lanes read on into the next fibers, so that each lane can be a scalar load. Only the end
  // of the array goes through a masked copy.
  Value copy = builder.stack(element, builder.shape.width);
  Value overruns = builder.less(builder.make<ValueCountOp>(tensor),
                                builder.add(first, builder.index(builder.shape.width)));
  auto throughCopy = [&] {
    builder.store(builder.loadTile(element, array, cursors, builder.boolean(true)).scalar(), copy);
    return Values{copy};
  };
  auto inPlace = [&] { return Values{builder.at(array, element, first)}; };
  Value address = builder.ifElse(builder.unlikely(overruns), throughCopy, inPlace).front();
  return {builder.toIndex(builder.load(VectorType::get(builder.shape.width, element), address)),
          Motion::Other};
}

Value Walker::coordinateAhead(Value cursor, int64_t distance) {
  Value last = builder.subtract(builder.make<ValueCountOp>(tensor), builder.index(1));
  return loadCoordinate(builder.minimum(builder.add(cursor, builder.index(distance)), last),
                        builder.boolean(true));
}

Value Walker::coordinate(const Fiber &fiber, Value cursor) {
  return coordinate(fiber, cursor, builder.boolean(true));
}

Value Walker::lowerBound(const Fiber &fiber, Value target) {
  return partitionPoint(builder, fiber.begin, fiber.end, [&](Value cursor) {
    return builder.negate(builder.less(coordinate(fiber, cursor), target));
  });
}

Value Walker::skipBelow(const Fiber &fiber, Value cursor, Value target) {
  auto isBelow = [&](ValueRange in) {
    Value isValid = builder.less(in[0], fiber.end);
    return builder.both(isValid, builder.less(coordinate(fiber, in[0], isValid), target));
  };
  auto advance = [&](ValueRange in) { return Values{builder.add(in[0], builder.index(1))}; };
  return builder.whileLoop(cursor, isBelow, advance).front();
}

Position Walker::match(const Fiber &fiber, Value cursor, Value target) {
  Value isValid = builder.less(cursor, fiber.end);
  Position child{position(fiber, cursor),
                 builder.both(isValid, builder.equal(coordinate(fiber, cursor, isValid), target))};
  if (repeats())
    child.runEnd = skipBelow(fiber, cursor, builder.add(target, builder.index(1)));
  return child;
}

Position Walker::locate(const Position &parent, Value coordinate) {
  Fiber fiber = children(parent);
  return match(fiber, lowerBound(fiber, coordinate), coordinate);
}

Fiber Walker::withoutOverhang(Fiber fiber, int64_t blockSize) {
  Value overhangs =
      builder.unequal(builder.remainder(size(), builder.index(blockSize)), builder.index(0));
  auto trim = [&] {
    Value lastBlock =
        builder.maximum(fiber.begin, builder.subtract(fiber.end, builder.index(blockSize)));
    Value isPadded = builder.less(fiber.begin, fiber.end);
    return Values{builder.select(isPadded, skipBelow(fiber, lastBlock, size()), fiber.end)};
  };
  fiber.end = builder.ifElse(overhangs, trim, [&] { return Values{fiber.end}; }).front();
  return fiber;
}

namespace {

/// A dense level, or a blocked dimension's two dense levels taken as one.
class FullWalker : public Walker {
public:
  FullWalker(TileBuilder &builder, Value tensor, Step step) : Walker(builder, tensor, step) {}

  Fiber children(const Position &parent) override {
    Value begin = builder.multiply(parent.at, stride());
    return {begin, builder.select(parent.present, builder.add(begin, size()), begin), parent.at};
  }
  Value coordinate(const Fiber &fiber, Value cursor, Value /*isValid*/) override {
    return builder.subtract(cursor, fiber.begin);
  }
  Position locate(const Position &parent, Value coordinate) override {
    return {builder.add(builder.multiply(parent.at, stride()), coordinate), parent.present};
  }

private:
  Value stride() {
    Value block = builder.index(std::max(level().block_size, 1));
    return builder.multiply(builder.fold<arith::CeilDivUIOp>(size(), block), block);
  }
};

/// A compressed, loose compressed or singleton level.
class ListWalker : public Walker {
public:
  ListWalker(TileBuilder &builder, Value tensor, Step step) : Walker(builder, tensor, step) {}

  Fiber children(const Position &parent) override {
    if (level().kind == SPCC_SINGLETON) {
      Value end = parent.runEnd ? parent.runEnd : builder.add(parent.at, builder.index(1));
      return {parent.at, builder.select(parent.present, end, parent.at), parent.at};
    }
    Value slot =
        builder.multiply(parent.at, builder.index(level().kind == SPCC_COMPRESSED ? 1 : 2));
    return {loadPosition(slot, parent.present),
            loadPosition(builder.add(slot, builder.index(1)), parent.present), parent.at};
  }
  Value coordinate(const Fiber & /*fiber*/, Value cursor, Value isValid) override {
    return loadCoordinate(builder.multiply(cursor, builder.index(interleaving())), isValid);
  }
  bool repeats() const override {
    return !level().isUnique() && step.level + 1 < format.getLevels().size();
  }
  bool isContiguous() const override { return !repeats() && interleaving() == 1; }

private:
  /// How many levels share this one's array of coordinates.
  int64_t interleaving() const {
    ArrayRef<Level> levels = format.getLevels();
    auto joinsPrevious = [&](size_t number) {
      return levels[number].kind == SPCC_SINGLETON && (levels[number].flags & SPCC_SOA) == 0;
    };
    size_t first = step.level;
    while (first > 0 && joinsPrevious(first))
      --first;
    if (levels[first].kind != SPCC_COMPRESSED && levels[first].kind != SPCC_LOOSE_COMPRESSED)
      return 1;
    size_t end = first + 1;
    while (end < levels.size() && joinsPrevious(end))
      ++end;
    return static_cast<int64_t>(end - first);
  }
};

/// One row through a row of blocks. A cursor is block * columns + column.
class BlockColumnWalker : public Walker {
public:
  BlockColumnWalker(TileBuilder &builder, Value tensor, Step step)
      : Walker(builder, tensor, step) {}

  Fiber children(const Position &parent) override {
    Value blockRow = builder.divide(parent.at, rows());
    auto bound = [&](int64_t side) {
      return builder.multiply(
          loadPosition(builder.add(blockRow, builder.index(side)), parent.present), columns());
    };
    return withoutOverhang({bound(0), bound(1), parent.at}, level().block_size);
  }
  Value coordinate(const Fiber & /*fiber*/, Value cursor, Value isValid) override {
    Value block = loadCoordinate(builder.divide(cursor, columns()), isValid);
    return builder.add(builder.multiply(block, columns()), builder.remainder(cursor, columns()));
  }
  Value position(const Fiber &fiber, Value cursor) override {
    Value row = builder.add(builder.multiply(builder.divide(cursor, columns()), rows()),
                            builder.remainder(fiber.parent, rows()));
    return builder.add(builder.multiply(row, columns()), builder.remainder(cursor, columns()));
  }

private:
  Value rows() { return builder.index(level(-1).block_size); }
  Value columns() { return builder.index(level().block_size); }
};

/// Two entries from each group of four coordinates.
class TwoOfFourWalker : public Walker {
public:
  TwoOfFourWalker(TileBuilder &builder, Value tensor, Step step) : Walker(builder, tensor, step) {}

  Fiber children(const Position &parent) override {
    Value groups = builder.fold<arith::CeilDivUIOp>(size(), builder.index(4));
    Value length = builder.multiply(groups, builder.index(2));
    Value begin = builder.multiply(parent.at, length);
    Value end = builder.select(parent.present, builder.add(begin, length), begin);
    return withoutOverhang({begin, end, begin}, 4);
  }
  Value coordinate(const Fiber &fiber, Value cursor, Value isValid) override {
    Value group = builder.divide(builder.subtract(cursor, fiber.parent), builder.index(2));
    return builder.add(builder.multiply(group, builder.index(4)), loadCoordinate(cursor, isValid));
  }
};

} // namespace

std::unique_ptr<Walker> Walker::create(TileBuilder &builder, Value tensor, Step step) {
  switch (step.kind) {
  case Step::Kind::Dense:
  case Step::Kind::BlockRow:
    return std::make_unique<FullWalker>(builder, tensor, step);
  case Step::Kind::Compressed:
  case Step::Kind::Singleton:
    return std::make_unique<ListWalker>(builder, tensor, step);
  case Step::Kind::BlockColumn:
    return std::make_unique<BlockColumnWalker>(builder, tensor, step);
  case Step::Kind::TwoOfFour:
    return std::make_unique<TwoOfFourWalker>(builder, tensor, step);
  }
  llvm_unreachable("every kind of step has a walker");
}

} // namespace spcc::loops
