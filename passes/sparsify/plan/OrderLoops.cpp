#include "passes/sparsify/kernel/Combiner.h"
#include "passes/sparsify/plan/Background.h"
#include "passes/sparsify/plan/Inline.h"
#include "passes/sparsify/plan/Lanes.h"
#include "passes/sparsify/plan/Layouts.h"
#include "passes/sparsify/plan/LoopOrder.h"
#include "passes/sparsify/plan/Passes.h"
#include "passes/sparsify/plan/Reassociate.h"
#include "passes/sparsify/plan/SparseValues.h"
#include "passes/sparsify/plan/Streams.h"
#include "passes/sparsify/plan/UnusualRows.h"
#include "passes/sparsify/plan/Windows.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::plan {

#define GEN_PASS_DEF_ORDERLOOPS
#include "passes/sparsify/plan/Passes.h.inc"

/// As `patternSource`, but also through a map that repeats a pattern, as for each head of
/// attention.
static std::pair<Value, Values> firstPattern(Value tensor, ValueRange coordinates) {
  auto [source, cell] = patternSource(tensor, coordinates);
  ComputeOp map = mapOf(source);
  auto stored = map ? map.getStore().getWhere().getDefiningOp<StoredOp>() : nullptr;
  if (!stored || !llvm::all_of(stored.getCoordinates(), isVariable) ||
      !llvm::all_of(cell, isVariable))
    return {source, cell};
  return firstPattern(stored.getTensor(),
                      llvm::map_to_vector(stored.getCoordinates(), [&](Value variable) {
                        return cell[dimensionOf(map, variable)];
                      }));
}

/// Whether a `stored` could take a read's coordinates, and would make no loop depend on more.
static bool isAtHand(ReadOp read, StoredOp stored) {
  return llvm::all_of(read.getCoordinates(), [&](Value coordinate) {
    return llvm::is_contained(stored.getCoordinates(), coordinate) ||
           read->getBlock() == stored->getBlock();
  });
}

/// Lets a `stored` use a tensor that the kernel reads anyway, if it has the same
/// pattern. One conversion then serves both.
static void preferReadPatterns(ComputeOp kernel) {
  for (StoredOp stored : collect<StoredOp>(kernel)) {
    auto source = firstPattern(stored.getTensor(), stored.getCoordinates());
    for (ReadOp read : collect<ReadOp>(kernel))
      if (isSparse(read.getTensor()) && isAtHand(read, stored) &&
          firstPattern(read.getTensor(), read.getCoordinates()) == source) {
        stored->setOperands(read->getOperands());
        break;
      }
  }
}

static bool isAnyTerm(Operation *user) {
  auto compare = dyn_cast<arith::CmpIOp>(user);
  return compare && compare.getPredicate() == arith::CmpIPredicate::ne &&
         isZeroInteger(compare.getRhs());
}

namespace {

/// A map's reduction as a scatter of its own, whose loops can then come in any order:
///
///     map j { sum_i A[i, j] * x[i] }  ->  scatter i, j { A[i, j] * x[i] at [j] }
class Extraction {
public:
  Extraction(ComputeOp map, ReduceOp reduce, Monoid monoid)
      : builder(map.getLoc(), map), map(map), reduce(reduce), monoid(monoid),
        isSparseResult(isSparse(map.getResult(0))) {
    Dependencies dependencies;
    for (auto [coordinate, size] : llvm::zip(map.getStore().getCoordinates(), map.getSizes()))
      if (!isVariable(coordinate) || dependencies.of(reduce).contains(coordinate)) {
        cell.push_back(coordinate);
        sizes.push_back(size);
      }
    Value init = reduce.getInits()[0];
    takesInit = !isSparseResult && init.getParentBlock() != reduce->getBlock();
    values = scatter(
        takesInit ? init : monoid.identity(builder),
        [&](Copier &copy) { return copy(reduce.getTerm().getValues()[0]); },
        monoid.combiner(builder));
  }

  /// In the map's own order it can only lose: a reduction keeps its sums in registers.
  bool beats(double cost) const {
    LoopOrder order = cheapestOrder(values);
    auto isOwn = [&](Value variable) {
      return llvm::is_contained(ComputeOp(values).getStore().getCoordinates(), variable);
    };
    auto root = llvm::filter_to_vector(order.nests.front().second, isFollowed);
    return !std::ranges::is_partitioned(root, isOwn) &&
           order.cost + (isSparseResult ? 0 : cellCount(sizes) / 4) < cost;
  }
  void skip(ComputeOp windows) { values = scatterFromEntries(values, windows); }

  void abandon() { values.erase(); }

  /// Returns the new kernels.
  SmallVector<ComputeOp> commit() {
    SmallVector<ComputeOp> made{values};
    builder.setInsertionPoint(reduce);
    if (isSparseResult)
      for (Operation *user : llvm::filter_to_vector(reduce.getCount().getUsers(), isAnyTerm)) {
        user->replaceAllUsesWith(builder.make<StoredOp>(values.getResult(0), cell));
        user->erase();
      }
    if (!reduce.getCount().use_empty()) {
      builder.setInsertionPoint(map);
      Type counter = builder.getI64Type();
      made.push_back(scatter(
          builder.zero(counter), [&](Copier &) { return builder.number(counter, 1); },
          [&](ValueRange a, ValueRange b) { return Values{builder.add(a[0], b[0])}; }));
      builder.setInsertionPoint(reduce);
      reduce.getCount().replaceAllUsesWith(builder.make<arith::IndexCastOp>(
          builder.getIndexType(), builder.read(made.back().getResult(0), cell)));
    }
    Value init = reduce.getInits()[0];
    Value value = builder.read(values.getResult(0), cell);
    if (!takesInit && !monoid.isIdentity(init))
      value = monoid.combine(builder, init, value);
    if (isSparseResult && !isZero(init))
      value = builder.select(builder.make<StoredOp>(values.getResult(0), cell), value, init);
    reduce.getValues()[0].replaceAllUsesWith(value);
    eraseDeadCode(map);
    return made;
  }

private:
  ComputeOp scatter(Value init, function_ref<Value(Copier &)> term, Builder::Combiner combiner) {
    Values variables = llvm::filter_to_vector(cell, isVariable);
    llvm::append_range(variables, reduce.getVariables());
    auto entry = [&](ValueRange point) {
      Copier copy(builder, map);
      copy.map(variables, point);
      return Builder::Entry{{term(copy)}, copy.all(cell), copy(reduce.getTerm().getWhere())};
    };
    ComputeOp op =
        builder.scatter(extentsOf(builder, map, variables), sizes, init, entry, combiner);
    if (isSparseResult)
      makeSparse(op, entryCount(map.getResult(0)), /*isImplicit=*/true);
    return op;
  }

  Builder builder;
  ComputeOp map;
  ReduceOp reduce;
  Monoid monoid;
  bool isSparseResult;
  bool takesInit;
  Values cell;
  Values sizes;
  ComputeOp values;
};

} // namespace

/// The tensor that a map merely copies, if its result could be that tensor itself.
static Value copiedTensor(ComputeOp map) {
  StoreOp store = map.getStore();
  auto read = store.getValues()[0].getDefiningOp<ReadOp>();
  if (!map.isMap() || map.getNumResults() != 1 || !read ||
      !llvm::equal(read.getCoordinates(), store.getCoordinates()))
    return nullptr;
  Value tensor = read.getTensor();
  auto stored = store.getWhere().getDefiningOp<StoredOp>();
  if (isSparse(map.getResult(0)) && isSparse(tensor))
    return stored && llvm::equal(stored->getOperands(), read->getOperands()) &&
                   llvm::equal(map.getSizes(), Builder(map.getLoc(), map).sizes(tensor),
                               isEqualConstantIntOrValue)
               ? tensor
               : nullptr;
  bool isWhole =
      matchPattern(store.getWhere(), m_One()) && tensor.getType() == map.getResult(0).getType();
  return isWhole && !isSparse(tensor) ? tensor : nullptr;
}

static void plan(ComputeOp kernel);

static void extractReductions(ComputeOp map) {
  // Such a result has entries wherever its reduction has terms.
  bool mustExtract =
      isSparse(map.getResult(0)) && Estimates().density(map.getStore().getWhere()) == 1;
  if (!map.isMap() || map.getVariables().empty() || (isSparse(map.getResult(0)) && !mustExtract))
    return;
  for (ReduceOp reduce : llvm::to_vector(map.getBody().getOps<ReduceOp>())) {
    std::optional monoid = Monoid::of(reduce.getCombiner());
    if (!monoid || Estimates().density(reduce.getTerm().getWhere()) == 1 ||
        Dependencies().of(reduce).empty())
      continue;
    ComputeOp windows = windowsOf(reduce);
    Extraction extraction(map, reduce, *monoid);
    if (windows) {
      extraction.skip(windows);
    } else if (!mustExtract && !extraction.beats(cheapestOrder(map).cost)) {
      extraction.abandon();
      continue;
    }
    SmallVector<ComputeOp> made = extraction.commit();
    if (Value copied = copiedTensor(map)) {
      map.getResult(0).replaceAllUsesWith(copied);
      map.getBody().front().dropAllReferences();
      llvm::for_each(made, plan);
      return;
    }
    llvm::for_each(made, plan);
  }
}

static void plan(ComputeOp kernel) {
  if (Value copied = copiedTensor(kernel))
    kernel.getResult(0).replaceAllUsesWith(copied);
  if (!kernel->use_empty() && !sparseReferences(kernel).empty()) {
    joinGatheredFactors(kernel);
    preferReadPatterns(kernel);
    extractReductions(kernel);
  }
  if (kernel->use_empty()) {
    kernel.erase();
    return;
  }
  cheapestOrder(kernel).apply();
  convertOperands(kernel);
  transposeOperands(kernel);
  streamWideOperand(kernel);
  transposeResult(kernel);
  chooseResultFormat(kernel);
}

namespace {

struct OrderLoopsPass : impl::OrderLoopsBase<OrderLoopsPass> {
  void runOnOperation() override {
    SmallVector<Operation *> makers;
    getOperation().walk([&](Operation *op) {
      if (isa<ComputeOp, PlaceOp>(op))
        makers.push_back(op);
    });
    for (Operation *op : makers) {
      if (auto place = dyn_cast<PlaceOp>(op))
        chooseResultFormat(place);
      else
        plan(cast<ComputeOp>(op));
    }
    getOperation().walk([](ConvertOp convert) {
      if (convert.getSource().getType() == convert.getType())
        convert.replaceAllUsesWith(convert.getSource());
    });
    eraseDeadCode(getOperation());
    llvm::for_each(collect<ComputeOp>(getOperation()), putOffUnusualRows);
  }
};

} // namespace
} // namespace spcc::plan
