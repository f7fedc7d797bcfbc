#include "passes/rewrite/derived/Derived.h"

using namespace mlir;
using namespace spcc::hlo;

namespace spcc::rewrite {
namespace {

/// The coordinates of the element that `select` picks in each window: -1 if all of it is padding.
Values selectInWindows(Expander &e, ListRef windowsShape) {
  Value operand = e.inputs[0];
  Values sizes = e.sizes(operand);
  Values inputs{operand};
  Values inits{e.numberLike(operand, 0)};
  for (int64_t dimension : llvm::seq(rankOf(operand))) {
    inputs.push_back(e.iota(sizes, e.getI64Type(), dimension));
    inits.push_back(e.integer(-1));
  }
  SmallVector<Type> types = llvm::map_to_vector(inputs, [&](Value input) -> Type {
    return RankedTensorType::get(windowsShape, elementOf(input));
  });
  List ones(sizes.size(), 1);
  auto windows = e.make<ReduceWindowOp>(types, inputs, inits, e.listOption("window_dimensions"),
                                        e.listOption("window_strides"), ones, ones,
                                        e.listOption("padding_low"), e.listOption("padding_high"));
  inits.append(Values(inits));
  e.fill(windows.getBody(), scalarsOf(inits), [&](ValueRange pair) {
    ValueRange best = pair.take_front(inputs.size());
    ValueRange next = pair.drop_front(inputs.size());
    auto isPadding = [&](ValueRange entry) { return e.apply(Kind::Lt, {entry[1], e.integer(0)}); };
    Value prefersBest = inlineRegion(e, e.op->getRegion(0), {best[0], next[0]}).front();
    Value wins = e.apply(Kind::And, {e.apply(Kind::Not, isPadding(best)), prefersBest});
    Value keepsBest = e.apply(Kind::Or, {wins, isPadding(next)});
    Values chosen;
    for (auto [old, candidate] : llvm::zip(best, next))
      chosen.push_back(e.select(keepsBest, old, candidate));
    return chosen;
  });
  return windows.getResults().drop_front();
}

} // namespace

/// A reduce_window finds the coordinates, and a scatter adds the source there.
Expansion expandSelectAndScatter(Expander &e) {
  Value operand = e.inputs[0];
  Value source = e.inputs[1];
  Value init = e.inputs[2];
  int64_t rank = rankOf(operand);
  if (!e.check.type("source", source, List(rank, ShapedType::kDynamic), elementOf(operand)) ||
      !e.check.type("init_value", init, {}, elementOf(operand)) ||
      !e.check.region("select", e.op->getRegion(0), scalarsOf({operand, operand}),
                      scalarOf(e.getI1Type())))
    return {};
  Value indices = rank == 0 ? e.vectorOf({}) : e.stack(selectInWindows(e, shapeOf(source)), rank);
  List all = otherDimensions(rank, {});
  auto scatter = e.make<ScatterOp>(e.resultType(), e.broadcast(init, e.sizes(operand)), indices,
                                   source, List(), all, List(), List(), all, rank);
  scatter.getBody().takeBody(e.op->getRegion(1));
  return scatter.getResult(0);
}

Expansion expandSetDimensionSize(Expander &e) {
  Value operand = e.inputs[0];
  int64_t dimension = e.integerOption("dimension");
  if (!e.check.dimension("dimension", dimension, rankOf(operand)) ||
      !e.check.type("size", e.inputs[1], {}, e.getI32Type()))
    return {};
  return e.slice(operand, dimension, e.integer(0), e.convert(e.inputs[1], e.getI64Type()));
}

/// A stable sort along the last dimension, so that ties keep the lower index.
Expansion expandTopK(Expander &e) {
  Value operand = e.inputs[0];
  int64_t k = e.integerOption("k");
  if (!e.check.rank("the operand", operand, 1) ||
      !e.check.elementIn("the operand", operand, Bits | Floats))
    return {};
  int64_t last = rankOf(operand) - 1;
  int64_t size = shapeOf(operand).back();
  if (!e.check.that(k >= 0 && (!isStatic(size) || k <= size), "k is ", k,
                    ", which does not fit the last dimension of ", Bracketed{shapeOf(operand)}))
    return {};
  Value indices = e.iota(e.sizes(operand), e.getI32Type(), last);
  auto sort = e.make<SortOp>(TypeRange{typeOf(operand).dropEncoding(), indices.getType()},
                             ValueRange{operand, indices}, last);
  e.fill(sort.getBody(), scalarsOf({operand, operand, indices, indices}), [&](ValueRange pairs) {
    return Values{e.apply(e.booleanOption("largest") ? Kind::Gt : Kind::Lt, pairs.take_front(2),
                          isIn(operand.getType(), Floats))};
  });
  return llvm::map_to_vector(sort.getResults(), [&](Value sorted) {
    return e.slice(sorted, last, e.integer(0), e.integer(k));
  });
}

/// The dimensions of `index` after the batch take the place of dimension `dim`.
Expansion expandTorchIndexSelect(Expander &e) {
  Value operand = e.inputs[0];
  Value index = e.inputs[1];
  int64_t rank = rankOf(operand);
  int64_t along = e.integerOption("dim");
  int64_t batches = e.integerOption("batch_dims");
  along += along < 0 ? rank : 0;
  batches += batches < 0 ? rankOf(index) : 0;
  if (!e.check.dimension("dim", along, rank) ||
      !e.check.dimension("batch_dims", batches, std::min(along, rankOf(index)) + 1))
    return {};
  List batching = otherDimensions(batches, {});
  List offsets;
  Values sizes(rank, e.integer(1));
  for (int64_t dimension : otherDimensions(rank, batching, along)) {
    offsets.push_back(dimension < along ? dimension : dimension - 1 + rankOf(index) - batches);
    sizes[dimension] = e.size(operand, dimension);
  }
  return e.make<GatherOp>(e.resultType(), operand, index, e.vectorOf(sizes), offsets, List{along},
                          batching, batching, List{along}, rankOf(index), List());
}

} // namespace spcc::rewrite
