#include "passes/sparsify/plan/SparseKernels.h"

#include "passes/sparsify/kernel/Combiner.h"
#include "passes/sparsify/plan/Constants.h"
#include "passes/sparsify/plan/Diagonals.h"
#include "passes/sparsify/plan/Estimates.h"
#include "passes/sparsify/plan/FreeOperands.h"
#include "passes/sparsify/plan/Gates.h"
#include "passes/sparsify/plan/Inline.h"
#include "passes/sparsify/plan/Placement.h"
#include "passes/sparsify/plan/Reassociate.h"
#include "passes/sparsify/plan/SparseReductions.h"
#include "passes/sparsify/plan/SparseValues.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::plan {

static bool isWantedSparse(Value tensor) {
  return llvm::any_of(tensor.getUsers(), [](Operation *user) {
    return isa<ConvertOp>(user) && isSparse(user->getResult(0));
  });
}

/// Whether a tensor is a dense result, or is only reshaped or changed element by element to one.
static bool endsDense(Value tensor) {
  if (llvm::any_of(tensor.getUsers(), llvm::IsaPred<func::ReturnOp>))
    return true;
  auto map = tensor.hasOneUse() ? dyn_cast<ComputeOp>(tensor.user_begin()->getParentOp()) : nullptr;
  return map && map.isMap() && llvm::hasSingleElement(collect<ReadOp>(map)) &&
         cellCount(map.getSizes()) >= cellCount(tensor.getType()) && endsDense(map.getResult(0));
}

/// Whether most cells of a map get no term from its reduction.
static bool leavesCellsEmpty(ComputeOp map, ReduceOp reduce) {
  constexpr double kMostlyEmpty = 0.3;
  constexpr double kSmall = 1 << 22;
  Value result = map.getResult(0);
  if (!map.isMap() || map.getVariables().empty() || map.getNumResults() != 1 ||
      reduce->getParentOp() != map || endsDense(result))
    return false;
  Value where = reduce.getTerm().getWhere();
  double cells = pointCount(map.getVariables());
  double terms = pointCount(reduce.getVariables()) * Estimates().density(where);
  bool joinsPatterns = where.getDefiningOp<arith::AndIOp>() && map.getVariables().size() > 1;
  if (isWantedSparse(result) || (joinsPatterns && cells > kHugeCells && terms < 1))
    return true;
  return terms < kMostlyEmpty && (joinsPatterns || cells > kSmall);
}

/// Returns how many points of the kernel its reductions are expected to reach.
static double sparsifyReductions(Builder &builder, Backgrounds &backgrounds, ComputeOp kernel) {
  double reached = 1;
  for (ReduceOp reduce : collect<ReduceOp>(kernel)) {
    std::optional term = skipBackground(builder, backgrounds, reduce);
    if (!term || !leavesCellsEmpty(kernel, reduce))
      continue;
    reached =
        std::min(kDensest, pointCount(reduce.getVariables()) * Estimates().density(term->support));
    builder.setInsertionPointAfter(reduce);
    Value any = builder.unequal(reduce.getCount(), builder.index(0));
    backgrounds.set(reduce.getValues()[0], {any, reduce.getInits()[0], term->isImplicit});
    backgrounds.set(reduce.getCount(), {any, builder.index(0), term->isImplicit});
  }
  return reached;
}

/// Whether a background needs no tensor as large as the map, and no loop.
static bool isCheap(Value background, ComputeOp map) {
  return llvm::none_of(sliceOf(background), [&](Operation *op) {
    return isa<ReduceOp, scf::IfOp>(op) || (isa<ReadOp>(op) && spans(op, map));
  });
}

/// A copy of `map` that stores only where `where` holds, as a sparse tensor.
static Value sparseCopy(Builder &builder, ComputeOp map, Value where, double density,
                        bool isImplicit) {
  builder.setInsertionPoint(map);
  IRMapping mapping;
  auto copy = cast<ComputeOp>(builder.clone(*map, mapping));
  copy->removeAttr(kStandInAttr);
  copy.getStore().getWhereMutable().assign(mapping.lookupOrDefault(where));
  eraseDeadCode(copy);
  return makeSparse(copy, density * pointCount(map.getVariables()), isImplicit);
}

/// Makes `map` the stand-in for a sparse tensor with this background.
static void standIn(Builder &builder, ComputeOp map, Value sparse, Value background) {
  StoreOp store = map.getStore();
  builder.setInsertionPoint(store);
  Value value = builder.read(sparse, store.getCoordinates());
  Value stored = builder.make<StoredOp>(sparse, store.getCoordinates());
  if (isZero(background) && !matchPattern(background, m_NegZeroFloat())) {
    store.getWhereMutable().assign(stored);
  } else {
    // A value for each row is computed once, not by each reader.
    Values variables = inLoopOrder(Dependencies().of(background));
    if (!variables.empty() && variables.size() < map.getVariables().size() &&
        pointCount(variables) <= kHugeCells && !background.getDefiningOp<ReadOp>())
      background = builder.read(tabulate(builder, map, variables, background), variables);
    value = builder.make<arith::SelectOp>(stored, value, background);
  }
  store.getValuesMutable().assign(value);
  map->setAttr(kStandInAttr, builder.getUnitAttr());
}

static void sparsifyMap(Builder &builder, ComputeOp map) {
  Backgrounds backgrounds(builder, map);
  double reached = sparsifyReductions(builder, backgrounds, map);
  Split split;
  for (unsigned number : llvm::seq(map.getNumResults()))
    split = backgrounds.of(map.getStore().getValues()[number]);
  if (!split.support || map.getNumResults() != 1 || map.getVariables().empty())
    return;
  if (Operation *op = split.background.getDefiningOp(); op && spans(op, map) && !hasReduction(map))
    if (Backgrounds gated(builder, map);
        gateBiases(builder, gated, map) ||
        (!isCheap(split.background, map) && gateEmptyRows(builder, gated, map)))
      split = gated.of(map.getStore().getValues()[0]);
  double density = std::min(reached, Estimates().density(split.support));
  bool isOptional = !split.isImplicit && pointCount(map.getVariables()) <= kHugeCells;
  if (density <= (isOptional ? kDensestMask : kDensest) && isCheap(split.background, map))
    standIn(builder, map, sparseCopy(builder, map, split.support, density, split.isImplicit),
            split.background);
}

/// `scatter into T` -> `U = scatter into nothing; stored U ? combine(T, U) : T`.
static void scatterSparsely(Builder &builder, ComputeOp scatter, double entries, bool isImplicit) {
  std::optional monoid = Monoid::of(scatter.getCombiner());
  Value init = scatter.getInits()[0];
  Value result = scatter.getResult(0);
  builder.setInsertionPointAfter(scatter);
  ComputeOp merged = builder.map(scatter.getSizes(), [&](ValueRange cell) {
    Value old = isa<TensorType>(init.getType()) ? builder.read(init, cell) : init;
    Value update = builder.read(result, cell);
    return Values{builder.select(builder.make<StoredOp>(result, cell),
                                 monoid ? monoid->combine(builder, old, update) : update, old)};
  });
  merged.getResult(0).setType(result.getType());
  result.replaceUsesWithIf(merged.getResult(0),
                           [&](OpOperand &use) { return !merged->isAncestor(use.getOwner()); });
  builder.setInsertionPoint(scatter);
  scatter.getInitsMutable().assign(builder.zero(getElementTypeOrSelf(result)));
  makeSparse(scatter, entries, isImplicit);
  sparsify(merged);
}

static void sparsifyScatter(Builder &builder, ComputeOp scatter) {
  Region &combiner = scatter.getCombiner();
  if (!combiner.empty() && llvm::equal(combiner.front().back().getOperands(),
                                       combiner.getArguments().take_back(scatter.getNumResults())))
    combiner.getBlocks().clear();
  for (OpOperand &init : scatter.getInitsMutable())
    if (Value splat = splatOf(builder, init.get()))
      init.set(splat);

  Backgrounds backgrounds(builder, scatter);
  sparsifyReductions(builder, backgrounds, scatter);
  StoreOp store = scatter.getStore();
  Split update;
  for (unsigned number : llvm::seq(scatter.getNumResults()))
    update = backgrounds.of(store.getValues()[number]);
  std::optional monoid = Monoid::of(combiner);
  if (monoid && update.support && monoid->isIdentity(update.background)) {
    builder.setInsertionPoint(store);
    store.getWhereMutable().assign(builder.both(update.support, store.getWhere()));
  }
  if (scatter.getNumResults() != 1 || scatter.getSizes().empty() || (!monoid && !combiner.empty()))
    return;

  constexpr double kFewOfTheCells = 1.0 / 64;
  Value init = scatter.getInits()[0];
  double entries = pointCount(scatter.getVariables()) * Estimates().density(store.getWhere());
  double cells = cellCount(scatter.getSizes());
  Value source = isa<TensorType>(init.getType()) ? sparseSourceOf(init) : nullptr;
  // The cells of two dynamic dimensions are many only if updates pick both coordinates.
  bool isVast = tensorTypeOf(scatter.getResult(0)).hasStaticShape() ||
                llvm::none_of(store.getCoordinates(), isVariable);
  if (source || (isZero(init) && isVast && cells > kHugeCells && entries < kFewOfTheCells * cells))
    scatterSparsely(builder, scatter, entries, source && hasImplicitZeros(source));
}

void sparsify(ComputeOp kernel) {
  if (kernel->hasAttr(kStandInAttr) || isSparse(kernel.getResult(0)))
    return;
  Builder builder(kernel.getLoc(), kernel);
  if (Value placed = placeOperands(kernel)) {
    standIn(builder, kernel, placed, builder.zero(getElementTypeOrSelf(placed)));
    return eraseDeadCode(kernel);
  }
  inlineFreeOperands(kernel);
  collapseDiagonalSum(kernel);
  reassociate(kernel, [](ComputeOp partial) { sparsify(partial); });
  if (ComputeOp product = sparsifyConstantOperand(kernel))
    sparsify(product);
  builder.setInsertionPoint(kernel);
  if (!kernel.isMap())
    sparsifyScatter(builder, kernel);
  else if (hasPatterns(kernel) && !isIndexArithmetic(kernel))
    sparsifyMap(builder, kernel);
  eraseDeadCode(kernel);
}

static ComputeOp copyOf(Builder &builder, Value tensor) {
  return builder.map(builder.sizes(tensor),
                     [&](ValueRange cell) { return Values{builder.read(tensor, cell)}; });
}

Value asSparse(Operation *before, Value tensor) {
  if (Value source = sparseSourceOf(tensor))
    return source;
  Builder builder(before->getLoc(), before);
  ComputeOp map = copyOf(builder, tensor);
  inlineFreeOperands(map);
  Backgrounds backgrounds(builder, map);
  Split split = backgrounds.of(map.getStore().getValues()[0]);
  builder.setInsertionPoint(map.getStore());
  Value where = backgrounds.unite(split.support, isNonzero(builder, split.background));
  Value sparse = sparseCopy(builder, map, where, Estimates().density(where), /*isImplicit=*/true);
  map.erase();
  return sparse;
}

void sparsify(ConvertOp convert) {
  Value source = convert.getSource();
  if (isSparse(convert)) {
    convert.getSourceMutable().assign(asSparse(convert, source));
    return;
  }
  if (source.getType() != convert.getType()) {
    Builder builder(convert.getLoc(), convert);
    ComputeOp copy = copyOf(builder, source);
    source = copy.getResult(0);
    source.setType(convert.getType());
    convert.replaceAllUsesWith(source);
    sparsify(copy);
  }
  convert.replaceAllUsesWith(source);
  convert.erase();
}

} // namespace spcc::plan
