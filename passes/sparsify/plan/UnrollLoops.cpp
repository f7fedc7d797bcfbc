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
    return op == loop ||
           (op->getNumRegions() == 0 && (isMemoryEffectFree(op) || isa<RequireOp>(op)));
  };
  auto visit = [&](Operation *op) { return WalkResult(success(isFusable(op))); };
  return !loop.walk(visit).wasInterrupted();
}

/// Builds the trips of a loop. Returns its results if its condition folds to false soon enough.
static std::optional<Values> unroll(Builder &builder, scf::WhileOp loop, size_t mostTrips) {
  auto run = [&](Block &block, ValueRange arguments) {
    Copier copy(builder, loop);
    copy.map(block.getArguments(), arguments);
    for (RequireOp check : block.getOps<RequireOp>())
      rebuild(builder, check, copy.all(check->getOperands()));
    return copy.all(block.getTerminator()->getOperands());
  };
  Values state = loop.getInits();
  for (size_t trips = 0; trips <= mostTrips; ++trips) {
    Values tested = run(*loop.getBeforeBody(), state);
    ValueRange passed = ValueRange(tested).drop_front();
    if (matchPattern(tested.front(), m_Zero()))
      return passed;
    if (!matchPattern(tested.front(), m_One()))
      break;
    state = run(*loop.getAfterBody(), passed);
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
      Block trips;
      Builder builder(loop.getLoc(), &getContext());
      builder.setInsertionPointToEnd(&trips);
      if (std::optional results =
              unroll(builder, loop, std::min(kMostTrips, kMostKernels / kernels))) {
        loop->getBlock()->getOperations().splice(loop->getIterator(), trips.getOperations());
        loop->replaceAllUsesWith(*results);
        loop.erase();
      }
    }
  }
};

} // namespace
} // namespace spcc::plan
