#include "passes/sparsify/plan/SparseSelections.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::plan {

bool isSelection(ReduceOp reduce) {
  Block &combiner = reduce.getCombiner().front();
  size_t count = reduce.getValues().size();
  // For each value that is one of two arguments, which pair they are.
  DenseMap<Value, size_t> pairs;
  for (BlockArgument argument : combiner.getArguments())
    pairs[argument] = argument.getArgNumber() % count;
  for (Operation &op : combiner.without_terminator()) {
    bool isLogic = isa<arith::AndIOp, arith::OrIOp, arith::XOrIOp, arith::ConstantOp>(op);
    if (isLogic && llvm::none_of(op.getOperands(), [&](Value v) { return pairs.contains(v); }))
      continue;
    bool picks = isa<arith::SelectOp, arith::MaximumFOp, arith::MinimumFOp, arith::MaxSIOp,
                     arith::MinSIOp, arith::MaxUIOp, arith::MinUIOp>(op);
    if (!picks && !isa<arith::CmpFOp, arith::CmpIOp>(op))
      return false;
    OperandRange both = op.getOperands().take_back(2);
    size_t pair = pairs.lookup_or(both[0], count);
    if (pair == count || pair != pairs.lookup_or(both[1], count))
      return false;
    if (picks)
      pairs[op.getResult(0)] = pair;
  }
  return llvm::all_of(combiner.back().getOpOperands(), [&](OpOperand &result) {
    return pairs.lookup_or(result.get(), count) == result.getOperandNumber();
  });
}

Values selectSparsely(Builder &builder, ReduceOp reduce, Value support, ValueRange backgrounds) {
  Value variable = reduce.getVariables().front();
  Block &combiner = reduce.getCombiner().front();
  size_t count = backgrounds.size();
  Dependencies dependencies;
  Values fixed = llvm::filter_to_vector(
      backgrounds, [&](Value background) { return !dependencies.has(background, variable); });
  Values outside = Copier(builder, reduce).all(fixed);

  auto combine = [&](ValueRange earlier, ValueRange later) {
    return Copier(builder, reduce)
        .map(combiner.getArguments().take_front(count), earlier)
        .map(combiner.getArguments().drop_front(count), later)
        .all(combiner.back().getOperands());
  };
  auto skipped = [&](Value index) {
    return Copier(builder, reduce).map(fixed, outside).map(variable, index).all(backgrounds);
  };
  // The running values end in the first index that they have not taken in.
  auto afterGap = [&](ValueRange running, Value end) {
    Values values = combine(running.drop_back(), skipped(running.back()));
    values = combine(values, skipped(builder.subtract(end, builder.index(1))));
    Value hasGap = builder.less(running.back(), end);
    for (auto [value, old] : llvm::zip(values, running))
      value = builder.select(hasGap, value, old);
    return values;
  };
  auto term = [&](ValueRange point) {
    Copier copy(builder, reduce);
    Values values = copy.map(variable, point).all(reduce.getTerm().getValues());
    values.push_back(point.front());
    return Builder::Entry{.values = values, .where = copy(support)};
  };
  auto step = [&](ValueRange running, ValueRange next) {
    Values values = combine(afterGap(running, next.back()), next.drop_back());
    values.push_back(builder.add(next.back(), builder.index(1)));
    return values;
  };
  Values inits = reduce.getInits();
  inits.push_back(builder.index(0));
  ReduceOp sparse = builder.reduceWhere(reduce.getExtents(), inits, term, step);
  return afterGap(sparse.getValues(), reduce.getExtents().front());
}

} // namespace spcc::plan
