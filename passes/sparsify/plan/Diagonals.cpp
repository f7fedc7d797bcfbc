#include "passes/sparsify/plan/Diagonals.h"

#include "passes/sparsify/kernel/Combiner.h"
#include "passes/sparsify/plan/Estimates.h"
#include "passes/sparsify/plan/Inline.h"
#include "passes/sparsify/plan/Products.h"
#include "passes/sparsify/plan/SparseValues.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::plan {

static ComputeOp diagonalMapOf(Operation *reference);

/// Whether a condition holds on all of a square map's diagonal and nowhere else.
static bool isDiagonal(ComputeOp map, Value condition) {
  Values cell = map.getStore().getCoordinates();
  if (cell.size() != 2 || !isEqualConstantIntOrValue(map.getSizes()[0], map.getSizes()[1]))
    return false;
  if (auto stored = condition.getDefiningOp<StoredOp>())
    return diagonalMapOf(stored) &&
           std::ranges::is_permutation(cell, Values(stored.getCoordinates()));
  auto band = condition.getDefiningOp<BandOp>();
  return band && band.getLow() == 0 && band.getHigh() == 0 &&
         std::ranges::is_permutation(cell, Values(band->getOperands()));
}

/// The map of the diagonal matrix that loop variables refer to, or null.
static ComputeOp diagonalMapOf(Operation *reference) {
  ComputeOp map = mapOf(reference->getOperand(0));
  return map && !hasReduction(map) && isDiagonal(map, map.getStore().getWhere()) &&
                 llvm::all_of(reference->getOperands().drop_front(), isVariable)
             ? map
             : nullptr;
}

/// The one coordinate of a matrix that is not the variable of a reduction with one loop, or null.
static Value keptCoordinate(ReduceOp reduce, ValueRange coordinates) {
  if (reduce.getVariables().size() != 1 || !llvm::all_of(coordinates, isVariable))
    return nullptr;
  Values kept(coordinates);
  llvm::erase(kept, reduce.getVariables().front());
  return kept.size() == 1 ? kept.front() : nullptr;
}

void collapseDiagonalSum(ComputeOp map) {
  ReduceOp sum = soleSum(map);
  Operation *product = sum ? sum.getTerm().getValues()[0].getDefiningOp() : nullptr;
  if (!isa_and_present<arith::MulFOp, arith::MulIOp>(product))
    return;
  for (unsigned side : {0, 1}) {
    auto read = product->getOperand(side).getDefiningOp<ReadOp>();
    auto other = product->getOperand(1 - side).getDefiningOp<ReadOp>();
    ComputeOp diagonal = read ? diagonalMapOf(read) : nullptr;
    Value kept = diagonal ? keptCoordinate(sum, read.getCoordinates()) : nullptr;
    // Beside any other operand, the zeros off the diagonal would have to spread Inf and NaN.
    if (!kept || !other || !isSparse(other.getTensor()) || !hasImplicitZeros(other.getTensor()))
      continue;
    Builder builder(map.getLoc(), sum);
    Copier onDiagonal(builder, diagonal);
    onDiagonal.map(diagonal.getStore().getCoordinates(), {kept, kept})
        .map(diagonal.getStore().getWhere(), builder.boolean(true));
    Copier copy(builder, sum);
    copy.map(sum.getVariables(), kept)
        .map(read.getResult(), onDiagonal(diagonal.getStore().getValues()[0]));
    map.getStore().getValuesMutable().assign(copy(product->getResult(0)));
    eraseDeadCode(map);
    return;
  }
}

/// The reduction that a reference is in, if that goes through just one row or column of its tensor.
static ReduceOp lineReduction(Operation *reference) {
  auto reduce = dyn_cast<ReduceOp>(reference->getParentOp());
  if (!reduce || !Reference::of(reference) || !Monoid::of(reduce.getCombiner()) ||
      !keptCoordinate(reduce, reference->getOperands().drop_front()) ||
      !reduce.getCount().use_empty() || collect<ReduceOp>(reduce).size() != 1)
    return nullptr;
  auto isAlike = [&](Operation *any) {
    return llvm::equal(any->getOperands(), reference->getOperands());
  };
  return reduce.getTerm().getWhere().getDefiningOp<StoredOp>() &&
                 llvm::all_of(sparseReferences(reduce), isAlike)
             ? reduce
             : nullptr;
}

/// Folds in the term on the diagonal wherever it `isLacking`.
static void completeLine(ReduceOp reduce, Value isLacking, Value diagonal) {
  Builder builder(reduce.getLoc(), reduce);
  builder.setInsertionPointAfter(reduce);
  auto stored = reduce.getTerm().getWhere().getDefiningOp<StoredOp>();
  Value line = keptCoordinate(reduce, stored.getCoordinates());
  Copier copy(builder, reduce);
  copy.map(reduce.getVariables(), line);
  for (Operation *reference : sparseReferences(reduce))
    copy.map(reference->getResult(0),
             isa<ReadOp>(reference) ? builder.read(diagonal, line) : builder.boolean(true));
  Value partial = reduce.getValues()[0];
  auto uses = llvm::to_vector(llvm::make_pointer_range(partial.getUses()));
  Value whole = Monoid::of(reduce.getCombiner())
                    .value()
                    .combine(builder, partial, copy(reduce.getTerm().getValues()[0]));
  whole = builder.select(builder.read(isLacking, line), whole, partial);
  for (OpOperand *use : uses)
    use->set(whole);
}

void splitOffDiagonal(ComputeOp map) {
  StoreOp store = map.getStore();
  auto either = store.getWhere().getDefiningOp<arith::OrIOp>();
  if (!map.isMap() || !either || !isSparse(map.getResult(0)) || hasReduction(map) ||
      !llvm::all_of(map->getUsers(), lineReduction))
    return;
  bool isFirst = isDiagonal(map, either.getLhs());
  auto entries = either.getOperand(isFirst ? 1 : 0).getDefiningOp<StoredOp>();
  if (!entries || !(isFirst || isDiagonal(map, either.getRhs())) ||
      !std::ranges::is_permutation(Values(store.getCoordinates()),
                                   Values(entries.getCoordinates())))
    return;
  store.getWhereMutable().assign(entries);
  for (Operation *reference : sparseReferences(map))
    if (reference != entries && diagonalMapOf(reference))
      inlineAt(reference);
  eraseDeadCode(map);

  Builder builder(map.getLoc(), map);
  ComputeOp diagonal = builder.map(map.getSizes().front(), [&](ValueRange line) {
    Copier copy(builder, map);
    copy.map(store.getCoordinates(), {line[0], line[0]});
    Value isLacking = builder.negate(copy(entries));
    for (Operation *reference : sparseReferences(map))
      if (llvm::equal(reference->getOperands(), entries->getOperands()))
        copy.map(reference->getResult(0), builder.zero(reference->getResult(0).getType()));
    return Values{isLacking, copy(store.getValues()[0])};
  });
  llvm::SmallSetVector<ReduceOp, 4> readers;
  readers.insert_range(llvm::map_range(map->getUsers(), lineReduction));
  for (ReduceOp reduce : readers)
    completeLine(reduce, diagonal.getResult(0), diagonal.getResult(1));
}

} // namespace spcc::plan
