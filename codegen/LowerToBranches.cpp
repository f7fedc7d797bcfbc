// Splitting a block moves everything after the split. Both lowerings here therefore go from last
// to first, which keeps them linear in a function of many thousand ops.
#include "codegen/Passes.h"

#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/IR/Iterators.h"
#include "mlir/Rewrite/PatternApplicator.h"

using namespace mlir;

namespace spcc::codegen {
#define GEN_PASS_DEF_LOWERTOBRANCHES
#include "codegen/Passes.h.inc"

namespace {

/// LLVM gives a fixed place in the frame only to allocas in the entry block.
void hoistAllocas(func::FuncOp function) {
  SmallVector<LLVM::AllocaOp> allocas;
  function.walk([&](LLVM::AllocaOp alloca) {
    if (matchPattern(alloca.getArraySize(), m_Constant()))
      allocas.push_back(alloca);
  });
  for (LLVM::AllocaOp alloca : allocas) {
    alloca->moveBefore(&function.front(), function.front().begin());
    Operation *size = OpBuilder(alloca).clone(*alloca.getArraySize().getDefiningOp());
    alloca.getArraySizeMutable().assign(size->getResult(0));
  }
}

void lowerStructuredOps(func::FuncOp function, const FrozenRewritePatternSet &patterns) {
  SmallVector<Operation *> structured;
  function.getBody().walk<WalkOrder::PreOrder, ReverseIterator>([&](Operation *op) {
    if (op->getNumRegions() > 0)
      structured.push_back(op);
  });
  PatternApplicator applicator(patterns);
  applicator.applyDefaultCostModel();
  PatternRewriter rewriter(function.getContext());
  // What no pattern takes is reported by the conversion to LLVM.
  for (Operation *op : structured)
    std::ignore = applicator.matchAndRewrite(op, rewriter);
}

void lowerExits(func::FuncOp function) {
  SmallVector<kernel::ExitUnlessOp> exits;
  function.walk([&](kernel::ExitUnlessOp exit) { exits.push_back(exit); });
  if (exits.empty())
    return;
  Block *failed = function.addBlock();
  auto builder = ImplicitLocOpBuilder::atBlockEnd(function.getLoc(), failed);
  func::ReturnOp::create(builder, arith::ConstantIntOp::create(builder, 0, 1).getResult());

  constexpr std::array<int32_t, 2> kRarelyFails{2000, 1};
  for (kernel::ExitUnlessOp exit : llvm::reverse(exits)) {
    Block *before = exit->getBlock();
    Block *after = before->splitBlock(exit);
    builder.setInsertionPointToEnd(before);
    cf::CondBranchOp::create(builder, exit.getLoc(), exit.getCondition(), after, failed)
        .setBranchWeights(kRarelyFails);
    exit.erase();
  }
}

struct LowerToBranches : impl::LowerToBranchesBase<LowerToBranches> {
  LogicalResult initialize(MLIRContext *context) override {
    RewritePatternSet set(context);
    populateSCFToControlFlowConversionPatterns(set);
    patterns = std::move(set);
    return success();
  }

  void runOnOperation() override {
    hoistAllocas(getOperation());
    lowerStructuredOps(getOperation(), patterns);
    lowerExits(getOperation());
  }

  FrozenRewritePatternSet patterns;
};

} // namespace
} // namespace spcc::codegen
