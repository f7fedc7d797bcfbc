#include "passes/sparsify/plan/Estimates.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::plan {

constexpr double kDynamicSize = 1e5;
constexpr double kEntriesPerRow = 8;
/// A compressed outer level may be far longer than what it lists.
constexpr double kMostListedRows = 1e6;
constexpr double kFullest = 0.1;

static double expectedSize(int64_t size) {
  return ShapedType::isDynamic(size) ? kDynamicSize : static_cast<double>(size);
}

double expectedSize(Value size) {
  return expectedSize(getConstantIntValue(size).value_or(ShapedType::kDynamic));
}

double cellCount(ValueRange sizes) {
  double cells = 1;
  for (Value size : sizes)
    cells *= expectedSize(size);
  return cells;
}

double cellCount(Type tensorType) {
  double cells = 1;
  for (int64_t size : cast<ShapedType>(tensorType).getShape())
    cells *= expectedSize(size);
  return cells;
}

double pointCount(ValueRange variables) {
  return cellCount(llvm::map_to_vector(variables, extentOf));
}

double entryCount(Value sparse) {
  if (auto convert = sparse.getDefiningOp<ConvertOp>())
    return entryCount(convert.getSource());
  Operation *op = sparse.getDefiningOp();
  if (auto known = op ? op->getAttrOfType<FloatAttr>(kEntriesAttr) : nullptr)
    return known.getValueAsDouble();
  RankedTensorType type = tensorTypeOf(sparse);
  double rows = 1;
  for (const Level &level : formatOf(type).getLevels().drop_back()) {
    if (level.kind != SPCC_DENSE || level.part != SPCC_WHOLE)
      break;
    rows *= expectedSize(type.getDimSize(level.dimension));
  }
  for (int64_t size : type.getShape())
    rows = std::max(rows, std::min(expectedSize(size), kMostListedRows));
  return std::min(kEntriesPerRow * rows, kFullest * cellCount(type));
}

void setEntryCount(Operation *op, double entries) {
  if (!isa<ConstantOp>(op))
    entries = std::min(entries, kFullest * cellCount(op->getResult(0).getType()));
  op->setAttr(kEntriesAttr, mlir::Builder(op).getF64FloatAttr(entries));
}

bool mayBeFrozen(Value tensor) {
  Operation *op = tensor.getDefiningOp();
  if (auto convert = dyn_cast_if_present<ConvertOp>(op))
    return mayBeFrozen(convert.getSource());
  return op ? isa<ConstantOp>(op) : isa<func::FuncOp>(tensor.getParentBlock()->getParentOp());
}

bool isRare(Operation *op) { return op && (op->hasAttr(kRareAttr) || isRare(op->getParentOp())); }

bool isGate(Value condition) {
  Operation *op = condition.getDefiningOp();
  return op && op->hasAttr(kRareAttr);
}

static bool isWithin(const Estimates::Variables &variables, const Estimates::Variables &bound) {
  return llvm::all_of(variables, [&](Value variable) { return bound.contains(variable); });
}

double Estimates::density(Value condition, const Variables &bound) {
  Operation *op = condition.getDefiningOp();
  if (matchPattern(condition, m_Zero()))
    return 0;
  if (isGate(condition))
    return isWithin(dependencies.of(op), bound) ? 0 : 1;
  if (auto stored = dyn_cast_if_present<StoredOp>(op)) {
    double cells = 1;
    bool canFollow = false;
    for (auto [coordinate, size] :
         llvm::zip(stored.getCoordinates(), stored.getTensor().getType().getShape()))
      if (isWithin(dependencies.of(coordinate), bound)) {
        cells *= std::max(expectedSize(size), 1.0);
        canFollow |= isVariable(coordinate);
      }
    return canFollow && stored.getTensor() != unlisted
               ? std::min(1.0, entryCount(stored.getTensor()) / cells)
               : 1;
  }
  if (auto band = dyn_cast_if_present<BandOp>(op)) {
    Value variable = isVariable(band.getColumn()) ? band.getColumn() : band.getRow();
    if (!isVariable(variable) || !isWithin(dependencies.of(op), bound))
      return 1;
    return std::min(0.5,
                    static_cast<double>(bandWidth(band)) / std::max(pointCount(variable), 1.0));
  }
  if (!isa_and_present<arith::AndIOp, arith::OrIOp>(op))
    return 1;
  double left = density(op->getOperand(0), bound);
  double right = density(op->getOperand(1), bound);
  if (isa<arith::OrIOp>(op))
    return std::min(1.0, left + right);
  // Patterns over the same cells tend to be alike.
  const Variables &first = dependencies.of(op->getOperand(0));
  const Variables &second = dependencies.of(op->getOperand(1));
  return isWithin(first, second) && isWithin(second, first) ? std::min(left, right) : left * right;
}

double Estimates::visited(Value condition, const Variables &bound, Value variable) {
  Operation *op = condition.getDefiningOp();
  if (isa_and_present<arith::AndIOp, arith::OrIOp>(op)) {
    double left = visited(op->getOperand(0), bound, variable);
    double right = visited(op->getOperand(1), bound, variable);
    return isa<arith::OrIOp>(op) ? std::min(1.0, left + right) : std::min(left, right);
  }
  if (isGate(condition))
    return density(condition, bound);
  if (!isa_and_present<StoredOp, BandOp>(op) || !llvm::is_contained(op->getOperands(), variable))
    return 1;
  Variables inner = bound;
  inner.insert(variable);
  double before = density(condition, bound);
  return before == 0 ? 0 : density(condition, inner) / before;
}

double Estimates::work(Nest nest) {
  constexpr double kFunction = 8;
  double total = 0;
  for (Operation &op : nest.body().without_terminator()) {
    if (auto reduce = dyn_cast<ReduceOp>(op))
      total += kFunction + (pointCount(reduce.getVariables()) *
                            density(reduce.getTerm().getWhere()) * (work(reduce) + 1));
    else if (isa<math::MathDialect>(op.getDialect()) || op.getNumRegions() != 0)
      total += kFunction;
    else if (isa<arith::DivFOp, UnstrideOp>(op))
      total += kFunction / 2;
    else if (!op.hasTrait<OpTrait::ConstantLike>() && !isa<StoredOp>(op))
      total += 1;
  }
  return total;
}

} // namespace spcc::plan
