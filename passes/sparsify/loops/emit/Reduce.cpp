#include "passes/sparsify/kernel/Combiner.h"
#include "passes/sparsify/loops/emit/Generator.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::loops {

/// Folds a list by pairs, and then the results.
static Value foldPairs(Values list, function_ref<Value(Value, Value)> fold) {
  for (size_t next = 0; next + 1 < list.size(); next += 2)
    list.push_back(fold(list[next], list[next + 1]));
  return list.back();
}

/// Folds the lanes of each vector. Their count is a power of two, and they share the work.
static Values foldLanes(TileBuilder &builder, const Monoid &monoid, ValueRange vectors) {
  int64_t count = std::ssize(vectors);
  int64_t width = cast<VectorType>(vectors.front().getType()).getNumElements();
  auto foldShuffles = [&](Value a, Value b, int64_t lanes, function_ref<int64_t(int64_t)> source,
                          int64_t distance) {
    auto pick = [&](int64_t shift) -> Value {
      return builder.make<vector::ShuffleOp>(
          a, b, llvm::map_to_vector(llvm::seq(lanes), [&](int64_t lane) {
            return source(lane) + shift;
          }));
    };
    // AVX has an instruction for these three, which takes twice as long.
    Value first = builder.cpu.getVectorBits() > 128 && a != b ? builder.opaque(pick(0)) : pick(0);
    return monoid.combine(builder, first, pick(distance));
  };
  // In each group of `count` lanes, the first half takes neighbours from one vector, and the second
  // from the other.
  Value vector = foldPairs(vectors, [&](Value a, Value b) {
    auto source = [&](int64_t lane) {
      int64_t place = 2 * (lane % count);
      return (lane / count * count) + (place % count) + (place / count * width);
    };
    return foldShuffles(a, b, width, source, 1);
  });
  for (int64_t half = width / 2; half >= count; half /= 2)
    vector = foldShuffles(vector, vector, half, std::identity(), half);
  return llvm::map_to_vector(llvm::seq(count), [&](int64_t lane) -> Value {
    return builder.make<vector::ExtractOp>(vector, lane);
  });
}

namespace {

/// Running values in the lanes of a reduction's own loop.
class LaneAccumulator {
public:
  LaneAccumulator(TileBuilder &builder, Monoid monoid, Value identity, Unrolling unrolling,
                  bool byRow)
      : builder(builder), monoid(monoid), unrolling(unrolling) {
    TileShape outer = widen();
    lanes.emplace(builder, builder.spread(identity, byRow, /*byLane=*/true));
    builder.shape = outer;
  }

  const TileVariable &variable() const { return *lanes; }

  Tile total() {
    TileShape outer = widen();
    Tile all = lanes->get();
    builder.shape = outer;
    Values rows;
    for (ArrayRef<Value> rest = all.parts; !rest.empty(); rest = rest.drop_front(unrolling.vectors))
      rows.push_back(foldPairs(Values(rest.take_front(unrolling.vectors)),
                               [&](Value a, Value b) { return monoid.combine(builder, a, b); }));
    // Shuffles are cheapest within 16 bytes.
    size_t most = std::min<size_t>(16 / TileBuilder::byteSize(getElementTypeOrSelf(rows.front())),
                                   unrolling.width);
    Tile total;
    total.byRow = all.byRow;
    for (ArrayRef<Value> rest = rows; !rest.empty();
         rest = ArrayRef(rows).drop_front(total.parts.size()))
      llvm::append_range(
          total.parts,
          foldLanes(builder, monoid, rest.take_front(std::bit_floor(std::min(most, rest.size())))));
    return total;
  }

private:
  TileShape widen() {
    TileShape outer = builder.shape;
    builder.shape.vectors = unrolling.vectors;
    builder.shape.width = unrolling.width;
    return outer;
  }

  TileBuilder &builder;
  Monoid monoid;
  Unrolling unrolling;
  std::optional<TileVariable> lanes;
};

} // namespace

/// How many lanes of each row have a true condition.
static Tile countLanes(TileBuilder &builder, const Tile &condition) {
  Tile lanes = builder.spread(condition, /*byRow=*/false, /*byLane=*/true);
  Tile count;
  count.byRow = lanes.byRow;
  for (auto [number, part] : llvm::enumerate(lanes.parts)) {
    if (number % builder.shape.vectors == 0)
      count.parts.push_back(builder.index(0));
    count.parts.back() = builder.add(count.parts.back(), builder.countTrue(part));
  }
  return count;
}

Tiles Generator::reduce(ReduceOp reduce, ArrayRef<Tile> inits) {
  const Dependencies::Variables &outer = schedule.dependencies.of(reduce);
  bool byRow = outer.contains(builder.shape.rowVariable);
  bool byLane = outer.contains(builder.shape.laneVariable);
  SmallVector<TileVariable> running;
  for (const Tile &init : inits)
    running.emplace_back(builder, builder.spread(init, byRow, byLane));
  // A count is the same in all lanes unless its condition is not.
  Value where = reduce.getTerm().getWhere();
  bool isCounted = !reduce.getCount().use_empty();
  TileVariable count(
      builder, builder.spread(builder.index(0), byRow && isCounted,
                              byLane && isCounted &&
                                  schedule.dependencies.has(where, builder.shape.laneVariable)));

  Value last = reduce.getVariables().empty() ? nullptr : reduce.getVariables().back();
  std::optional monoid = Monoid::of(reduce.getCombiner());
  std::optional<LaneAccumulator> own;
  // An init that changes nothing can start each lane, and then needs no step of its own.
  bool isNeutral = monoid && inits[0].isScalar() && monoid->isIdentity(inits[0].scalar());
  if (last && monoid && unrollingOf(last).width > 1)
    own.emplace(builder, *monoid, isNeutral ? inits[0].scalar() : monoid->identity(builder),
                unrollingOf(last), byRow);
  bool isAllInLanes = true;

  iterate(reduce, reduce.getVariables(), [&] {
    bool inOwnLanes = own && builder.shape.laneVariable == last;
    isAllInLanes &= inOwnLanes;
    Tile holds = inOwnLanes ? builder.inLiveLanes(evaluate(where)) : evaluate(where);
    ArrayRef<TileVariable> targets = inOwnLanes ? ArrayRef(own->variable()) : running;
    Tiles terms = evaluate(reduce.getTerm().getValues());
    auto before = llvm::map_to_vector(targets, [](const TileVariable &v) { return v.get(); });
    for (auto [target, old, updated] :
         llvm::zip(targets, before, combine(reduce.getCombiner(), before, terms)))
      target.set(builder.choose(holds, updated, old));
    if (!isCounted)
      return;
    Tile added = inOwnLanes
                     ? countLanes(builder, holds)
                     : builder.apply(holds, [&](ValueRange in) { return builder.toIndex(in[0]); });
    count.set(builder.apply({count.get(), added},
                            [&](ValueRange in) { return builder.add(in[0], in[1]); }));
  });

  auto results = llvm::map_to_vector<2>(running, [](const TileVariable &v) { return v.get(); });
  if (own)
    results = isNeutral && isAllInLanes ? Tiles{own->total()}
                                        : combine(reduce.getCombiner(), results, own->total());
  results.push_back(count.get());
  return results;
}

bool Generator::isTurned(ReduceOp reduce) const {
  const TileShape &shape = builder.shape;
  return shape.laneVariable && schedule.turned.lookup(reduce) == shape.laneVariable &&
         shape.rows == 1;
}

// Lanes that would each gather a row of an operand go along those rows instead. The folds of their
// lanes then share the shuffles, and end as one vector.
Tiles Generator::reduceTurned(ReduceOp reduction) {
  SetVector<Value> used(reduction->operand_begin(), reduction->operand_end());
  getUsedValuesDefinedAbove(reduction->getRegions(), used);
  Tiles operands = evaluate(used.getArrayRef());
  Tiles results;
  {
    Scope scope(*this);
    for (auto [value, tile] : llvm::zip(used, operands))
      bind(value, builder.lanesToRows(tile));
    TileShape outer = std::exchange(builder.shape, {});
    builder.shape.take(outer.laneVariable, {.rows = outer.width});
    results = reduce(reduction, evaluate(reduction.getInits()));
  }
  return llvm::map_to_vector<2>(results,
                                [&](const Tile &tile) { return builder.rowsToLanes(tile); });
}

} // namespace spcc::loops
