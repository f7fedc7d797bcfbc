#include "passes/sparsify/loops/emit/Walker.h"

#include "passes/sparsify/loops/emit/GroupWalker.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::loops {

Walker::Walker(TileBuilder &builder, Value tensor, Step step)
    : builder(builder), tensor(tensor), format(formatOf(tensor.getType())), step(step) {}

const Level &Walker::level(int offset) const { return format.getLevels()[step.level + offset]; }

int64_t Walker::interleaving() const {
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

Value Walker::loadPosition(Value index, Value condition) {
  return builder.toIndex(builder.loadIf(condition,
                                        builder.getIntegerType(format.getPositionWidth()),
                                        builder.make<PositionsOp>(tensor, step.level), index));
}

Value Walker::loadCoordinate(Value index, Value condition) {
  return builder.toIndex(builder.loadIf(condition,
                                        builder.getIntegerType(format.getCoordinateWidth()),
                                        builder.make<CoordinatesOp>(tensor, step.level),
                                        builder.multiply(index, builder.index(interleaving()))));
}

Tile Walker::coordinates(const Tile &cursors) {
  Type element = builder.getIntegerType(format.getCoordinateWidth());
  Value array = builder.make<CoordinatesOp>(tensor, step.level);
  Value first = cursors.scalar();
  if (interleaving() > 1) {
    Values lanes = llvm::map_to_vector(llvm::seq(builder.shape.width), [&](int64_t lane) {
      return builder.shape.tailMask && lane > 0
                 ? coordinatesAhead(first, builder.index(lane), 1).front()
                 : loadCoordinate(builder.add(first, builder.index(lane)), builder.boolean(true));
    });
    auto type = VectorType::get(builder.shape.width, builder.getIndexType());
    return {builder.make<vector::FromElementsOp>(type, lanes), Motion::Other};
  }
  // Dead lanes read on into the next fibers, so that each lane can be a scalar load. Only the end
  // of the array goes through a masked copy.
  Value copy = builder.stack(element, builder.shape.width);
  Value overruns =
      builder.shape.tailMask
          ? builder.unlikely(builder.less(builder.subtract(builder.make<ValueCountOp>(tensor),
                                                           builder.index(builder.shape.width)),
                                          first))
          : builder.boolean(false);
  auto throughCopy = [&] {
    builder.store(builder.loadTile(element, array, cursors, builder.boolean(true)).scalar(), copy);
    return Values{copy};
  };
  auto inPlace = [&] { return Values{builder.at(array, element, first)}; };
  Value address = builder.ifElse(overruns, throughCopy, inPlace).front();
  return {builder.toIndex(builder.load(VectorType::get(builder.shape.width, element), address)),
          Motion::Other};
}

Values Walker::coordinatesAhead(Value cursor, Value distance, int64_t count) {
  Value last = builder.subtract(builder.make<ValueCountOp>(tensor), builder.index(count));
  Value first = builder.minimum(builder.add(cursor, distance), last);
  return llvm::map_to_vector(llvm::seq(count), [&](int64_t next) {
    return loadCoordinate(builder.add(first, builder.index(next)), builder.boolean(true));
  });
}

Value Walker::coordinate(const Fiber &fiber, Value cursor) {
  return coordinate(fiber, cursor, builder.boolean(true));
}

Value Walker::lowerBound(const Fiber &fiber, Value target) {
  auto isOpen = [&](ValueRange range) { return builder.less(range[0], range[1]); };
  auto halve = [&](ValueRange range) {
    Value middle = builder.divide(builder.add(range[0], range[1]), builder.index(2));
    Value isBelow = builder.less(coordinate(fiber, middle), target);
    return Values{builder.select(isBelow, builder.add(middle, builder.index(1)), range[0]),
                  builder.select(isBelow, range[1], middle)};
  };
  return builder.whileLoop({fiber.begin, fiber.end}, isOpen, halve).front();
}

Value Walker::skipBelow(const Fiber &fiber, Value cursor, Value target) {
  auto isBelow = [&](ValueRange in) {
    Value isValid = builder.less(in[0], fiber.end);
    return builder.both(isValid, builder.less(coordinate(fiber, in[0], isValid), target));
  };
  auto advance = [&](ValueRange in) { return Values{builder.add(in[0], builder.index(1))}; };
  return builder.whileLoop(cursor, isBelow, advance).front();
}

// Long runs go by in strides, and the last stride is counted without a branch.
Value Walker::endOfRun(const Fiber &fiber, Value cursor, Value target) {
  constexpr int64_t kStride = 8;
  Value stride = builder.index(kStride);
  auto fits = [&](Value from) { return builder.less(builder.add(from, stride), fiber.end); };
  auto goesOn = [&](ValueRange from) {
    Value isValid = fits(from[0]);
    Value later = coordinate(fiber, builder.add(from[0], stride), isValid);
    return builder.both(isValid, builder.equal(later, target));
  };
  cursor = builder
               .whileLoop(cursor, goesOn,
                          [&](ValueRange from) { return Values{builder.add(from[0], stride)}; })
               .front();
  auto count = [&] {
    int64_t distance = interleaving();
    Type element = builder.getIntegerType(format.getCoordinateWidth());
    auto type = VectorType::get(kStride * distance, element);
    Value all =
        builder.load(type, builder.at(builder.make<CoordinatesOp>(tensor, step.level), element,
                                      builder.multiply(cursor, builder.index(distance))));
    Value own = builder.make<vector::ShuffleOp>(
        all, all, llvm::map_to_vector(llvm::seq(kStride), [&](int64_t k) { return k * distance; }));
    Value wanted = builder.make<vector::BroadcastOp>(
        own.getType(), builder.toInteger(target, format.getCoordinateWidth()));
    return Values{builder.add(cursor, builder.countTrue(builder.equal(own, wanted)))};
  };
  auto walk = [&] {
    return Values{skipBelow(fiber, cursor, builder.add(target, builder.index(1)))};
  };
  return builder.ifElse(builder.unlikely(builder.negate(fits(cursor))), walk, count).front();
}

Position Walker::match(const Fiber &fiber, Value cursor, Value target) {
  Value isValid = builder.less(cursor, fiber.end);
  Position child{position(fiber, cursor),
                 builder.both(isValid, builder.equal(coordinate(fiber, cursor, isValid), target))};
  if (repeats())
    child.runEnd = endOfRun(fiber, cursor, target);
  return child;
}

Position Walker::locate(const Position &parent, Value coordinate) {
  Fiber fiber = children(parent);
  return match(fiber, lowerBound(fiber, coordinate), coordinate);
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
    return loadCoordinate(cursor, isValid);
  }
  bool repeats() const override {
    return !level().isUnique() && step.level + 1 < format.getLevels().size();
  }
  bool isContiguous() const override { return !repeats(); }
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
  case Step::Kind::TwoOfFour:
    return GroupWalker::create(builder, tensor, step);
  }
  llvm_unreachable("every kind of step has a walker");
}

} // namespace spcc::loops
