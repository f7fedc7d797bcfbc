#include "passes/rewrite/Passes.h"
#include "passes/rewrite/derived/Derived.h"

using namespace mlir;
using namespace spcc::hlo;

namespace spcc::rewrite {

#define GEN_PASS_DEF_EXPANDRNG
#include "passes/rewrite/Passes.h.inc"

namespace {

/// Makes a loop carry the number of its finished trips, as its last value.
void countTrips(WhileOp loop) {
  Builder b(loop.getLoc(), loop);
  Values inits = loop.getInits();
  inits.push_back(b.integer(0));
  SmallVector<Type> types(loop.getResultTypes());
  types.push_back(inits.back().getType());
  auto counted = cast<WhileOp>(rebuild(loop, inits, types));
  loop->replaceAllUsesWith(counted.getResults().drop_back());
  loop.erase();

  counted.getCond().addArgument(types.back(), b.getLoc());
  Value trips = counted.getBody().addArgument(types.back(), b.getLoc());
  Operation *end = counted.getBody().front().getTerminator();
  b.setInsertionPoint(end);
  end->insertOperands(end->getNumOperands(), b.add(trips, b.integer(1)));
}

/// `ordinal` tells the op from the others.
Expansion expandAt(Expander &e, int64_t ordinal) {
  Values place{e.integer(ordinal)};
  for (Region *region = e.op->getParentRegion(); !isa<func::FuncOp>(region->getParentOp());
       region = region->getParentRegion()) {
    Operation *parent = region->getParentOp();
    if (!e.check.that(isa<IfOp, CaseOp, WhileOp>(parent), "cannot be in the body of ",
                      nameOf(parent), "; draw the numbers first, and pass them as an operand"))
      return {};
    if (isa<WhileOp>(parent))
      place.push_back(region->getArguments().back());
  }
  return expandRng(e, place);
}

struct ExpandRng : impl::ExpandRngBase<ExpandRng> {
  void runOnOperation() override {
    SmallVector<DerivedOp> draws;
    llvm::SetVector<WhileOp> loops;
    getOperation().walk([&](DerivedOp op) {
      if (op.getKind() != "rng")
        return;
      draws.push_back(op);
      for (auto loop = op->getParentOfType<WhileOp>(); loop;
           loop = loop->getParentOfType<WhileOp>())
        loops.insert(loop);
    });
    llvm::for_each(loops, countTrips);
    int64_t ordinal = 0;
    for (DerivedOp draw : draws)
      if (failed(expand(draw, [&](Expander &e) { return expandAt(e, ordinal++); })))
        return signalPassFailure();
  }
};

} // namespace
} // namespace spcc::rewrite
