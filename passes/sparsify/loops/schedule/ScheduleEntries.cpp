// Loops whose lanes are the entries of one fiber.
#include "passes/sparsify/kernel/Combiner.h"
#include "passes/sparsify/loops/emit/GroupWalker.h"
#include "passes/sparsify/loops/schedule/Schedule.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::loops {

constexpr unsigned kFewLanes = kGatheredLanes / 2;

std::optional<int64_t> Schedule::vectorsPerEntry(Nest nest) {
  Value variable = nest.variables().back();
  int64_t vectors = 0;
  for (ReduceOp reduce : reductionsOver(nest.get(), variable)) {
    if (reduce->getParentOp() != nest.get() || reduce.getVariables().size() != 1 ||
        !Monoid::of(reduce.getCombiner()) || !accesses.within(reduce).empty())
      return std::nullopt;
    Value inner = reduce.getVariables().front();
    if (!drivers.of(inner).drivers.empty() || knownExtent(inner) < 2 ||
        !canWiden(Nest(reduce), inner) || countReads(reduce, inner, Motion::Other) != 0 ||
        llvm::any_of(reduce.getBody().getOps(), [](Operation &op) { return op.getNumRegions(); }))
      return std::nullopt;
    vectors += llvm::divideCeilSigned(knownExtent(inner), int64_t{laneCount(reduce, inner)});
  }
  return vectors;
}

void Schedule::turnReductions(Nest nest) {
  Value variable = nest.variables().back();
  for (ReduceOp reduce : reductionsOver(nest.get(), variable)) {
    Value inner = reduce.getVariables().front();
    unrollings[inner].width = laneCount(reduce, inner);
    turned[reduce] = variable;
  }
  unrollings[variable] = {.width = std::min(laneCount(nest, variable), kFewLanes)};
}

void Schedule::scheduleEntries(Nest nest) {
  // A dead lane costs as much as a live one. With more work than this for each, they do not pay.
  constexpr int64_t kMostVectors = 4;
  Value variable = nest.variables().back();
  const Access *flat = flatAccess(nest);
  const Access *driver = flat ? flat : drivers.of(variable).soleAccess();
  if (!driver || driver->coordinates.back() != variable || !canWiden(nest, variable, driver))
    return;
  Walker &walker = *driver->walkers.back();
  if (!reductionsOver(nest.get(), variable).empty()) {
    if (std::optional vectors = vectorsPerEntry(nest);
        vectors && *vectors <= kMostVectors && !flat && walker.isContiguous())
      turnReductions(nest);
    return;
  }
  unsigned width = laneCount(nest, variable);
  if (flat) {
    unrollings[variable] = {.vectors = isa<ReduceOp>(nest.get()) ? kChains : 1, .width = width};
  } else if (GroupWalker *groups = walker.asGroups(); groups && groups->isBlock()) {
    unrollings[variable] = {.width =
                                std::min<unsigned>(width, llvm::PowerOf2Ceil(groups->groupSize()))};
  } else if (walker.isContiguous()) {
    // One gather and one product gain less from more lanes than the dead ones cost.
    auto otherOps = llvm::count_if(nest.body().without_terminator(), [&](Operation &op) {
      return dependencies.of(&op).contains(variable) && accesses.of(&op) != driver;
    });
    bool onlyGathers = countReads(nest.get(), variable, Motion::Consecutive) != 0 && otherOps <= 2;
    unrollings[variable] = {.width = std::min(width, onlyGathers ? kFewLanes : kGatheredLanes)};
  }
}

} // namespace spcc::loops
