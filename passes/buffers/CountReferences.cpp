#include "passes/buffers/Passes.h"
#include "passes/sparsify/kernel/Builder.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::buffers {

#define GEN_PASS_DEF_COUNTREFERENCES
#include "passes/buffers/Passes.h.inc"

static bool isTensor(Value value) { return isa<TensorType>(value.getType()); }

static bool takesReferences(Operation *op) {
  return isa<scf::WhileOp, scf::ConditionOp, scf::YieldOp, WritableOp>(op);
}

/// Arguments and constants belong to no block, and last as long as the call.
static bool isCounted(Value tensor) {
  return isa<BlockArgument>(tensor) ? !isa<func::FuncOp>(tensor.getParentBlock()->getParentOp())
                                    : !tensor.getDefiningOp<ConstantOp>();
}

/// The last op of the tensor's own block that uses it or a pointer into it.
static Operation *lastUser(Value tensor) {
  Block *block = tensor.getParentBlock();
  Operation *last = tensor.getDefiningOp();
  for (SmallVector<Value> aliases{tensor}; !aliases.empty();)
    for (Operation *user : aliases.pop_back_val().getUsers()) {
      Operation *ancestor = block->findAncestorOpInBlock(*user);
      if (!last || last->isBeforeInBlock(ancestor))
        last = ancestor;
      for (Value result : user->getResults())
        if (isa<LLVM::LLVMPointerType>(result.getType()))
          aliases.push_back(result);
    }
  return last;
}

/// The operand through which `user` takes over the tensor's own reference, if any.
static OpOperand *handover(Value tensor, Operation *user) {
  if (!user || !takesReferences(user))
    return nullptr;
  OpOperand *found = nullptr;
  for (OpOperand &use : tensor.getUses()) {
    // A loop that also reads its initial value needs that to stay.
    if (user->isProperAncestor(use.getOwner()))
      return nullptr;
    if (use.getOwner() == user)
      found = &use;
  }
  return found;
}

namespace {

struct CountReferencesPass : impl::CountReferencesBase<CountReferencesPass> {
  void runOnOperation() override {
    // All is decided before any op is added, since that would reorder blocks again and again.
    SmallVector<std::pair<Value, Operation *>> releases;
    DenseSet<OpOperand *> handovers;
    auto visit = [&](Value tensor) {
      if (!isTensor(tensor) || !isCounted(tensor))
        return;
      Operation *last = lastUser(tensor);
      if (OpOperand *use = handover(tensor, last))
        handovers.insert(use);
      else if (!isa_and_present<func::ReturnOp>(last))
        releases.emplace_back(tensor, last);
    };
    SmallVector<OpOperand *> taken;
    getOperation().walk([&](Block *block) {
      llvm::for_each(block->getArguments(), visit);
      for (Operation &op : *block) {
        llvm::for_each(op.getResults(), visit);
        for (OpOperand &use : op.getOpOperands())
          if (takesReferences(&op) && isTensor(use.get()))
            taken.push_back(&use);
      }
    });

    kernel::Builder builder(getOperation().getLoc(), &getContext());
    for (OpOperand *use : taken) {
      builder.setInsertionPoint(use->getOwner());
      if (!handovers.contains(use))
        builder.make<RetainOp>(use->get());
    }
    for (auto [tensor, last] : releases) {
      if (last)
        builder.setInsertionPointAfter(last);
      else
        builder.setInsertionPointToStart(tensor.getParentBlock());
      builder.make<ReleaseOp>(tensor);
    }
  }
};

} // namespace
} // namespace spcc::buffers
