#include "passes/sparsify/plan/Windows.h"

#include "passes/sparsify/kernel/Combiner.h"
#include "passes/sparsify/plan/Expression.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::plan {

ComputeOp windowsOf(ReduceOp reduce) {
  auto stored = reduce.getTerm().getWhere().getDefiningOp<StoredOp>();
  auto windows = stored ? stored.getTensor().getDefiningOp<ComputeOp>() : nullptr;
  if (!windows || !windows->hasAttr(kUniqueAttr) || !reduce.getCount().use_empty())
    return nullptr;
  auto source = windows.getStore().getValues()[0].getDefiningOp<ReadOp>();
  bool repeatsEntries =
      source && Dependencies().of(source.getResult()).size() < windows.getVariables().size();
  auto isOwnCoordinate = [&](Value coordinate, int64_t size) {
    return isVariable(coordinate) ? llvm::count(stored.getCoordinates(), coordinate) == 1
                                  : isZeroInteger(coordinate) && size == 1;
  };
  auto isAlike = [&](Operation *user) {
    return reduce->isAncestor(user) && llvm::equal(user->getOperands(), stored->getOperands());
  };
  return repeatsEntries && llvm::all_of(windows->getUsers(), isAlike) &&
                 llvm::all_of_zip(stored.getCoordinates(), stored.getTensor().getType().getShape(),
                                  isOwnCoordinate)
             ? windows
             : nullptr;
}

ComputeOp scatterFromEntries(ComputeOp scatter, ComputeOp windows) {
  Builder builder(scatter.getLoc(), scatter);
  StoreOp store = scatter.getStore();
  StoreOp moved = windows.getStore();
  OperandRange cell = store.getWhere().getDefiningOp<StoredOp>().getCoordinates();
  Values others = llvm::filter_to_vector(Nest(scatter).variables(), [&](Value variable) {
    return !llvm::is_contained(cell, variable);
  });
  Values extents = windows.getExtents();
  extents.append(extentsOf(builder, scatter, others));
  auto entry = [&](ValueRange point) {
    Copier inWindows(builder, windows);
    inWindows.map(windows.getVariables(), point.drop_back(others.size()));
    Copier copy(builder, scatter);
    copy.map(others, point.take_back(others.size()));
    for (auto [own, given] : llvm::zip(cell, moved.getCoordinates()))
      if (isVariable(own))
        copy.map(own, inWindows(given));
    for (Operation *user : windows->getUsers())
      copy.map(user->getResult(0),
               isa<ReadOp>(user) ? inWindows(moved.getValues()[0]) : builder.boolean(true));
    // Coordinates are in range only where the condition holds.
    copy.guardsReads = true;
    return Builder::Entry{copy.all(store.getValues()), copy.all(store.getCoordinates()),
                          inWindows(moved.getWhere())};
  };
  ComputeOp direct = builder.scatter(extents, scatter.getSizes(), scatter.getInits(), entry,
                                     Monoid::of(scatter.getCombiner()).value().combiner(builder));
  direct->setDiscardableAttrs(scatter->getDiscardableAttrDictionary());
  direct.getResult(0).setType(scatter.getResult(0).getType());
  scatter.erase();
  return direct;
}

} // namespace spcc::plan
