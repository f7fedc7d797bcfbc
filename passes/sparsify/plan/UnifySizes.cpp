#include "passes/sparsify/plan/Expression.h"
#include "passes/sparsify/plan/Passes.h"

#include "mlir/IR/Dominance.h"
#include "llvm/ADT/ScopedHashTable.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::plan {

#define GEN_PASS_DEF_UNIFYSIZES
#include "passes/sparsify/plan/Passes.h.inc"

/// A size has been checked to fit before it is cast.
static Value sizeIn(Value value) {
  if (auto cast = value.getDefiningOp<arith::IndexCastOp>())
    value = cast.getIn();
  return value.getDefiningOp<SizeOp>() ? value : nullptr;
}

/// `i * (n == 1 ? 0 : 1)`, as a dynamic broadcast reads, is `i` if `i < n`.
static void dropExpansion(arith::MulIOp product) {
  auto step = product.getRhs().getDefiningOp<arith::SelectOp>();
  auto test = step ? step.getCondition().getDefiningOp<arith::CmpIOp>() : nullptr;
  if (test && isVariable(product.getLhs()) && test.getPredicate() == arith::CmpIPredicate::eq &&
      test.getLhs() == extentOf(product.getLhs()) && isOneInteger(test.getRhs()) &&
      isOneInteger(step.getFalseValue()))
    product.replaceAllUsesWith(product.getLhs());
}

namespace {

class Unifier {
public:
  void visit(Block &block) {
    llvm::ScopedHashTableScope<Value, Value> scope(replacements);
    for (Operation &op : block) {
      for (OpOperand &operand : op.getOpOperands())
        operand.set(representative(operand.get()));
      if (auto require = dyn_cast<RequireOp>(op))
        learn(require.getCondition().getDefiningOp<arith::CmpIOp>());
      if (auto product = dyn_cast<arith::MulIOp>(op))
        dropExpansion(product);
      for (Region &region : op.getRegions())
        for (Block &inner : region)
          visit(inner);
    }
  }

private:
  Value representative(Value value) const {
    while (Value next = replacements.lookup(value))
      value = next;
    return value;
  }

  void learn(arith::CmpIOp test) {
    if (!test || test.getPredicate() != arith::CmpIPredicate::eq || !sizeIn(test.getLhs()) ||
        !sizeIn(test.getRhs()))
      return;
    Value left = representative(sizeIn(test.getLhs()));
    Value right = representative(sizeIn(test.getRhs()));
    // The earlier one stays, so that what a loop leaves unchanged can still move out.
    if (DominanceInfo().properlyDominates(right, left.getDefiningOp()))
      std::swap(left, right);
    if (left != right)
      replacements.insert(right, left);
  }

  llvm::ScopedHashTable<Value, Value> replacements;
};

struct UnifySizesPass : impl::UnifySizesBase<UnifySizesPass> {
  void runOnOperation() override {
    Unifier().visit(getOperation().front());
    eraseDeadCode(getOperation());
  }
};

} // namespace
} // namespace spcc::plan
