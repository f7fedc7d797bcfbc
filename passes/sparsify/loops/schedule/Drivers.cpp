#include "passes/sparsify/loops/schedule/Drivers.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::loops {

Drivers::Drivers(ComputeOp kernel, const Accesses &accesses, Dependencies &dependencies)
    : accesses(accesses), dependencies(dependencies) {
  kernel->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (!isa<ComputeOp, ReduceOp>(op))
      return;
    int depth = 0;
    for (Operation *outer = op; outer != kernel;) {
      outer = outer->getParentOp();
      depth += isa<ComputeOp, ReduceOp>(outer) ? Nest(outer).variables().size() : 0;
    }
    Nest nest(op);
    for (Value variable : nest.variables())
      depths[variable] = depth++;
    for (Value variable : nest.variables())
      covers[variable] = cover(nest.where(), variable);
  });
}

int Drivers::depthOf(ValueRange values) const {
  int depth = -1;
  for (Value variable : dependencies.of(values))
    depth = std::max(depth, depths.at(variable));
  return depth;
}

std::optional<unsigned> Drivers::listingStep(const Access &access, Value variable) const {
  unsigned step = llvm::find(access.coordinates, variable) - access.coordinates.begin();
  if (step == access.steps.size() || access.steps[step].isFull() ||
      depthOf(ArrayRef(access.coordinates).take_front(step)) >= depths.at(variable))
    return std::nullopt;
  return step;
}

bool Drivers::hasInvariantFiber(const Access &access, Value variable) const {
  std::optional step = listingStep(access, variable);
  if (!step)
    return false;
  // A reduction moves out of the loops that it does not depend on.
  int enclosing = -1;
  Nest nest = Nest::of(variable);
  if (variable != nest.variables().front())
    enclosing = depths.at(variable) - 1;
  else if (isa<ReduceOp>(nest.get()))
    enclosing = depthOf(nest->getResults());
  return depthOf(ArrayRef(access.coordinates).take_front(*step)) < enclosing;
}

int Drivers::expense(const Cover &cover, Value variable) const {
  constexpr int64_t kNarrowBand = 16;
  int total = 0;
  for (Driver driver : cover.drivers) {
    if (driver.access)
      total += hasInvariantFiber(*driver.access, variable) ? 3 : 2;
    else
      total += driver.band && bandWidth(driver.band) <= kNarrowBand ? 1 : 100;
  }
  return total;
}

Cover Drivers::cover(Value condition, Value variable) const {
  Operation *op = condition.getDefiningOp();
  if (isa_and_present<StoredOp>(op)) {
    const Access *access = accesses.of(op);
    if (!listingStep(*access, variable))
      return {};
    return {{{.access = access}}, access->coordinates.back() == variable};
  }
  if (auto band = dyn_cast_if_present<BandOp>(op)) {
    Value other = band.getColumn() == variable ? band.getRow() : band.getColumn();
    if (!llvm::is_contained(op->getOperands(), variable) || depthOf(other) >= depths.at(variable))
      return {};
    return {{{.band = band}}, true};
  }
  if (!isa_and_present<arith::AndIOp, arith::OrIOp>(op))
    return {};

  Cover left = cover(op->getOperand(0), variable);
  Cover right = cover(op->getOperand(1), variable);
  if (left.drivers.empty() && right.drivers.empty())
    return {};
  if (isa<arith::AndIOp>(op)) {
    bool takesRight = left.drivers.empty() || (!right.drivers.empty() &&
                                               expense(right, variable) < expense(left, variable));
    Cover taken = takesRight ? right : left;
    taken.isExact = false;
    if (const Access *other = (takesRight ? left : right).soleAccess();
        other && hasInvariantFiber(*other, variable))
      taken.alternative = other;
    return taken;
  }
  Cover both{{}, left.isExact && right.isExact};
  for (auto [side, operand] : llvm::zip(std::array{&left, &right}, op->getOperands())) {
    if (side->drivers.empty())
      side->drivers.push_back({.gate = operand});
    for (const Driver &driver : side->drivers)
      if (!llvm::is_contained(both.drivers, driver))
        both.drivers.push_back(driver);
  }
  return both;
}

} // namespace spcc::loops
