#include "passes/sparsify/plan/SparseValues.h"

#include "passes/sparsify/plan/Estimates.h"
#include "passes/sparsify/plan/Inline.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::plan {

constexpr StringLiteral kExactAttr = "exact";

FormatAttr usualFormat(RankedTensorType type, ArrayRef<unsigned> order, double entries) {
  SmallVector<Level> levels;
  double rows = 1;
  for (unsigned dimension : order) {
    rows *= cellCount(type.clone(type.getDimSize(dimension)));
    bool isDense =
        dimension != order.back() && rows <= std::max<double>(kAffordableRows, 4 * entries);
    levels.emplace_back(isDense ? SPCC_DENSE : SPCC_COMPRESSED, dimension);
    if (!isDense)
      rows = std::numeric_limits<double>::infinity();
  }
  unsigned width =
      *llvm::max_element(type.getShape()) > std::numeric_limits<int32_t>::max() ? 64 : 32;
  return FormatAttr::get(type.getContext(), levels, width, width);
}

RankedTensorType sparseType(RankedTensorType type, double entries) {
  return type.cloneWithEncoding(
      usualFormat(type, llvm::to_vector(llvm::seq<unsigned>(type.getRank())), entries));
}

Value makeSparse(Operation *op, double entries, bool isImplicit) {
  Value result = op->getResult(0);
  setEntryCount(op, entries);
  result.setType(sparseType(tensorTypeOf(result), entryCount(result)));
  if (!isImplicit)
    op->setAttr(kExactAttr, UnitAttr::get(op->getContext()));
  return result;
}

bool hasImplicitZeros(Value sparse) {
  Operation *op = sparse.getDefiningOp();
  return !op || !op->hasAttr(kExactAttr);
}

Value standInFor(Builder &builder, Value sparse, Type dense) {
  Values sizes = builder.sizes(sparse);
  auto entry = [&](ValueRange cell) {
    return Builder::Entry{{builder.read(sparse, cell)}, cell, builder.make<StoredOp>(sparse, cell)};
  };
  ComputeOp map = builder.scatter(sizes, sizes, {}, entry, nullptr);
  map->setAttr(kStandInAttr, builder.getUnitAttr());
  map.getResult(0).setType(dense);
  return map.getResult(0);
}

Value sparseSourceOf(Value tensor) {
  if (isSparse(tensor))
    return tensor;
  ComputeOp map = mapOf(tensor);
  auto read = map && map->hasAttr(kStandInAttr)
                  ? map.getStore().getValues()[0].getDefiningOp<ReadOp>()
                  : nullptr;
  return read ? read.getTensor() : nullptr;
}

Value splatOf(Builder &builder, Value tensor) {
  ComputeOp map = mapOf(tensor);
  if (!map || !matchPattern(map.getStore().getWhere(), m_One()))
    return nullptr;
  Value value = map.getStore().getValues()[cast<OpResult>(tensor).getResultNumber()];
  bool isKnown =
      value.getParentBlock() != &map.getBody().front() || matchPattern(value, m_Constant());
  return isKnown ? Copier(builder, map)(value) : nullptr;
}

} // namespace spcc::plan
