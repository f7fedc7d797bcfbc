#include "passes/sparsify/plan/LoopOrder.h"

#include "passes/sparsify/kernel/Combiner.h"
#include "passes/sparsify/kernel/Formats.h"
#include "passes/sparsify/plan/Inline.h"
#include "passes/sparsify/plan/Lanes.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::plan {

/// Sorting an entry into another format, in steps of a loop.
constexpr double kConversion = 12;
/// Starting and ending a row of a sparse result.
constexpr double kFiber = 8;
/// What vectors gain in an innermost dense loop.
constexpr double kLanes = 8;
/// With more variables than this, only the operands' own orders are tried.
constexpr size_t kMostPermuted = 4;

void LoopOrder::apply() const {
  for (const auto &[nest, variables] : nests)
    if (!llvm::equal(nest.variables(), variables))
      setLoops(nest, variables);
}

static int64_t depthIn(Dependencies &dependencies, Value value, ValueRange loops) {
  int64_t depth = -1;
  for (Value variable : dependencies.of(value))
    depth = std::max(depth, llvm::find(loops, variable) - loops.begin());
  return depth;
}

SmallVector<unsigned> visitingOrder(Dependencies &dependencies, ValueRange coordinates,
                                    ValueRange loops) {
  auto order = llvm::to_vector(llvm::seq<unsigned>(coordinates.size()));
  auto key = [&](unsigned dimension) {
    return std::tuple(depthIn(dependencies, coordinates[dimension], loops),
                      !isVariable(coordinates[dimension]), dimension);
  };
  llvm::sort(order, [&](unsigned left, unsigned right) { return key(left) < key(right); });
  return order;
}

bool suitsFormat(Dependencies &dependencies, Operation *reference, ValueRange loops) {
  SmallVector<Step> steps = stepsOf(formatOf(reference->getOperand(0).getType()));
  if (isRare(reference) && !reference->getOperand(0).getDefiningOp<ConstantOp>())
    return !steps.empty();
  // A step that no loop moves may come at any time.
  int64_t reached = -1;
  for (const Step &step : steps) {
    Value coordinate = reference->getOperand(1 + step.dimension);
    int64_t depth = depthIn(dependencies, coordinate, loops);
    if (depth >= 0 && depth < reached)
      return false;
    reached = std::max(reached, depth);
  }
  return !steps.empty();
}

FormatAttr wantedFormat(Value result) {
  auto convert = result.hasOneUse() ? dyn_cast<ConvertOp>(*result.user_begin()) : nullptr;
  return convert ? formatOf(convert.getType()) : nullptr;
}

namespace {

class Search {
public:
  explicit Search(ComputeOp kernel) : kernel(kernel) {}

  /// For a nest that starts `starts` times, inside `outer` loops.
  LoopOrder best(Nest nest, const Values &outer, double starts) {
    std::optional<LoopOrder> found;
    for (const Values &variables : candidates(nest)) {
      LoopOrder order = priced(nest, variables, outer, starts);
      if (!found || order.cost < found->cost)
        found = std::move(order);
    }
    return std::move(found).value_or(LoopOrder());
  }

private:
  /// Keeps the order of a dense reduction, unless it reads one tensor in another.
  static Values alongMemory(ReduceOp reduce) {
    Values own = Nest(reduce).variables();
    SmallVector<ReadOp> reads = collect<ReadOp>(reduce);
    if (reads.size() == 1 && std::ranges::is_permutation(own, Values(reads[0].getCoordinates())))
      return reads[0].getCoordinates();
    return own;
  }

  bool storesEntries(Nest nest) { return nest.get() == kernel && isSparse(kernel.getResult(0)); }

  SmallVector<Values> candidates(Nest nest) {
    bool isMap = nest.get() == kernel && kernel.isMap();
    bool mayReorder = isMap || nest->hasAttr(kUniqueAttr) || Monoid::of(nest->getRegion(1));
    Values own = nest.variables();
    if (Value lanes =
            isMap && !storesEntries(nest) && hasReduction(kernel) ? cheapestLanes(kernel) : nullptr;
        lanes && llvm::any_of(llvm::make_range(llvm::find(own, lanes) + 1, own.end()),
                              std::not_fn(isFollowed))) {
      llvm::erase(own, lanes);
      own.push_back(lanes);
    }
    SmallVector<Values> orders{own};
    Values followed = storesEntries(nest) && isMap ? own : llvm::filter_to_vector(own, isFollowed);
    if (auto reduce = dyn_cast<ReduceOp>(nest.get()); reduce && mayReorder && followed.empty())
      return {alongMemory(reduce)};
    if (!mayReorder || followed.empty())
      return orders;
    auto add = [&](ValueRange first) {
      llvm::SmallSetVector<Value, 8> order(first.begin(), first.end());
      order.insert_range(followed);
      order.insert_range(own);
      orders.emplace_back(order.getArrayRef());
    };
    if (followed.size() <= kMostPermuted) {
      auto numbers = llvm::to_vector(llvm::seq(followed.size()));
      do
        add(llvm::map_to_vector(numbers, [&](size_t number) { return followed[number]; }));
      while (std::ranges::next_permutation(numbers).found);
      return orders;
    }
    for (Operation *reference : sparseReferences(nest.get())) {
      Values listed;
      for (const Step &step : stepsOf(formatOf(reference->getOperand(0).getType())))
        if (llvm::is_contained(followed, reference->getOperand(1 + step.dimension)))
          listed.push_back(reference->getOperand(1 + step.dimension));
      add(listed);
    }
    return orders;
  }

  LoopOrder priced(Nest nest, const Values &variables, Values loops, double starts) {
    LoopOrder order{{{nest, variables}}, starts};
    Dependencies::Variables bound(loops.begin(), loops.end());
    double cells = starts;
    // How often the body is reached after each loop, for reductions that stand there.
    SmallVector<double> reached(loops.size() + 1, starts);
    for (Value variable : variables) {
      double extent = pointCount(variable);
      if (variable == variables.back() && !isFollowed(variable) && !storesEntries(nest))
        extent = std::ceil(extent / kLanes);
      order.cost += reached.back() * extent * estimates.visited(nest.where(), bound, variable);
      bound.insert(variable);
      loops.push_back(variable);
      cells *= extent;
      reached.push_back(cells * estimates.density(nest.where(), bound));
    }
    DenseSet<Value> converted;
    nest.body().walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (auto reduce = dyn_cast<ReduceOp>(op)) {
        double count = reached[depthIn(estimates.dependencies, reduce.getCount(), loops) + 1];
        LoopOrder inner = best(reduce, loops, op->hasAttr(kRareAttr) ? 0 : count);
        order.cost += inner.cost;
        llvm::append_range(order.nests, inner.nests);
        return WalkResult::skip();
      }
      if (Reference::of(op) && isSparse(op->getOperand(0)) &&
          !suitsFormat(estimates.dependencies, op, loops) &&
          converted.insert(op->getOperand(0)).second)
        order.cost += conversionCost(op->getOperand(0));
      return WalkResult::advance();
    });
    if (nest.get() == kernel)
      order.cost += storingCost(loops, reached.back());
    if (storesEntries(nest) && kernel.isMap() && !variables.empty())
      order.cost += kFiber * reached[reached.size() - 2];
    return order;
  }

  double conversionCost(Value tensor) {
    if (tensor.getDefiningOp<ConstantOp>())
      return 0;
    auto loop = kernel->getParentOfType<scf::WhileOp>();
    bool isHoisted = loop && !loop->isAncestor(tensor.getParentBlock()->getParentOp());
    return entryCount(tensor) * (isHoisted ? 1 : kConversion);
  }

  double storingCost(ValueRange loops, double stores) {
    Value result = kernel.getResult(0);
    OperandRange coordinates = kernel.getStore().getCoordinates();
    if (!isSparse(result)) {
      // A scatter loads each cell that it stores, and threads that do not store apart need copies.
      bool collides = !loops.empty() && !llvm::is_contained(coordinates, loops.front());
      return kernel.isMap() ? 0 : stores * (collides ? 1.5 : 1);
    }
    SmallVector<unsigned> order = visitingOrder(estimates.dependencies, coordinates, loops);
    FormatAttr wanted = wantedFormat(result);
    double cost = wanted && dimensionOrder(wanted) != order ? kConversion * entryCount(result) : 0;
    auto rows = llvm::filter_to_vector(ArrayRef(order).drop_back(), [&](unsigned dimension) {
      return !getConstantIntValue(coordinates[dimension]);
    });
    for (auto [dimension, variable] : llvm::zip(rows, loops))
      if (coordinates[dimension] != variable)
        return kConversion * stores * (kernel->hasAttr(kUniqueAttr) ? 0.5 : 2);
    return cost;
  }

  ComputeOp kernel;
  Estimates estimates;
};

} // namespace

LoopOrder cheapestOrder(ComputeOp kernel) { return Search(kernel).best(kernel, {}, 1); }

} // namespace spcc::plan
