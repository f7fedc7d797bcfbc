#include "passes/rewrite/Passes.h"

#include "mlir/IR/Iterators.h"

using namespace mlir;

namespace spcc::rewrite {

#define GEN_PASS_DEF_REMOVEDEADOPS
#include "passes/rewrite/Passes.h.inc"

namespace {

struct RemoveDeadOps : impl::RemoveDeadOpsBase<RemoveDeadOps> {
  // From the end, so that one sweep takes whole chains.
  void runOnOperation() override {
    getOperation().walk<WalkOrder::PreOrder, ReverseIterator>([](Operation *op) {
      if (!isOpTriviallyDead(op))
        return WalkResult::advance();
      op->erase();
      return WalkResult::skip();
    });
  }
};

} // namespace
} // namespace spcc::rewrite
