#include "passes/sparsify/explain/Names.h"
#include "passes/sparsify/explain/Passes.h"
#include "passes/sparsify/plan/Estimates.h"
#include "passes/sparsify/plan/Expression.h"

#include "llvm/ADT/SetOperations.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::explain {

#define GEN_PASS_DEF_WARNOFDENSEWORK
#include "passes/sparsify/explain/Passes.h.inc"

/// The variables of `nest` and around it that run over the dimensions of sparse
/// operands, unless a dense operand is that large too and so shows the cost already.
static Values sparseSpan(Dependencies &dependencies, Nest nest,
                         Dependencies::Variables candidates) {
  Dependencies::Variables span;
  for (Operation *reference : sparseReferences(nest.get()))
    span.insert_range(dependencies.of(reference));
  span.remove_if([&](Value variable) { return !candidates.contains(variable); });
  for (ReadOp read : plan::collect<ReadOp>(nest.get()))
    if (!isSparse(read.getTensor()) && llvm::set_is_subset(span, dependencies.of(read.getResult())))
      return {};
  return plan::inLoopOrder(span);
}

static void explainUse(InFlightDiagnostic &warning, OpOperand &use) {
  Operation *user = use.getOwner();
  if (isa<func::ReturnOp>(user)) {
    warning << "it is a result without a format; try --sparse result" << use.getOperandNumber()
            << "=csr";
  } else if (isa<scf::SCFDialect>(user->getDialect())) {
    warning << "a loop or branch carries it, and it is not sparse on every path";
  } else {
    warning << "an operation that cannot follow its entries reads it";
    warning.attachNote(user->getLoc()) << "read here";
  }
}

static void checkResult(plan::Estimates &estimates, ComputeOp kernel) {
  Value result = kernel.getResult(0);
  Dependencies::Variables stored = estimates.dependencies.of(kernel.getStore().getCoordinates());
  if (isSparse(result) || plan::cellCount(result.getType()) <= plan::kHugeCells ||
      plan::pointCount(sparseSpan(estimates.dependencies, kernel, stored)) <= plan::kHugeCells)
    return;
  InFlightDiagnostic warning = emitWarning(kernel.getLoc())
                               << "this value is computed from sparse ones, but stored as a dense "
                               << describeType(result.getType()) << " tensor: ";
  bool hasZeros =
      estimates.density(kernel.getStore().getWhere()) < 1 ||
      llvm::any_of(
          kernel.getBody().getOps<ReduceOp>(),
          [&](ReduceOp reduce) { return estimates.density(reduce.getTerm().getWhere()) < 1; });
  if (hasZeros && !result.use_empty())
    explainUse(warning, *result.use_begin());
  else
    warning << "it is not zero where they have no entry";
}

static void checkReduction(plan::Estimates &estimates, ReduceOp reduce) {
  Dependencies::Variables variables = estimates.dependencies.of(reduce);
  variables.insert_range(reduce.getVariables());
  if (plan::isRare(reduce) || estimates.density(reduce.getTerm().getWhere()) < 1 ||
      estimates.density(reduce->getParentOfType<ComputeOp>().getStore().getWhere()) < 1)
    return;
  Values span = sparseSpan(estimates.dependencies, reduce, variables);
  if (plan::pointCount(span) <= plan::kHugeCells)
    return;
  Names names(reduce->getParentOfType<func::FuncOp>());
  auto sizes = llvm::map_to_vector(span, [&](Value v) { return names.size(extentOf(v)); });
  emitWarning(reduce.getLoc()) << "this reduction visits all " << llvm::join(sizes, " x ")
                               << " cells of a sparse value: its terms differ from one another "
                                  "where there is no entry";
}

namespace {

struct WarnOfDenseWorkPass : impl::WarnOfDenseWorkBase<WarnOfDenseWorkPass> {
  void runOnOperation() override {
    plan::Estimates estimates;
    getOperation().walk([&](ComputeOp kernel) { checkResult(estimates, kernel); });
    getOperation().walk([&](ReduceOp reduce) { checkReduction(estimates, reduce); });
    markAllAnalysesPreserved();
  }
};

} // namespace
} // namespace spcc::explain
