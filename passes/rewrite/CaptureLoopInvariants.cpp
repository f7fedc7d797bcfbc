#include "passes/rewrite/Edits.h"
#include "passes/rewrite/Passes.h"

using namespace mlir;
using namespace spcc::hlo;

namespace spcc::rewrite {

#define GEN_PASS_DEF_CAPTURELOOPINVARIANTS
#include "passes/rewrite/Passes.h.inc"

namespace {

/// A loop's regions use such a value from outside instead, where later stages can see that it is
/// the same on each trip.
void capture(WhileOp loop) {
  Block &body = loop.getBody().front();
  Operation *end = body.getTerminator();
  BitVector unchanged(loop.getNumResults());
  Values inits;
  SmallVector<Type> types;
  for (unsigned index = 0; index < loop.getNumResults(); ++index) {
    Value init = loop.getOperand(index);
    if (end->getOperand(index) == body.getArgument(index) || end->getOperand(index) == init) {
      unchanged.set(index);
    } else {
      inits.push_back(init);
      types.push_back(loop.getResult(index).getType());
    }
  }
  if (unchanged.none())
    return;
  for (unsigned index : unchanged.set_bits())
    for (Value same :
         Values{loop.getCond().getArgument(index), body.getArgument(index), loop.getResult(index)})
      replaceValue(same, loop.getOperand(index));
  end->eraseOperands(unchanged);
  body.eraseArguments(unchanged);
  loop.getCond().front().eraseArguments(unchanged);
  Operation *narrowed = rebuild(loop, inits, types);
  unchanged.flip();
  for (auto [index, result] : llvm::zip(unchanged.set_bits(), narrowed->getResults()))
    loop.getResult(index).replaceAllUsesWith(result);
  loop.erase();
}

struct CaptureLoopInvariants : impl::CaptureLoopInvariantsBase<CaptureLoopInvariants> {
  // Inner loops come first, as an outer loop may pass a value through one.
  void runOnOperation() override { getOperation().walk(capture); }
};

} // namespace
} // namespace spcc::rewrite
