#include "passes/sparsify/plan/Expression.h"
#include "passes/sparsify/plan/Passes.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::plan {

#define GEN_PASS_DEF_TRIMLOOPS
#include "passes/sparsify/plan/Passes.h.inc"

static void trim(Nest nest) {
  Builder builder(nest->getLoc(), nest.get());
  Values kept;
  for (Value variable : nest.variables()) {
    if (isOneInteger(extentOf(variable)))
      variable.replaceAllUsesWith(builder.index(0));
    else
      kept.push_back(variable);
  }
  if (kept.size() != nest.variables().size())
    setLoops(nest, kept);
}

/// A reduction without loops combines one term.
static void dissolve(ReduceOp reduce) {
  Builder builder(reduce.getLoc(), reduce);
  Copier copy(builder, reduce);
  Block &combiner = reduce.getCombiner().front();
  size_t count = reduce.getInits().size();
  copy.map(combiner.getArguments().take_front(count), reduce.getInits());
  copy.map(combiner.getArguments().drop_front(count), copy.all(reduce.getTerm().getValues()));
  Value holds = copy(reduce.getTerm().getWhere());
  for (auto [result, init, combined] :
       llvm::zip(reduce.getValues(), reduce.getInits(), combiner.back().getOperands()))
    result.replaceAllUsesWith(builder.select(holds, copy(combined), init));
}

namespace {

struct TrimLoopsPass : impl::TrimLoopsBase<TrimLoopsPass> {
  void runOnOperation() override {
    getOperation().walk([](Operation *op) {
      if (isa<ComputeOp, ReduceOp>(op))
        trim(op);
      if (auto reduce = dyn_cast<ReduceOp>(op); reduce && reduce.getVariables().empty())
        dissolve(reduce);
    });
    eraseDeadCode(getOperation());
  }
};

} // namespace
} // namespace spcc::plan
