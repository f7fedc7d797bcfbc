#include "passes/sparsify/explain/Cost.h"

#include "passes/sparsify/plan/Estimates.h"
#include "passes/sparsify/plan/Expression.h"

#include <set>

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::explain {
namespace {

/// A product that counts the points of some loops. Conditions give its factors
/// as far as they list coordinates, and extents give the rest.
class Count {
public:
  Count(loops::Schedule &schedule, Names &names, Dependencies::Variables open)
      : schedule(schedule), names(names), open(std::move(open)) {}

  void restrictTo(Value condition) {
    Operation *op = condition.getDefiningOp();
    if (isZeroInteger(condition)) {
      open.clear();
    } else if (isa_and_present<arith::AndIOp>(op)) {
      restrictTo(op->getOperand(0));
      restrictTo(op->getOperand(1));
    } else if (isa_and_present<arith::OrIOp>(op) && plan::isGate(op->getOperand(1))) {
      restrictTo(op->getOperand(0));
    } else if (isa_and_present<arith::OrIOp>(op)) {
      unite(op->getOperand(0), op->getOperand(1));
    } else if (auto stored = dyn_cast_if_present<StoredOp>(op)) {
      follow(stored);
    } else if (auto band = dyn_cast_if_present<BandOp>(op)) {
      follow(band);
    }
  }

  std::string finish() {
    for (Value variable : plan::inLoopOrder(open))
      factors.push_back(names.size(extentOf(variable)));
    open.clear();
    return factors.empty() ? "1" : llvm::join(factors, " x ");
  }

private:
  void follow(StoredOp stored) {
    const loops::Access &access = *schedule.accesses.of(stored);
    std::string factor = "nnz(" + names.tensor(access.pattern) + ")";
    if (llvm::none_of(access.coordinates, [&](Value coordinate) {
          return open.contains(coordinate) && schedule.drivers.listingStep(access, coordinate);
        }))
      return;
    for (auto [coordinate, step] : llvm::zip(access.coordinates, access.steps)) {
      int64_t size = tensorTypeOf(access.pattern).getDimSize(step.dimension);
      if (!open.remove(coordinate) && size != 1)
        factor += "/" + (ShapedType::isDynamic(size) ? "?" : std::to_string(size));
    }
    factors.push_back(factor);
  }

  void follow(BandOp band) {
    for (Value variable : {band.getColumn(), band.getRow()})
      if (open.contains(variable) &&
          bandWidth(band) < getConstantIntValue(extentOf(variable)).value_or(kUnbounded / 2)) {
        open.remove(variable);
        if (bandWidth(band) != 1)
          factors.push_back(std::to_string(bandWidth(band)));
        return;
      }
  }

  void unite(Value left, Value right) {
    Dependencies::Variables used;
    for (Value variable : schedule.dependencies.of({left, right}))
      if (open.remove(variable))
        used.insert(variable);
    if (used.empty())
      return;
    auto side = [&](Value condition) {
      Count count(schedule, names, used);
      count.restrictTo(condition);
      return count.finish();
    };
    std::string first = side(left);
    factors.push_back("(" + first + " + " + side(right) + ")");
  }

  loops::Schedule &schedule;
  Names &names;
  /// The variables that no factor counts yet.
  Dependencies::Variables open;
  SmallVector<std::string> factors;
};

} // namespace

/// A reduction runs once for each point of the loops up to the last that it depends on.
static std::string pointsOf(loops::Schedule &schedule, Nest nest, Names &names) {
  const Dependencies::Variables &needed = schedule.dependencies.of(nest.get());
  Dependencies::Variables variables(nest.variables().begin(), nest.variables().end());
  Values conditions{nest.where()};
  bool isInside = false;
  for (Operation *op = nest->getParentOp(); op; op = op->getParentOp()) {
    if (!isa<ComputeOp, ReduceOp>(op))
      continue;
    for (Value variable : llvm::reverse(Nest(op).variables())) {
      isInside |= needed.contains(variable);
      if (isInside)
        variables.insert(variable);
    }
    if (isInside)
      conditions.push_back(Nest(op).where());
  }
  Count count(schedule, names, variables);
  for (Value condition : llvm::reverse(conditions))
    count.restrictTo(condition);
  return count.finish();
}

std::string describeCost(loops::Schedule &schedule, Names &names) {
  ComputeOp kernel = schedule.kernel;
  llvm::SetVector<std::string, SmallVector<std::string>, std::set<std::string>> terms;
  bool isSpanned = false;
  for (ReduceOp reduce : plan::collect<ReduceOp>(kernel)) {
    if (plan::isRare(reduce))
      continue;
    terms.insert(pointsOf(schedule, reduce, names));
    isSpanned |= kernel.getVariables().empty() ||
                 schedule.dependencies.of(reduce).contains(kernel.getVariables().back());
  }
  if (!isSpanned)
    terms.insert(pointsOf(schedule, kernel, names));
  return llvm::join(terms, " + ");
}

} // namespace spcc::explain
