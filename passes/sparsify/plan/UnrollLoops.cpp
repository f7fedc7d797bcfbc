#include "passes/sparsify/plan/Expression.h"
#include "passes/sparsify/plan/Passes.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::plan {

#define GEN_PASS_DEF_UNROLLLOOPS
#include "passes/sparsify/plan/Passes.h.inc"

constexpr size_t kMostTrips = 8;
constexpr size_t kMostKernels = 512;

/// Whether each cell goes through the loop alone, so that all trips can fuse.
static bool isElementWise(scf::WhileOp loop) {
  Dependencies dependencies;
  auto isFusable = [&](Operation *op) {
    if (auto read = dyn_cast<ReadOp>(op))
      return llvm::all_of(read.getCoordinates(),
                          [&](Value c) { return isVariable(c) || dependencies.of(c).empty(); });
    if (auto kernel = dyn_cast<ComputeOp>(op))
      return kernel.isMap();
    return op == loop || (op->getNumRegions() == 0 && isMemoryEffectFree(op));
  };
  auto visit = [&](Operation *op) { return WalkResult(success(isFusable(op))); };
  return !loop.walk(visit).wasInterrupted();
}

/// The loop's results, if its condition folds to false soon enough.
static std::optional<Values> unrolled(scf::WhileOp loop, size_t mostTrips) {
  Builder builder(loop.getLoc(), loop);
  Values state = loop.getInits();
  for (size_t trips = 0; trips <= mostTrips; ++trips) {
    Copier copy(builder, loop);
    Value goesOn = copy.map(loop.getBeforeArguments(), state)(loop.getConditionOp().getCondition());
    Values passed = copy.all(loop.getConditionOp().getArgs());
    if (matchPattern(goesOn, m_Zero()))
      return passed;
    if (!matchPattern(goesOn, m_One()))
      break;
    state = copy.map(loop.getAfterArguments(), passed).all(loop.getYieldOp().getResults());
  }
  return std::nullopt;
}

namespace {

struct UnrollLoopsPass : impl::UnrollLoopsBase<UnrollLoopsPass> {
  void runOnOperation() override {
    for (scf::WhileOp loop : collect<scf::WhileOp>(getOperation())) {
      size_t kernels = collect<ComputeOp>(loop).size();
      if (kernels == 0 || !isElementWise(loop))
        continue;
      if (std::optional results = unrolled(loop, std::min(kMostTrips, kMostKernels / kernels))) {
        loop->replaceAllUsesWith(*results);
        loop.erase();
      }
    }
    eraseDeadCode(getOperation());
  }
};

} // namespace
} // namespace spcc::plan
