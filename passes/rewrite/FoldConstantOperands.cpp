#include "passes/rewrite/Expander.h"
#include "passes/rewrite/Passes.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace spcc::hlo;

namespace spcc::rewrite {

#define GEN_PASS_DEF_FOLDCONSTANTOPERANDS
#include "passes/rewrite/Passes.h.inc"

namespace {

/// The static form of an op whose last operands are these constant lists.
Expansion makeStatic(Expander &e, ArrayRef<List> lists) {
  auto shaped = [&](ListRef shape, function_ref<Value(Type)> build) -> Expansion {
    if (!e.check.list("the shape", shape, shape.size(), 0) ||
        !e.check.shape("the result", e.op->getResult(0), shape))
      return {};
    return build(e.resultType().clone(shape));
  };
  Value operand = e.inputs[0];
  return TypeSwitch<Operation *, Expansion>(e.op)
      .Case([&](DynamicIotaOp op) {
        return shaped(lists[0],
                      [&](Type type) { return e.make<IotaOp>(type, op.getIotaDimension()); });
      })
      .Case([&](DynamicBroadcastInDimOp op) {
        return shaped(lists[0], [&](Type type) {
          return e.make<BroadcastInDimOp>(type, operand, op.getBroadcastDimensions());
        });
      })
      .Case([&](DynamicReshapeOp) {
        return shaped(lists[0], [&](Type type) { return e.make<ReshapeOp>(type, operand); });
      })
      .Case([&](RealDynamicSliceOp) {
        return e.make<SliceOp>(e.resultType(), operand, lists[0], lists[1], lists[2]);
      })
      .Case([&](DynamicPadOp op) {
        return e.make<PadOp>(e.resultType(), operand, op.getPaddingValue(), lists[0], lists[1],
                             lists[2]);
      })
      .Case([&](GatherOp op) {
        NamedAttrList attributes(op->getAttrDictionary());
        attributes.set(op.getSliceSizesAttrName(), e.getDenseI64ArrayAttr(lists[0]));
        return e.make<GatherOp>(e.resultType(), ValueRange(e.inputs).drop_back(),
                                attributes.getAttrs());
      });
}

/// The operands that are sizes, or that pick a branch.
ValueRange controlOperands(Operation *op) {
  if (isa<IfOp, CaseOp, DynamicIotaOp>(op))
    return op->getOperands();
  if (isa<DynamicBroadcastInDimOp, DynamicReshapeOp, RealDynamicSliceOp>(op))
    return op->getOperands().drop_front();
  return isa<DynamicPadOp, GatherOp>(op) ? op->getOperands().drop_front(2) : ValueRange();
}

Region &takenBranch(Operation *op, int64_t choice) {
  if (isa<IfOp>(op))
    return op->getRegion(choice == 0 ? 1 : 0);
  return choice >= 0 && std::cmp_less(choice, op->getNumRegions()) ? op->getRegion(choice)
                                                                   : op->getRegions().back();
}

bool doesNothing(Operation *op) {
  auto broadcast = dyn_cast<BroadcastInDimOp>(op);
  auto elementwise = dyn_cast<ElementwiseOp>(op);
  return (isa<ReshapeOp>(op) ||
          (broadcast && llvm::is_sorted(broadcast.getBroadcastDimensions())) ||
          (elementwise && elementwise.getKind() == Kind::Convert)) &&
         op->getOperand(0).getType() == op->getResult(0).getType();
}

LogicalResult foldOp(Operation *op) {
  SmallVector<List> lists;
  for (Value operand : controlOperands(op)) {
    std::optional known = knownIntegers(operand);
    if (!known)
      return success();
    lists.push_back(*known);
  }
  if (lists.empty())
    return success();
  return expand(op, [&](Expander &e) -> Expansion {
    if (isa<IfOp, CaseOp>(op))
      return inlineRegion(e, takenBranch(op, lists[0][0]), {});
    return makeStatic(e, lists);
  });
}

struct FoldConstantOperands : impl::FoldConstantOperandsBase<FoldConstantOperands> {
  void runOnOperation() override {
    if (getOperation()
            .walk([](Operation *op) -> WalkResult { return foldOp(op); })
            .wasInterrupted())
      return signalPassFailure();
    getOperation().walk([](Operation *op) {
      if (doesNothing(op)) {
        op->replaceAllUsesWith(op->getOperands());
        op->erase();
      }
    });
  }
};

} // namespace
} // namespace spcc::rewrite
