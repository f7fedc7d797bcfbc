#include "passes/buffers/Passes.h"
#include "passes/sparsify/kernel/Ops.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::buffers {

#define GEN_PASS_DEF_HOISTACCESSORS
#include "passes/buffers/Passes.h.inc"

namespace {

struct HoistAccessorsPass : impl::HoistAccessorsBase<HoistAccessorsPass> {
  void runOnOperation() override {
    getOperation().walk([](ParallelOp task) {
      SmallVector<Operation *> hoisted;
      task.getBody().walk([&](Operation *op) {
        if (!isa<ValuesOp, ValueCountOp, PositionsOp, CoordinatesOp, SizeOp, HandleOp, ContextOp>(
                op))
          return;
        auto *twin = llvm::find_if(hoisted, [&](Operation *other) {
          return OperationEquivalence::isEquivalentTo(op, other,
                                                      OperationEquivalence::IgnoreLocations);
        });
        if (twin == hoisted.end()) {
          op->moveBefore(task);
          hoisted.push_back(op);
          return;
        }
        op->replaceAllUsesWith(*twin);
        op->erase();
      });
    });
  }
};

} // namespace
} // namespace spcc::buffers
