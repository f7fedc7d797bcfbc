#include "passes/rewrite/Builder.h"
#include "passes/rewrite/Passes.h"

using namespace mlir;
using namespace spcc::hlo;

namespace spcc::rewrite {

#define GEN_PASS_DEF_BROADCASTSCALARS
#include "passes/rewrite/Passes.h.inc"

namespace {

struct BroadcastScalars : impl::BroadcastScalarsBase<BroadcastScalars> {
  void runOnOperation() override {
    getOperation().walk([](ElementwiseOp op) {
      // The operand of a clamp and the first choice of a select always have the full rank.
      for (OpOperand &operand : op->getOpOperands()) {
        if (rankOf(operand.get()) < op.getType().getRank()) {
          Builder b(op.getLoc(), op);
          operand.set(b.broadcast(operand.get(), b.sizes(op.getInputs()[1])));
        }
      }
    });
  }
};

} // namespace
} // namespace spcc::rewrite
