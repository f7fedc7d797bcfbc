#include "passes/sparsify/plan/UnusualRows.h"

#include "passes/sparsify/plan/Estimates.h"
#include "passes/sparsify/plan/Expression.h"

#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::plan {

static bool picksUnusualRows(ComputeOp map, scf::IfOp branch) {
  return llvm::equal(Dependencies().of(branch.getCondition()), map.getVariables().take_front()) &&
         branch.elseBlock()->without_terminator().empty() &&
         llvm::any_of(collect<ReduceOp>(branch), isRare);
}

/// Moves a kernel up to the last one that it reads, or to a check that it relies on.
static void hoist(ComputeOp kernel) {
  SetVector<Value> used(kernel->operand_begin(), kernel->operand_end());
  getUsedValuesDefinedAbove(kernel->getRegions(), used);
  auto isUsed = [&](Value result) { return used.contains(result); };
  Operation *first = kernel;
  for (Operation *op = first->getPrevNode();
       op && isMemoryEffectFree(op) && llvm::none_of(op->getResults(), isUsed);
       op = op->getPrevNode())
    first = op;
  kernel->moveBefore(first);
}

void putOffUnusualRows(ComputeOp map) {
  if (!map.isMap() || map.getNumResults() != 1 || isSparse(map.getResult(0)) ||
      map.getVariables().size() != 2 || !matchPattern(map.getStore().getWhere(), m_One()))
    return;
  auto branches = llvm::filter_to_vector(map.getBody().getOps<scf::IfOp>(),
                                         [&](scf::IfOp any) { return picksUnusualRows(map, any); });
  if (branches.size() != 1)
    return;
  IRMapping mapping;
  auto usual = cast<ComputeOp>(OpBuilder(map).clone(*map, mapping));
  auto branch = cast<scf::IfOp>(mapping.lookup(branches[0].getOperation()));
  branch.replaceAllUsesWith(branch.elseYield().getResults());
  eraseDeadCode(usual);
  hoist(usual);
  map.getInitsMutable().assign(usual.getResults());
  map.getStore().getWhereMutable().assign(branches[0].getCondition());
}

} // namespace spcc::plan
