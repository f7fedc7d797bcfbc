#include "passes/sparsify/kernel/Combiner.h"
#include "passes/sparsify/loops/Generator.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::loops {

/// Folds vectors, and then their lanes, pairwise.
static Value foldLanes(Builder &builder, const Monoid &monoid, Values vectors) {
  for (size_t next = 0; next + 1 < vectors.size(); next += 2)
    vectors.push_back(monoid.combine(builder, vectors[next], vectors[next + 1]));
  Value vector = vectors.back();
  for (int64_t half = cast<VectorType>(vector.getType()).getNumElements() / 2; half > 0;
       half /= 2) {
    auto lanes = [&](int64_t first) -> Value {
      return builder.make<vector::ShuffleOp>(vector, vector,
                                             llvm::to_vector(llvm::seq(first, first + half)));
    };
    Value low = lanes(0);
    vector = monoid.combine(builder, low, lanes(half));
  }
  return builder.make<vector::ExtractOp>(vector, 0);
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
    Tile total;
    total.byRow = all.byRow;
    for (ArrayRef<Value> rest = all.parts; !rest.empty(); rest = rest.drop_front(unrolling.vectors))
      total.parts.push_back(foldLanes(builder, monoid, Values(rest.take_front(unrolling.vectors))));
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
  auto bits = VectorType::get(1, builder.getIntegerType(builder.shape.width));
  for (auto [number, part] : llvm::enumerate(lanes.parts)) {
    if (number % builder.shape.vectors == 0)
      count.parts.push_back(builder.index(0));
    Value word = builder.make<vector::ExtractOp>(builder.make<vector::BitCastOp>(bits, part), 0);
    count.parts.back() =
        builder.add(count.parts.back(), builder.toIndex(builder.make<LLVM::CtPopOp>(word)));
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

} // namespace spcc::loops
