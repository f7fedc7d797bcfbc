#include "passes/sparsify/plan/Inline.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::plan {

bool isInPlainKernel(Operation *reference) {
  Region *region = reference->getParentRegion();
  while (isa<scf::IfOp>(region->getParentOp()) ||
         (isa<ReduceOp>(region->getParentOp()) && region->getRegionNumber() == 0))
    region = region->getParentRegion();
  return isa<ComputeOp>(region->getParentOp()) && region->getRegionNumber() == 0;
}

ComputeOp mapOf(Value tensor) {
  auto kernel = tensor.getDefiningOp<ComputeOp>();
  return kernel && kernel.isMap() ? kernel : nullptr;
}

bool hasReduction(ComputeOp kernel) { return !collect<ReduceOp>(kernel).empty(); }

bool hasPatterns(ComputeOp kernel) {
  return !sparseReferences(kernel).empty() || !collect<BandOp>(kernel).empty();
}

bool spans(Operation *op, ComputeOp map) {
  return Dependencies().of(op).size() == map.getVariables().size();
}

bool isView(ComputeOp map) {
  return llvm::all_of(map.getBody().getOps(), [](Operation &op) {
    if (auto read = dyn_cast<ReadOp>(op))
      return !read.getGuarded();
    return op.hasTrait<OpTrait::ConstantLike>() ||
           isa<StoreOp, StoredOp, BandOp, StrideOp, RegroupOp, SizeOp>(op);
  });
}

bool breaksReshape(ComputeOp map, Operation *reference) {
  auto isSplit = [](Value coordinate) {
    auto regroup = coordinate.getDefiningOp<RegroupOp>();
    return regroup && regroup.getNumResults() > 1;
  };
  auto keepsLayout = [&](ReadOp read) {
    return read.getCoordinates().empty() ||
           (llvm::equal(read.getCoordinates(), map.getStore().getCoordinates()) &&
            !isSparse(read.getTensor()));
  };
  return llvm::any_of(reference->getOperands(), isSplit) &&
         !llvm::all_of(collect<ReadOp>(map), keepsLayout);
}

static bool alwaysGivesFirst(arith::SelectOp select) {
  Value first = select.getTrueValue();
  Value second = select.getFalseValue();
  if (isSame(first, second))
    return true;
  if (!matchPattern(second, m_Zero()) && !matchPattern(second, m_PosZeroFloat()))
    return false;
  auto stored = select.getCondition().getDefiningOp<StoredOp>();
  auto read = first.getDefiningOp<ReadOp>();
  return isSame(select.getCondition(), first) ||
         (stored && read && llvm::equal(stored->getOperands(), read->getOperands(), isSame));
}

void dropIdleSelects(ComputeOp kernel) {
  kernel.walk([](arith::SelectOp select) {
    if (alwaysGivesFirst(select))
      select.replaceAllUsesWith(select.getTrueValue());
  });
  eraseDeadCode(kernel);
}

void inlineAt(Operation *reference) {
  auto result = cast<OpResult>(reference->getOperand(0));
  ValueRange coordinates = reference->getOperands().drop_front();
  auto map = cast<ComputeOp>(result.getOwner());
  StoreOp store = map.getStore();
  auto read = dyn_cast<ReadOp>(reference);

  Builder builder(reference->getLoc(), reference);
  Copier copy(builder, map);
  Value holds = builder.boolean(true);
  for (auto [own, given, size] : llvm::zip(store.getCoordinates(), coordinates, map.getSizes())) {
    if (isVariable(own))
      copy.map(own, given);
    if (isVariable(given) || (read && !read.getGuarded()))
      continue;
    holds = builder.both(holds, builder.inRange(given, size));
    copy.guardsReads = !matchPattern(holds, m_One());
  }
  holds = builder.both(copy(store.getWhere()), holds);
  Value value = holds;
  if (read)
    value = builder.select(holds, copy(store.getValues()[result.getResultNumber()]),
                           builder.zero(read.getType()));
  reference->getResult(0).replaceAllUsesWith(value);
  reference->erase();
}

} // namespace spcc::plan
