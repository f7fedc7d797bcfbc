#include "passes/rewrite/Builder.h"
#include "passes/rewrite/Passes.h"

using namespace mlir;
using namespace spcc::hlo;

namespace spcc::rewrite {

#define GEN_PASS_DEF_PROMOTEOPERANDS
#include "passes/rewrite/Passes.h.inc"

namespace {

/// The first and the last operands, one of each for each result, hold the elements.
void promote(Operation *op) {
  Builder b(op->getLoc(), op);
  size_t last = op->getNumOperands() - op->getNumResults();
  for (auto [index, result] : llvm::enumerate(op->getResults()))
    for (size_t operand : {index, last + index})
      op->setOperand(operand, b.convert(op->getOperand(operand), elementOf(result)));
}

struct PromoteOperands : impl::PromoteOperandsBase<PromoteOperands> {
  void runOnOperation() override {
    getOperation().walk([](Operation *op) {
      if (isa<ReduceOp, ReduceWindowOp, ScatterOp>(op))
        promote(op);
    });
  }
};

} // namespace
} // namespace spcc::rewrite
