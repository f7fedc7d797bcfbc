#include "passes/sparsify/loops/tasks/RareCases.h"

#include "passes/sparsify/plan/Expression.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::loops {

std::optional<RareCase> takeRareCase(kernel::Builder &builder, ComputeOp map) {
  if (!map.isMap() || isSparse(map.getResult(0)) || map.getVariables().empty() ||
      map->hasAttr(kRareAttr))
    return std::nullopt;
  auto isRare = [&](scf::IfOp branch) {
    return !map.getBody().isAncestor(branch.getCondition().getParentRegion()) &&
           llvm::any_of(branch.getElseRegion().getOps<ReduceOp>(),
                        [](ReduceOp reduce) { return reduce->hasAttr(kRareAttr); });
  };
  auto branches = llvm::filter_to_vector(plan::collect<scf::IfOp>(map), isRare);
  if (branches.empty())
    return std::nullopt;

  RareCase rare{cast<ComputeOp>(builder.clone(*map)), builder.boolean(false)};
  rare.map->setAttr(kRareAttr, builder.getUnitAttr());
  IRRewriter rewriter(map);
  for (scf::IfOp branch : branches) {
    rare.applies = builder.either(rare.applies, builder.negate(branch.getCondition()));
    scf::YieldOp yield = branch.thenYield();
    rewriter.inlineBlockBefore(branch.thenBlock(), branch);
    rewriter.replaceOp(branch, yield.getResults());
    rewriter.eraseOp(yield);
  }
  plan::eraseDeadCode(map);
  return rare;
}

} // namespace spcc::loops
