#include "passes/sparsify/loops/tasks/Pull.h"

#include "passes/sparsify/kernel/Combiner.h"
#include "passes/sparsify/loops/schedule/Schedule.h"
#include "passes/sparsify/plan/Estimates.h"
#include "passes/sparsify/plan/Expression.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::loops {

Value pushedMatrix(ComputeOp scatter) {
  auto stored = scatter.getStore().getWhere().getDefiningOp<StoredOp>();
  ValueRange variables = Nest(scatter).variables();
  if (scatter.isMap() || scatter.getNumResults() != 1 || isSparse(scatter.getResult(0)) ||
      isa<TensorType>(scatter.getInits()[0].getType()) || !Monoid::of(scatter.getCombiner()) ||
      !stored || variables.size() < 2 || knownExtent(variables[0]) > INT32_MAX ||
      !plan::mayBeFrozen(stored.getTensor()))
    return nullptr;
  bool isPush = std::ranges::is_permutation(Values(stored.getCoordinates()),
                                            Values(variables.take_front(2))) &&
                std::ranges::is_permutation(Values(scatter.getStore().getCoordinates()),
                                            Values(variables.drop_front())) &&
                llvm::all_of(llvm::zip(scatter.getStore().getCoordinates(), scatter.getSizes()),
                             [](auto pair) {
                               return isEqualConstantIntOrValue(extentOf(std::get<0>(pair)),
                                                                std::get<1>(pair));
                             }) &&
                llvm::all_of(sparseReferences(scatter), [&](Operation *reference) {
                  return llvm::equal(reference->getOperands(), stored->getOperands());
                });
  return isPush ? stored.getTensor() : nullptr;
}

ComputeOp buildPull(kernel::Builder &builder, ComputeOp scatter) {
  StoreOp store = scatter.getStore();
  auto stored = store.getWhere().getDefiningOp<StoredOp>();
  ValueRange variables = Nest(scatter).variables();
  RankedTensorType type = stored.getTensor().getType();
  int32_t summed = stored.getCoordinates()[0] == variables[0] ? 0 : 1;
  auto format = FormatAttr::get(builder.getContext(),
                                {Level(SPCC_DENSE, 1 - summed), Level(SPCC_COMPRESSED, summed)},
                                std::max(formatOf(type).getPositionWidth(), 32U),
                                std::max(formatOf(type).getCoordinateWidth(), 32U));
  Value columns = builder.make<ConvertOp>(type.cloneWithEncoding(format), stored.getTensor());

  Values extents(scatter.getExtents());
  Monoid monoid = Monoid::of(scatter.getCombiner()).value();
  auto cell = [&](ValueRange outer) {
    auto term = [&](ValueRange inner) {
      plan::Copier copy(builder, scatter);
      copy.map(variables.drop_front(), outer)
          .map(variables.front(), inner)
          .map(stored.getTensor(), columns);
      return kernel::Builder::Entry{.values = copy.all(store.getValues()), .where = copy(stored)};
    };
    ReduceOp sum =
        builder.reduceWhere(extents.front(), scatter.getInits(), term, monoid.combiner(builder));
    return kernel::Builder::Entry{sum.getValues(), plan::Copier(builder, scatter)
                                                       .map(variables.drop_front(), outer)
                                                       .all(store.getCoordinates())};
  };
  return builder.scatter(ArrayRef(extents).drop_front(), scatter.getSizes(), {}, cell, nullptr);
}

} // namespace spcc::loops
