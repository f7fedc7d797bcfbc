#include "passes/sparsify/loops/tasks/WholeReductions.h"

#include "passes/sparsify/kernel/Combiner.h"
#include "passes/sparsify/loops/tasks/Threads.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::loops {

/// Runs a reduction that no loop encloses on all threads. Each chunk leaves its
/// value and count in memory, and they are combined in the order of the chunks.
static Values reduceInParallel(TileBuilder &builder, Schedule &schedule, ReduceOp reduce,
                               Value chunks, const DenseMap<Value, Value> &known) {
  Monoid monoid = Monoid::of(reduce.getCombiner()).value();
  Type element = reduce.getValues()[0].getType();
  auto array = [&](Type type) -> Value {
    return builder.make<AllocOp>(Builder::tensorType(chunks, type), chunks, nullptr);
  };
  Value values = array(element);
  Value counts = array(builder.getI64Type());
  inParallel(builder, chunks, [&](Value chunk, Value worker) {
    Generator generator(builder, schedule, worker,
                        shareOf(builder, schedule, reduce.getVariables().front(), chunk, chunks));
    for (auto [result, value] : known)
      generator.bind(result, value);
    Value init = generator.evaluate(reduce.getInits()[0]).scalar();
    Tiles partial = generator.reduce(reduce, {builder.select(builder.equal(chunk, builder.index(0)),
                                                             init, monoid.identity(builder))});
    builder.store(partial[0].scalar(), builder.make<ValuesOp>(values), chunk);
    builder.store(partial[1].scalar(), builder.make<ValuesOp>(counts), chunk);
  });
  auto add = [&](Value chunk, ValueRange total) {
    Value value = builder.load(element, builder.make<ValuesOp>(values), chunk);
    Value count = builder.load(builder.getIndexType(), builder.make<ValuesOp>(counts), chunk);
    return Values{monoid.combine(builder, total[0], value), builder.add(total[1], count)};
  };
  return builder.forLoop(builder.index(0), chunks, builder.index(1),
                         {monoid.identity(builder), builder.index(0)}, add);
}

SmallVector<ReduceOp> wholeReductionsOf(ComputeOp kernel) {
  return llvm::filter_to_vector(kernel.getBody().getOps<ReduceOp>(), [&](ReduceOp reduce) {
    return kernel.getVariables().empty() && Monoid::of(reduce.getCombiner()) &&
           !reduce.getVariables().empty() &&
           reduce.getExtents().front().getParentBlock() != reduce->getBlock();
  });
}

DenseMap<Value, Value> reduceWholeTensors(TileBuilder &builder, Schedule &schedule) {
  DenseMap<Value, Value> known;
  for (ReduceOp reduce : wholeReductionsOf(schedule.kernel)) {
    Value chunks = chunksFor(builder, schedule, reduce);
    if (isOneInteger(chunks))
      continue;
    Values totals = reduceInParallel(builder, schedule, reduce, chunks, known);
    for (auto [result, total] : llvm::zip(reduce.getResults(), totals))
      known[result] = total;
  }
  return known;
}

} // namespace spcc::loops
