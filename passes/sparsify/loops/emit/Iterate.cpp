#include "passes/sparsify/loops/emit/Generator.h"

#include "passes/sparsify/loops/emit/GroupWalker.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::loops {

struct Generator::Cursor {
  /// Both null for a range, whose cursor is its coordinate.
  const Access *access;
  Walker *walker;
  Fiber fiber;
  std::optional<Variable> current = {};
};

void Generator::iterate(Nest nest, ValueRange variables, Inside inside) {
  builder.ifThen(mayHold(nest.where()), [&] {
    Scope scope(*this);
    assume(nest.where());
    if (variables.empty()) {
      inside();
      return;
    }
    hoist(nest.body());
    withMaps(nest, variables.front(), [&] {
      if (const Access *access = schedule.flatAccess(nest))
        return flatLoop(nest, *access, inside);
      shorterLoop(nest, variables.front(), [&] { iterate(nest, variables.drop_front(), inside); });
    });
  });
}

void Generator::flatLoop(Nest nest, const Access &access, Inside inside) {
  bool isShared = share.variable == nest.variables().front();
  Value begin = isShared ? share.begin : builder.index(0);
  Value end = isShared ? share.end : builder.make<ValueCountOp>(access.pattern);
  tiledLoop(nest.variables().back(), begin, end, Length::Any, [&](const Tile &position) {
    // Nothing reads the variables, but what depends on them can now be built.
    for (Value variable : nest.variables())
      bind(variable, position);
    stepAll(access, position);
    inside();
  });
}

Generator::Cursor Generator::cursorOf(const Driver &driver, Value variable) {
  bool isShared = share.variable == variable;
  Value begin = isShared ? share.begin : builder.index(0);
  Value end = isShared ? share.end : evaluate(extentOf(variable)).scalar();
  if (driver.access) {
    Progress &progress = advance(*driver.access);
    Walker *walker = driver.access->walkers[progress.steps].get();
    Fiber fiber = walker->children(progress.position());
    if (isShared)
      fiber = {walker->lowerBound(fiber, begin), walker->lowerBound(fiber, end), fiber.parent};
    return {driver.access, walker, fiber};
  }
  if (BandOp band = driver.band) {
    bool isColumn = band.getColumn() == variable;
    Value other = evaluate(isColumn ? band.getRow() : band.getColumn()).scalar();
    int64_t low = isColumn ? band.getLowAttr().getInt() : -band.getHighAttr().getInt();
    Value first = builder.add(other, builder.index(low));
    begin = builder.maximum(begin, first);
    end = builder.minimum(end, builder.add(first, builder.index(bandWidth(band))));
    end = builder.maximum(begin, end);
  } else if (driver.gate) {
    end = builder.select(mayHold(driver.gate), end, begin);
  }
  return {nullptr, nullptr, {begin, end, {}}};
}

void Generator::follow(ArrayRef<Cursor> followers, Value coordinate) {
  for (const Cursor &follower : followers) {
    Value cursor = follower.walker->skipBelow(follower.fiber, follower.current->get(), coordinate);
    Position child = follower.walker->match(follower.fiber, cursor, coordinate);
    follower.current->set(child.runEnd ? child.runEnd : cursor);
    step(*follower.access, child);
  }
}

/// Where an intersection meets a hub, the short side leads and searches the long one. Otherwise
/// each of the hub's neighbours would go through all the others.
void Generator::shorterLoop(Nest nest, Value variable, Inside inside) {
  constexpr int64_t kSearchCost = 64;
  const Cover &cover = schedule.drivers.of(variable);
  const Access *usual = cover.soleAccess();
  if (!usual || !cover.alternative || cover.alternative == usual || share.variable == variable)
    return loop(nest, variable, inside);
  Cursor other = cursorOf({.access = cover.alternative}, variable);
  if (other.walker->repeats())
    return loop(nest, variable, inside);
  auto length = [&](const Fiber &fiber) { return builder.subtract(fiber.end, fiber.begin); };
  Value isHub = builder.less(builder.multiply(length(other.fiber), builder.index(kSearchCost)),
                             length(cursorOf({.access = usual}, variable).fiber));
  auto search = [&](Value cursor, ValueRange) {
    Scope scope(*this);
    bind(variable, other.walker->coordinate(other.fiber, cursor));
    step(*other.access, {other.walker->position(other.fiber, cursor), builder.boolean(true)});
    inside();
    return Values();
  };
  builder.ifElse(
      builder.unlikely(isHub),
      [&] {
        return builder.forLoop(other.fiber.begin, other.fiber.end, builder.index(1), {}, search);
      },
      [&] {
        Scope scope(*this);
        loop(nest, variable, inside);
        return Values();
      });
}

void Generator::loop(Nest nest, Value variable, Inside inside) {
  const Cover &cover = schedule.drivers.of(variable);
  if (schedule.slicing && variable == schedule.slicing->row)
    return sliceLoop(inside);
  if (schedule.isSliced(cover.soleAccess()))
    return stepLoop(*cover.soleAccess(), inside);
  // Other lists keep pace with the loop, unless each run of it would go through
  // the same list again: those are searched.
  SmallVector<Cursor> followers;
  for (const Access *access : schedule.accesses.within(nest.get())) {
    if (cover.has(access) ||
        schedule.drivers.listingStep(*access, variable) != advance(*access).steps ||
        (!cover.drivers.empty() && schedule.drivers.hasInvariantFiber(*access, variable)))
      continue;
    Cursor &follower = followers.emplace_back(cursorOf({.access = access}, variable));
    follower.current.emplace(builder, follower.fiber.begin);
  }
  SmallVector<Cursor> cursors;
  for (const Driver &driver : cover.drivers)
    cursors.push_back(cursorOf(driver, variable));
  if (cursors.empty())
    cursors.push_back(cursorOf({}, variable));

  auto visit = [&] {
    follow(followers, evaluate(variable).scalar());
    if (cover.isExact && isBound(nest.where()))
      bind(nest.where(), builder.boolean(true));
    inside();
  };
  const Cursor &sole = cursors.front();
  if (cursors.size() > 1 || (sole.walker && sole.walker->repeats())) {
    mergeLoop(variable, cursors, visit);
    return;
  }
  if (sole.walker && sole.walker->asGroups() && share.variable != variable)
    return groupLoop(variable, sole, visit);
  if (sole.walker)
    return fiberLoop(variable, sole, visit);
  tiledLoop(variable, sole.fiber.begin, sole.fiber.end, Length::Any, [&](const Tile &cursor) {
    bind(variable, cursor);
    if (variable == schedule.panels.laneVariable && !cursor.isScalar())
      packPanels();
    visit();
  });
}

void Generator::fiberLoop(Value variable, const Cursor &sole, Inside inside) {
  const Access &access = *sole.access;
  Value distance = access.coordinates.back() == variable ? distanceFor(access) : builder.index(0);
  auto run = [&](bool prefetches) {
    tiledLoop(variable, sole.fiber.begin, sole.fiber.end, Length::Short, [&](const Tile &cursor) {
      if (prefetches)
        prefetchEntries(access, cursor, distance);
      if (cursor.isScalar()) {
        if (access.coordinates.back() == variable)
          prefetchFibers(access, cursor.scalar());
        bind(variable, sole.walker->coordinate(sole.fiber, cursor.scalar()));
        step(access, {sole.walker->position(sole.fiber, cursor.scalar()), builder.boolean(true)});
      } else {
        builder.shape.deadLanesAreInRange = true;
        bind(variable, sole.walker->coordinates(cursor));
        stepAll(access, cursor);
      }
      inside();
    });
    return Values();
  };
  builder.ifElse(
      builder.unequal(distance, builder.index(0)), [&] { return run(true); },
      [&] { return run(false); });
}

/// A loop over groups, around one of known length over their members. The rows of a tile take each
/// step together.
void Generator::groupLoop(Value variable, const Cursor &cursor, Inside inside) {
  GroupWalker &walker = *cursor.walker->asGroups();
  const Fiber &fiber = cursor.fiber;
  Value zero = builder.index(0);
  Tile rows = schedule.inStep == cursor.access ? builder.stepsFrom(zero, /*byLane=*/false) : zero;
  auto visitMembers = [&](Value group, Value count) {
    tiledLoop(variable, zero, count, Length::Any, [&](const Tile &member) {
      bind(variable,
           builder.applyToFirstLanes({member, walker.isBlock() ? zero : rows}, [&](ValueRange in) {
             return walker.coordinateOf(fiber, {group, in[0], in[1]}, builder.boolean(true));
           }));
      stepAll(*cursor.access, builder.applyToFirstLanes({member, rows}, [&](ValueRange in) {
        return walker.positionOf(fiber, {group, in[0], in[1]});
      }));
      inside();
    });
  };
  Value size = builder.index(walker.groupSize());
  Value end = builder.divide(fiber.end, size);
  builder.forLoop(builder.divide(fiber.begin, size), end, builder.index(1), {},
                  [&](Value group, ValueRange) {
                    visitMembers(group, size);
                    return Values();
                  });
  builder.ifThen(walker.overhangs(),
                 [&] { visitMembers(end, builder.remainder(fiber.end, size)); });
}

/// One loop for a union of any width: each trip takes the least coordinate, and
/// moves on the cursors that have it.
void Generator::mergeLoop(Value variable, ArrayRef<Cursor> cursors, Inside inside) {
  Value never = builder.index(std::numeric_limits<int64_t>::max());
  auto isLeft = [&](Value current, const Cursor &cursor) {
    return builder.less(current, cursor.fiber.end);
  };
  auto anyLeft = [&](ValueRange currents) {
    Value any = builder.boolean(false);
    for (auto [current, cursor] : llvm::zip(currents, cursors))
      any = builder.either(any, isLeft(current, cursor));
    return any;
  };
  auto trip = [&](ValueRange currents) {
    Scope scope(*this);
    Values heads;
    Value least = never;
    for (auto [current, cursor] : llvm::zip(currents, cursors)) {
      Value isValid = cursors.size() == 1 ? builder.boolean(true) : isLeft(current, cursor);
      Value head =
          cursor.walker ? cursor.walker->coordinate(cursor.fiber, current, isValid) : current;
      heads.push_back(builder.select(isValid, head, never));
      least = builder.minimum(heads.back(), least);
    }
    bind(variable, least);
    Values next;
    for (auto [current, cursor, head] : llvm::zip(currents, cursors, heads)) {
      Position child{current, builder.equal(head, least)};
      next.push_back(builder.add(current, builder.toIndex(child.present)));
      if (!cursor.walker)
        continue;
      child.at = cursor.walker->position(cursor.fiber, current);
      if (cursor.walker->repeats())
        child.runEnd = next.back() = cursor.walker->endOfRun(cursor.fiber, current, least);
      step(*cursor.access, child);
    }
    inside();
    return next;
  };
  builder.whileLoop(llvm::map_to_vector(cursors, [](const Cursor &c) { return c.fiber.begin; }),
                    anyLeft, trip);
}

Value Generator::endOfShare(const Access &access) {
  if (schedule.slicing || !isRows(formatOf(access.pattern.getType())))
    return nullptr;
  if (!share.variable)
    return builder.make<ValueCountOp>(access.pattern);
  if (access.steps.size() != 2 || share.variable != access.coordinates.front())
    return nullptr;
  return access.walkers.back()->loadPosition(share.end, builder.boolean(true));
}

} // namespace spcc::loops
