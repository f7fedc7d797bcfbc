#include "passes/sparsify/plan/Streams.h"

#include "passes/sparsify/kernel/Combiner.h"
#include "passes/sparsify/plan/Estimates.h"
#include "passes/sparsify/plan/Inline.h"
#include "passes/sparsify/plan/Products.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::plan {

/// As many rows as a CPU follows at once.
constexpr int64_t kStreams = 8;

/// Whether a sum goes down the columns of a large operand, too few times to repay a packed copy.
static bool goesDownColumns(ComputeOp map, ReduceOp sum) {
  constexpr double kWideRow = 512;
  constexpr double kLarge = 1 << 18;
  constexpr double kFewUses = 40;
  Value lanes = map.getVariables().back();
  Values cell{sum.getVariables().front(), lanes};
  Dependencies dependencies;
  auto reads = llvm::filter_to_vector(collect<ReadOp>(sum),
                                      [&](ReadOp read) { return dependencies.has(read, lanes); });
  if (reads.size() != 1 ||
      !llvm::all_of(cell, [](Value variable) { return getConstantIntValue(extentOf(variable)); }))
    return false;
  Value weight = reads[0];
  return dependencies.has(weight, cell[0]) && pointCount(lanes) >= kWideRow &&
         pointCount(cell) >= kLarge && dependencies.of(weight).size() == cell.size() &&
         dependencies.motion(Reference{reads[0].getTensor(), reads[0].getCoordinates()}, lanes) ==
             Motion::Consecutive &&
         pointCount(map.getVariables()) < kFewUses * pointCount(lanes);
}

static void stream(ComputeOp map, ReduceOp sum) {
  Builder builder(map.getLoc(), map);
  Monoid monoid = Monoid::of(sum.getCombiner()).value();
  Type type = sum.getValues()[0].getType();
  Values sizes = map.getExtents();
  Value depth = extentsOf(builder, map, sum.getVariables()).front();
  Value streams = builder.index(kStreams);
  Values extents{builder.fold<arith::CeilDivUIOp>(depth, streams)};
  extents.append(sizes);
  auto entry = [&](ValueRange point) {
    Value first = builder.multiply(point.front(), streams);
    Value count = isZeroInteger(builder.remainder(depth, streams))
                      ? streams
                      : builder.minimum(streams, builder.subtract(depth, first));
    auto term = [&](ValueRange step) {
      return Copier(builder, map)
          .map(map.getVariables(), point.drop_front())
          .map(sum.getVariables(), builder.fold<StrideOp>(step[0], first, builder.index(1)))
          .all(sum.getTerm().getValues());
    };
    return Builder::Entry{builder.reduce(count, builder.zero(type), term, monoid.combiner(builder)),
                          point.drop_front()};
  };
  ComputeOp scatter =
      builder.scatter(extents, sizes, builder.zero(type), entry, monoid.combiner(builder));
  builder.setInsertionPoint(sum);
  sum.getValues()[0].replaceAllUsesWith(builder.read(scatter.getResult(0), map.getVariables()));
}

void streamWideOperand(ComputeOp map) {
  if (!map.isMap() || map.getVariables().empty() || isSparse(map.getResult(0)) || hasPatterns(map))
    return;
  for (ReduceOp sum : map.getBody().getOps<ReduceOp>())
    if (asSum(sum.getValues()[0]) && sum.getVariables().size() == 1 &&
        matchPattern(sum.getTerm().getWhere(), m_One()) && goesDownColumns(map, sum))
      stream(map, sum);
  eraseDeadCode(map);
}

} // namespace spcc::plan
