#include "passes/sparsify/plan/Reassociate.h"

#include "passes/sparsify/kernel/Combiner.h"
#include "passes/sparsify/plan/Background.h"
#include "passes/sparsify/plan/Estimates.h"
#include "passes/sparsify/plan/Inline.h"
#include "passes/sparsify/plan/Products.h"
#include "passes/sparsify/plan/SparseValues.h"

#include "llvm/ADT/SetOperations.h"

#include <map>
#include <set>

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::plan {

/// How many scalings may stand between the two products.
constexpr unsigned kDeepest = 4;

static ReduceOp asSum(Value value) {
  auto reduce = value.getDefiningOp<ReduceOp>();
  std::optional monoid = reduce ? Monoid::of(reduce.getCombiner()) : std::nullopt;
  return monoid && monoid->isSum() && value.getType().isIntOrFloat() && isZero(reduce.getInits()[0])
             ? reduce
             : nullptr;
}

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

/// The sum that is all that a map stores, or null.
static ReduceOp soleSum(ComputeOp map) {
  return map.isMap() && map.getNumResults() == 1 ? asSum(map.getStore().getValues()[0]) : nullptr;
}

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

/// The map of a square matrix that has entries on all of its diagonal and nowhere else, or null.
static ComputeOp diagonalMapOf(ReadOp read) {
  ComputeOp map = mapOf(read.getTensor());
  auto band = map ? map.getStore().getWhere().getDefiningOp<BandOp>() : nullptr;
  bool isDiagonal = band && band.getLow() == 0 && band.getHigh() == 0 && !hasReduction(map) &&
                    std::ranges::is_permutation(Values(band->getOperands()),
                                                Values(map.getStore().getCoordinates())) &&
                    isEqualConstantIntOrValue(map.getSizes()[0], map.getSizes()[1]);
  return isDiagonal && llvm::all_of(read.getCoordinates(), isVariable) ? map : nullptr;
}

void collapseDiagonalSum(ComputeOp map) {
  ReduceOp sum = soleSum(map);
  Operation *product = sum ? sum.getTerm().getValues()[0].getDefiningOp() : nullptr;
  if (!isa_and_present<arith::MulFOp, arith::MulIOp>(product) || sum.getVariables().size() != 1)
    return;
  Value summed = sum.getVariables().front();
  for (unsigned side : {0, 1}) {
    auto read = product->getOperand(side).getDefiningOp<ReadOp>();
    auto other = product->getOperand(1 - side).getDefiningOp<ReadOp>();
    ComputeOp diagonal = read ? diagonalMapOf(read) : nullptr;
    // Beside any other operand, the zeros off the diagonal would have to spread Inf and NaN.
    if (!diagonal || llvm::count(read.getCoordinates(), summed) != 1 || !other ||
        !isSparse(other.getTensor()) || !hasImplicitZeros(other.getTensor()))
      continue;
    Value kept = read.getCoordinates()[read.getCoordinates()[0] == summed ? 1 : 0];
    Builder builder(map.getLoc(), sum);
    Copier onDiagonal(builder, diagonal);
    onDiagonal.map(diagonal.getStore().getCoordinates(), {kept, kept})
        .map(diagonal.getStore().getWhere(), builder.boolean(true));
    Value scale = onDiagonal(diagonal.getStore().getValues()[0]);
    map.getStore().getValuesMutable().assign(
        Copier(builder, sum).map(summed, kept).map(read.getResult(), scale)(product->getResult(0)));
    eraseDeadCode(map);
    return;
  }
}

} // namespace spcc::plan
