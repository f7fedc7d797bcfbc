#include "passes/sparsify/plan/Constants.h"
#include "passes/sparsify/plan/Inline.h"
#include "passes/sparsify/plan/Passes.h"
#include "passes/sparsify/plan/SparseControlFlow.h"
#include "passes/sparsify/plan/SparseValues.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::plan {

#define GEN_PASS_DEF_PROPAGATESPARSITY
#include "passes/sparsify/plan/Passes.h.inc"

static bool needsDense(OpOperand &use) {
  Operation *user = use.getOwner();
  return isa<ReadOp>(user) ? !isInPlainKernel(user) : isa<ComputeOp>(user);
}

/// Gives a sparse tensor's stand-in to the uses that may not be able to take it as it is.
static void addStandIn(Value sparse) {
  if (!isSparse(sparse) || llvm::none_of(sparse.getUses(), needsDense))
    return;
  Builder builder(sparse.getLoc(), sparse.getContext());
  builder.setInsertionPointAfterValue(sparse);
  sparse.replaceUsesWithIf(standInFor(builder, sparse, tensorTypeOf(sparse).dropEncoding()),
                           needsDense);
}

namespace {

struct PropagateSparsityPass : impl::PropagateSparsityBase<PropagateSparsityPass> {
  void runOnOperation() override {
    getOperation().walk(recognizeIota);
    Values tensors(getOperation().getArguments());
    getOperation().walk([&](Operation *op) { llvm::append_range(tensors, op->getResults()); });
    llvm::for_each(tensors, addStandIn);
    sparsify(getOperation().front());
    eraseDeadCode(getOperation());
  }
};

} // namespace
} // namespace spcc::plan
