#include "passes/sparsify/plan/Reassociate.h"

#include "passes/sparsify/kernel/Combiner.h"
#include "passes/sparsify/plan/Background.h"
#include "passes/sparsify/plan/Estimates.h"
#include "passes/sparsify/plan/Inline.h"
#include "passes/sparsify/plan/Products.h"

#include "llvm/ADT/SetOperations.h"

#include <map>
#include <set>

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::plan {

/// How many scalings may stand between the two products.
constexpr unsigned kDeepest = 4;

/// Whether nothing needs `producer` once `reader` does not.
static bool servesOnly(Operation *producer, Operation *reader, unsigned depth = 0) {
  return depth <= 2 * kDeepest && llvm::all_of(producer->getUsers(), [&](Operation *user) {
           auto kernel = user->getParentOfType<ComputeOp>();
           return kernel && (kernel == reader || servesOnly(kernel, reader, depth + 1));
         });
}

namespace {

using Variables = Dependencies::Variables;

/// A sum whose term has another sum as a factor, as one flat list of factors.
/// They are copied into the outer sum's body, where they are dead code.
class DoubleSum {
public:
  /// The `settled` kernels are not taken apart.
  DoubleSum(ComputeOp map, ReduceOp outer, ArrayRef<ComputeOp> settled)
      : builder(map.getLoc(), outer.getTerm()), map(map), outer(outer), settled(settled) {}

  /// Whether there is an inner sum.
  bool flatten() {
    if (!flatten(outer.getTerm().getValues()[0], 0))
      return false;
    Backgrounds backgrounds(builder, map);
    for (Value factor : factors)
      supports[factor] = backgrounds.of(factor).support;
    return true;
  }

  /// Whether the inner sum is needed only at the entries of a pattern.
  bool isMasked() {
    return llvm::any_of(outerFactors(), [&](Value factor) {
      return supports[factor] &&
             llvm::set_is_subset(dependencies.of(inner), dependencies.of(supports[factor]));
    });
  }

  bool isBestAsOne() {
    return isSaved() && llvm::all_of(innerFactors, [&](Value f) { return supports[f]; }) &&
           llvm::set_is_subset(dependencies.of(factors), dependencies.of(innerFactors));
  }

  void sumAsOne() { sumRest({}, factors); }

  /// The outer variables that are best summed first. None if the sums are best as written.
  Values cheaperFirst() {
    constexpr double kGain = 1.2;
    constexpr double kNegligible = 1 << 12;
    double best = (costAsWritten() - kNegligible) / kGain;
    SmallVector<Values> choices{Nest(outer).variables()};
    for (Value variable : outer.getVariables())
      choices.push_back({variable});
    Values chosen;
    for (const Values &summed : choices) {
      auto [first, rest] = splitBy(summed);
      auto [firstCost, restCost] = costs(first, summed, rest);
      if (!first.empty() && firstCost + restCost < best)
        std::tie(best, chosen) = std::pair(firstCost + restCost, summed);
    }
    return chosen;
  }

  ComputeOp sumFirst(ValueRange summed) {
    auto [first, rest] = splitBy(summed);
    Values cell = inMemoryOrder(first);
    llvm::erase_if(cell, [&](Value variable) { return llvm::is_contained(summed, variable); });
    builder.setInsertionPoint(map);
    ComputeOp partial = builder.map(extentsOf(builder, map, cell), [&](ValueRange point) {
      return Values{sumOver(summed, first, Copier(builder, map).map(cell, point))};
    });

    builder.setInsertionPoint(inner.getTerm());
    rest.push_back(builder.read(partial.getResult(0), cell));
    sumRest(summed, rest);
    return partial;
  }

private:
  /// Makes the map's value a sum over all the variables that are not `summed` yet.
  void sumRest(ValueRange summed, ValueRange rest) {
    Values left = llvm::filter_to_vector(Nest(outer).variables(), [&](Value variable) {
      return !llvm::is_contained(summed, variable);
    });
    llvm::append_range(left, inner.getVariables());
    builder.setInsertionPoint(outer);
    map.getStore().getValuesMutable().assign(sumOver(left, rest, Copier(builder, outer)));
  }

  bool flatten(Value value, unsigned depth) {
    bool hasSum = false;
    for (Value factor : factorsOf(builder, value))
      if (!inner && depth < kDeepest && expand(factor, depth))
        hasSum = true;
      else
        factors.push_back(factor);
    return hasSum;
  }

  /// Puts a producer's own factors in the place of a read, if they lead to a sum.
  bool expand(Value factor, unsigned depth) {
    auto read = factor.getDefiningOp<ReadOp>();
    ComputeOp source = read && !read.getGuarded() ? mapOf(read.getTensor()) : nullptr;
    if (!source || source.getNumResults() != 1 || llvm::is_contained(settled, source) ||
        !readsWhole(read, source))
      return false;
    Value value = source.getStore().getValues()[0];
    if (hasReduction(source) && !asSum(value))
      return false;
    Copier copy(builder, source);
    for (auto [own, given] : llvm::zip(source.getStore().getCoordinates(), read.getCoordinates()))
      if (isVariable(own))
        copy.map(own, given);
    size_t before = factors.size();
    if (!asSum(value)) {
      bool hasSum = flatten(copy(value), depth + 1);
      factors.truncate(hasSum ? factors.size() : before);
      return hasSum;
    }
    producer = source;
    inner = asSum(copy(value));
    innerFactors = factorsOf(builder, inner.getTerm().getValues()[0]);
    llvm::append_range(factors, innerFactors);
    return true;
  }

  /// Whether the producer's expression gives the value of each cell that is read.
  static bool readsWhole(ReadOp read, ComputeOp source) {
    return llvm::all_of(read.getCoordinates(),
                        [](Value c) { return isVariable(c) || getConstantIntValue(c); }) &&
           (isSparse(source.getResult(0)) ||
            getConstantIntValue(source.getStore().getWhere()) == -1);
  }

  std::pair<Values, Values> splitBy(ValueRange summed) {
    std::pair<Values, Values> parts;
    for (Value factor : factors) {
      bool varies = llvm::any_of(summed, [&](Value v) { return dependencies.has(factor, v); });
      (varies ? parts.first : parts.second).push_back(factor);
    }
    return parts;
  }

  double density(ValueRange some) {
    // Patterns over the same cells tend to be alike.
    std::map<std::set<const void *>, double> byCells;
    for (Value support : llvm::map_range(some, [&](Value factor) { return supports[factor]; })) {
      if (!support)
        continue;
      std::set<const void *> cells;
      for (Value variable : dependencies.of(support))
        cells.insert(variable.getAsOpaquePointer());
      double &least = byCells.try_emplace(cells, 1).first->second;
      least = std::min(least, Estimates().density(support));
    }
    return llvm::product_of(llvm::make_second_range(byCells));
  }

  /// Of summing `first` over `summed`, and then of summing that times `rest`.
  std::pair<double, double> costs(ValueRange first, ValueRange summed, ValueRange rest) {
    constexpr double kSparseStep = 3;
    constexpr double kStore = 4;
    auto steps = [](const Variables &variables, double density) {
      return pointCount(variables.getArrayRef()) * density * (density < 1 ? kSparseStep : 1);
    };
    Variables variables = dependencies.of(first);
    variables.insert_range(summed);
    double firstCost = steps(variables, density(first));
    double filled = std::min(1.0, pointCount(summed) * density(first));
    variables.remove_if([&](Value variable) { return llvm::is_contained(summed, variable); });
    firstCost += kStore * filled * pointCount(variables.getArrayRef());
    variables.insert_range(dependencies.of(rest));
    return {firstCost, steps(variables, filled * density(rest))};
  }

  Values outerFactors() {
    return llvm::filter_to_vector(
        factors, [&](Value factor) { return !llvm::is_contained(innerFactors, factor); });
  }

  /// Whether the inner sum's kernel goes away if the map stops reading it.
  bool isSaved() {
    return cellCount(producer.getSizes()) > kHugeCells ||
           (producer->getBlock() == map->getBlock() && servesOnly(producer, map));
  }

  double costAsWritten() {
    auto [firstCost, restCost] = costs(innerFactors, inner.getVariables(), outerFactors());
    // Fusion computes the inner sum only where the outer one has terms.
    return restCost +
           (isSaved() ? std::min(firstCost, restCost * pointCount(inner.getVariables())) : 0);
  }

  Value sumOver(ValueRange variables, ValueRange terms, Copier copy) {
    Type type = outer.getValues()[0].getType();
    auto term = [&](ValueRange point) {
      return Values{productOf(builder, type, copy.map(variables, point).all(terms))};
    };
    auto add = [&](ValueRange a, ValueRange b) { return Values{plus(builder, a[0], b[0])}; };
    return builder.reduce(extentsOf(builder, map, variables), builder.zero(type), term, add)[0];
  }

  Builder builder;
  ComputeOp map;
  ReduceOp outer;
  ArrayRef<ComputeOp> settled;
  ReduceOp inner;
  ComputeOp producer;
  Values factors;
  Values innerFactors;
  DenseMap<Value, Value> supports;
  Dependencies dependencies;
};

} // namespace

void reassociate(ComputeOp map, function_ref<void(ComputeOp)> finish) {
  SmallVector<ComputeOp> partials;
  while (ReduceOp outer = soleSum(map)) {
    DoubleSum sums(map, outer, partials);
    ComputeOp partial;
    if (sums.flatten()) {
      if (Values first = sums.isMasked() ? Values() : sums.cheaperFirst(); !first.empty())
        partial = sums.sumFirst(first);
      else if (sums.isMasked() && sums.isBestAsOne())
        sums.sumAsOne();
    }
    eraseDeadCode(map);
    if (!partial)
      return;
    finish(partials.emplace_back(partial));
  }
}

void joinGatheredFactors(ComputeOp map) {
  for (ReduceOp sum : map.getBody().getOps<ReduceOp>()) {
    TermOp term = sum.getTerm();
    if (!asSum(sum.getValues()[0]) || sum.getVariables().size() != 1 ||
        Estimates().density(term.getWhere()) * pointCount(map.getVariables()) < 2 ||
        !term.getWhere().getDefiningOp<StoredOp>())
      continue;
    Builder builder(term.getLoc(), term);
    Value product =
        Copier(builder, sum).map(term.getWhere(), builder.boolean(true))(term.getValues()[0]);
    Values factors = factorsOf(builder, product);
    Dependencies dependencies;
    auto isGathered = [&](Value factor) {
      return llvm::equal(dependencies.of(factor), sum.getVariables()) &&
             llvm::all_of(sliceOf(factor),
                          [](Operation *op) { return sparseReferences(op).empty(); });
    };
    Values gathered = llvm::filter_to_vector(factors, isGathered);
    if (gathered.size() < 2)
      continue;
    Value joined = productOf(builder, product.getType(), gathered);
    llvm::erase_if(factors, isGathered);
    factors.push_back(
        builder.read(tabulate(builder, map, sum.getVariables(), joined), sum.getVariables()));
    term.getValuesMutable().assign(productOf(builder, product.getType(), factors));
  }
  eraseDeadCode(map);
}

} // namespace spcc::plan
