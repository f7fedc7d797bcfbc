#include "passes/sparsify/loops/tasks/Threads.h"

#include "runtime/Abi.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::loops {

/// A chunk must outweigh handing it to a thread, which takes about a microsecond.
constexpr double kCyclesPerChunk = 6000;
/// What a loop costs to start and end, mostly in a mispredicted branch.
constexpr double kCyclesPerLoop = 8;

Value fromDouble(TileBuilder &builder, Value number, double most) {
  number = builder.fold<arith::MinNumFOp>(number, builder.doubleOf(most));
  return builder.fold<arith::IndexCastOp>(
      builder.getIndexType(), builder.fold<arith::FPToSIOp>(builder.getI64Type(), number));
}

namespace {

/// Builds the arithmetic, in doubles, that estimates a nest's cycles.
class WorkEstimate {
public:
  WorkEstimate(TileBuilder &builder, Schedule &schedule) : builder(builder), schedule(schedule) {}

  /// For a nest that starts once at each of `outerPoints` points of `outer` loops.
  Value cycles(Nest nest, Value outerPoints, Values outer) {
    Value points = times(outerPoints, density(nest.where()));
    Value total = times(outerPoints, constant(kCyclesPerLoop));
    for (Value variable : nest.variables()) {
      double steps = schedule.unrolling(variable).width;
      points = times(points, times(extent(variable), constant(1 / steps)));
      outer.push_back(variable);
    }
    double ops = 1;
    nest.body().walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (auto reduce = dyn_cast<ReduceOp>(op)) {
        total = plus(total, cycles(reduce, startsOf(reduce, points, outer), outer));
        return WalkResult::skip();
      }
      if (isa<math::MathDialect>(op->getDialect()))
        ops += 8;
      else
        ops += schedule.accesses.of(op) ? 1 : 0.4;
      return WalkResult::advance();
    });
    return plus(total, times(points, constant(ops)));
  }

private:
  Value constant(double value) { return builder.doubleOf(value); }
  Value times(Value left, Value right) { return builder.fold<arith::MulFOp>(left, right); }
  Value plus(Value left, Value right) { return builder.fold<arith::AddFOp>(left, right); }
  Value over(Value left, Value right) {
    return times(left, builder.fold<arith::DivFOp>(constant(1), plus(right, constant(1))));
  }
  Value extent(Value variable) {
    // An extent that the kernel itself computes is not known yet.
    Value size = extentOf(variable);
    return schedule.kernel.getBody().isAncestor(size.getParentRegion()) ? constant(16)
                                                                        : builder.toDouble(size);
  }

  /// A reduction stands outside the innermost loops that it does not depend on.
  Value startsOf(ReduceOp reduce, Value points, ArrayRef<Value> outer) {
    for (Value variable : llvm::reverse(outer)) {
      if (schedule.dependencies.of(reduce).contains(variable) ||
          !schedule.drivers.of(variable).drivers.empty())
        break;
      points = over(times(points, constant(schedule.unrolling(variable).width)), extent(variable));
    }
    return points;
  }

  Value density(Value condition) {
    Operation *op = condition.getDefiningOp();
    if (auto stored = dyn_cast_if_present<StoredOp>(op)) {
      Value cells = constant(1);
      for (Value size : builder.sizes(stored.getTensor()))
        cells = times(cells, builder.toDouble(size));
      return over(builder.toDouble(builder.make<ValueCountOp>(stored.getTensor())), cells);
    }
    if (auto band = dyn_cast_if_present<BandOp>(op); band && isVariable(band.getColumn()))
      return builder.fold<arith::MinNumFOp>(
          constant(1),
          over(constant(static_cast<double>(bandWidth(band))), extent(band.getColumn())));
    if (!isa_and_present<arith::AndIOp, arith::OrIOp>(op))
      return constant(1);
    Value left = density(op->getOperand(0));
    Value right = density(op->getOperand(1));
    if (isa<arith::OrIOp>(op))
      return builder.fold<arith::MinNumFOp>(constant(1), plus(left, right));
    // Loops run through one side of an intersection, but a chain multiplies.
    return isChain(op) ? times(left, right) : builder.fold<arith::MinNumFOp>(left, right);
  }

  /// Whether each side has a variable of this nest that the other lacks.
  bool isChain(Operation *intersection) {
    auto hasOwn = [&](unsigned side) {
      return llvm::any_of(schedule.dependencies.of(intersection->getOperand(side)), [&](Value v) {
        return v.getParentBlock() == intersection->getBlock() &&
               !schedule.dependencies.has(intersection->getOperand(1 - side), v);
      });
    };
    return hasOwn(0) && hasOwn(1);
  }

  TileBuilder &builder;
  Schedule &schedule;
};

} // namespace

Value chunksForWork(TileBuilder &builder, Value cycles, int64_t chunksPerWorker) {
  Value perCycle = builder.doubleOf(1 / kCyclesPerChunk);
  Value worth = fromDouble(builder, builder.fold<arith::MulFOp>(cycles, perCycle), /*most=*/1e9);
  if (getConstantIntValue(worth).value_or(2) < 2)
    return builder.index(1);
  Value workers = builder.call("spcc_rt_workers", builder.getIndexType(), builder.context());
  Value most = builder.select(builder.equal(workers, builder.index(1)), workers,
                              builder.multiply(workers, builder.index(chunksPerWorker)));
  return builder.maximum(builder.minimum(worth, most), builder.index(1));
}

Value cyclesOf(TileBuilder &builder, Schedule &schedule, Nest nest) {
  Value once = builder.doubleOf(1);
  return WorkEstimate(builder, schedule).cycles(nest, once, {});
}

Value chunksFor(TileBuilder &builder, Schedule &schedule, Nest nest, Value costOfChunk) {
  Value cycles = cyclesOf(builder, schedule, nest);
  if (costOfChunk) {
    Value usual = builder.doubleOf(kCyclesPerChunk);
    Value share =
        builder.fold<arith::DivFOp>(usual, builder.fold<arith::AddFOp>(usual, costOfChunk));
    return chunksForWork(builder, builder.fold<arith::MulFOp>(cycles, share), 1);
  }
  // Where entries lead to other rows, a row's length says little of its work,
  // so there are more chunks than workers, for whoever is free to take.
  constexpr int64_t kUnevenChunks = 8;
  bool isUneven = llvm::any_of(schedule.accesses.within(nest.get()), [&](const Access *access) {
    return !llvm::is_contained(access->coordinates, nest.variables().front()) &&
           access->coordinates.size() > 1;
  });
  return chunksForWork(builder, cycles, isUneven ? kUnevenChunks : 1);
}

/// `total * part / parts`, without overflow.
static Value fraction(Builder &builder, Value total, Value part, Value parts) {
  Value rest = builder.multiply(builder.remainder(total, parts), part);
  return builder.add(builder.multiply(builder.divide(total, parts), part),
                     builder.divide(rest, parts));
}

Share between(TileBuilder &builder, Value extent, Value chunk, Value chunks,
              function_ref<Value(Value)> cut) {
  auto bound = [&](Value part, Value edgePart, Value edge) {
    return builder
        .ifElse(
            builder.equal(part, edgePart), [&] { return Values{edge}; },
            [&] { return Values{cut(part)}; })
        .front();
  };
  Value begin = bound(chunk, builder.index(0), builder.index(0));
  return {nullptr, begin, bound(builder.add(chunk, builder.index(1)), chunks, extent)};
}

Share evenShare(TileBuilder &builder, Value extent, int64_t step, Value chunk, Value chunks) {
  return between(builder, extent, chunk, chunks, [&](Value part) {
    Value tiles = builder.fold<arith::CeilDivUIOp>(extent, builder.index(step));
    return builder.multiply(fraction(builder, tiles, part, chunks), builder.index(step));
  });
}

Share sliceShare(TileBuilder &builder, Value slices, Value chunk) {
  Value shares =
      builder.load(builder.pointerType(), builder.field(slices, offsetof(rt::Slices, shares)));
  auto start = [&](Value part) {
    return builder.toIndex(builder.load(builder.getI32Type(), shares, part));
  };
  return {nullptr, start(chunk), start(builder.add(chunk, builder.index(1)))};
}

Value cutRows(TileBuilder &builder, Value pattern, Value rowWork, Value part, Value chunks) {
  return builder.call("spcc_rt_cut_rows", builder.getIndexType(),
                      {builder.make<HandleOp>(pattern), rowWork, part, chunks});
}

/// Cuts at the coordinates that stand at equal distances in a first level's list.
static Value cutByCoordinates(TileBuilder &builder, const Access &access, Value extent, Value part,
                              Value chunks) {
  Walker &walker = *access.walkers.front();
  Fiber all = walker.children({builder.index(0), builder.boolean(true)});
  Value cursor =
      builder.add(all.begin, fraction(builder, builder.subtract(all.end, all.begin), part, chunks));
  Value isValid = builder.less(cursor, all.end);
  return builder.select(isValid, walker.coordinate(all, cursor, isValid), extent);
}

Share shareOf(TileBuilder &builder, Schedule &schedule, Value variable, Value chunk, Value chunks) {
  if (isOneInteger(chunks))
    return {};
  Nest nest = Nest::of(variable);
  Value extent = extentOf(variable);
  auto accesses = schedule.accesses.within(nest.get());
  const auto *leader = llvm::find_if(accesses, [&](const Access *access) {
    return access->coordinates.front() == variable &&
           (access->steps.size() > 1 || !access->steps.front().isFull());
  });
  Share share;
  if (const Access *flat = schedule.flatAccess(nest)) {
    share = evenShare(builder, builder.make<ValueCountOp>(flat->pattern),
                      schedule.unrolling(nest.variables().back()).steps(), chunk, chunks);
  } else if (leader == accesses.end()) {
    share = evenShare(builder, extent, schedule.unrolling(variable).steps(), chunk, chunks);
  } else {
    const Access &access = **leader;
    // Rows that go in step start at a multiple of their number.
    Value rows = builder.index(schedule.unrolling(variable).rows);
    share = between(builder, extent, chunk, chunks, [&](Value part) {
      Value first =
          access.steps.front().isFull()
              ? cutRows(builder, access.pattern, builder.index(rt::kEntriesPerRow), part, chunks)
              : cutByCoordinates(builder, access, extent, part, chunks);
      return builder.multiply(builder.divide(first, rows), rows);
    });
  }
  share.variable = variable;
  return share;
}

Share shareOfRows(TileBuilder &builder, Schedule &schedule, Share rows) {
  rows.variable = schedule.kernel.getVariables().front();
  if (const Access *flat = schedule.flatAccess(schedule.kernel))
    for (Value *bound : {&rows.begin, &rows.end})
      *bound = flat->walkers.back()->loadPosition(*bound, builder.boolean(true));
  return rows;
}

void inParallel(TileBuilder &builder, Value chunks, function_ref<void(Value, Value)> task) {
  auto parallel = builder.make<ParallelOp>(chunks);
  OpBuilder::InsertionGuard guard(builder);
  Type index = builder.getIndexType();
  Block *body = builder.createBlock(&parallel.getBody(), {}, {index, index},
                                    {builder.getLoc(), builder.getLoc()});
  task(body->getArgument(0), body->getArgument(1));
  builder.make<YieldOp>(ValueRange());
}

} // namespace spcc::loops
