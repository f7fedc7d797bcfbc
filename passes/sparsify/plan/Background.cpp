#include "passes/sparsify/plan/Background.h"

#include "passes/sparsify/kernel/Combiner.h"
#include "passes/sparsify/plan/Bounds.h"
#include "passes/sparsify/plan/Inline.h"
#include "passes/sparsify/plan/Products.h"
#include "passes/sparsify/plan/SparseValues.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::plan {

std::pair<Value, Values> patternSource(Value tensor, ValueRange coordinates) {
  ComputeOp map = mapOf(tensor);
  auto stored = map ? map.getStore().getWhere().getDefiningOp<StoredOp>() : nullptr;
  Values own = map ? Values(map.getStore().getCoordinates()) : Values();
  if (!stored || !std::ranges::is_permutation(own, Values(stored.getCoordinates())) ||
      !llvm::all_of(own, isVariable))
    return {tensor, coordinates};
  auto atSource = llvm::map_to_vector(stored.getCoordinates(), [&](Value variable) {
    return coordinates[llvm::find(own, variable) - own.begin()];
  });
  return patternSource(stored.getTensor(), atSource);
}

/// Whether `part` is one of the terms that `Op`s join into `whole`.
template <class Op> static bool isTermOf(Value part, Value whole) {
  auto join = whole.getDefiningOp<Op>();
  return isSame(part, whole) ||
         (join && (isTermOf<Op>(part, join.getLhs()) || isTermOf<Op>(part, join.getRhs())));
}

Value Backgrounds::unite(Value left, Value right) {
  if (!left || !right)
    return left ? left : right;
  if (isTermOf<arith::OrIOp>(right, left) || isTermOf<arith::AndIOp>(left, right))
    return left;
  if (isTermOf<arith::OrIOp>(left, right) || isTermOf<arith::AndIOp>(right, left))
    return right;
  return builder.either(left, right);
}

Value Backgrounds::intersect(Value left, Value right) {
  if (!left || !right)
    return nullptr;
  if (isTermOf<arith::AndIOp>(right, left) || isTermOf<arith::OrIOp>(left, right))
    return left;
  if (isTermOf<arith::AndIOp>(left, right) || isTermOf<arith::OrIOp>(right, left))
    return right;
  return builder.both(left, right);
}

Split Backgrounds::ofReference(Operation *op) {
  Value tensor = op->getOperand(0);
  auto [pattern, coordinates] = patternSource(tensor, op->getOperands().drop_front());
  return {builder.make<StoredOp>(pattern, coordinates), builder.zero(op->getResult(0).getType()),
          hasImplicitZeros(tensor)};
}

std::optional<Split> Backgrounds::ofSelect(ArrayRef<Split> operands) {
  const Split &condition = operands[0];
  bool isKnown = matchPattern(condition.background, m_Constant());
  bool isTrue = matchPattern(condition.background, m_One());
  const Split &usual = operands[isTrue ? 1 : 2];
  const Split &other = operands[isTrue ? 2 : 1];
  bool isImplicit = usual.isImplicit || condition.isImplicit;
  bool bothZero = isZero(usual.background) && isZero(other.background) &&
                  (usual.isImplicit || other.isImplicit);
  if (bothZero || isSame(usual.background, other.background)) {
    Value otherSupport = isKnown ? intersect(condition.support, other.support) : other.support;
    return Split{unite(usual.support, otherSupport), usual.background,
                 isImplicit || other.isImplicit};
  }
  if (isKnown)
    return Split{unite(usual.support, condition.support), usual.background, isImplicit};
  return std::nullopt;
}

/// An ordinary zero turns Inf into NaN. In a sum, where its sign is lost anyway, it absorbs
/// finite numbers. Beside a sparse operand it is an intermediate zero, which may absorb any.
static bool absorbsAsOrdinaryZero(Operation *op, Value factor, const Split &split) {
  return isa<arith::MulFOp>(op) && op->getParentOfType<ReduceOp>() &&
         ((split.support && split.isImplicit) || isKnownFinite(factor));
}

static bool absorbs(Operation *op, unsigned operand, ArrayRef<Split> operands) {
  const Split &split = operands[operand];
  if (!split.support)
    return false;
  if (isa<arith::OrIOp>(op))
    return getConstantIntValue(split.background) == -1;
  if (!isZero(split.background))
    return false;
  if (isa<arith::MulIOp, arith::AndIOp>(op))
    return true;
  if (!split.isImplicit)
    return operands.size() == 2 &&
           absorbsAsOrdinaryZero(op, op->getOperand(1 - operand), operands[1 - operand]);
  return isa<arith::MulFOp, complex::MulOp>(op) ||
         (operand == 0 && isa<arith::DivFOp, complex::DivOp, arith::DivSIOp, arith::DivUIOp>(op));
}

std::optional<Split> Backgrounds::ofAbsorbed(Operation *op, ArrayRef<Split> operands) {
  std::optional<Split> result;
  for (auto [number, operand] : llvm::enumerate(operands)) {
    if (!absorbs(op, number, operands))
      continue;
    result = result ? Split{intersect(result->support, operand.support), operand.background,
                            result->isImplicit || operand.isImplicit}
                    : operand;
  }
  Value product = op->getResult(0);
  if (!result || product.getType().isInteger())
    return result;
  result->background = builder.zero(product.getType());
  auto guard = builder.make<arith::SelectOp>(result->support, product, result->background);
  guard->setAttr(kGuardAttr, builder.getUnitAttr());
  product.replaceAllUsesExcept(guard, guard);
  splits[guard] = *result;
  return result;
}

Split Backgrounds::of(Value value) {
  if (auto found = splits.find(value); found != splits.end())
    return found->second;
  Operation *op = value.getDefiningOp();
  if (!op || !kernel->isProperAncestor(op) || op->getNumRegions() != 0 || op->getNumResults() != 1)
    return {nullptr, value};

  SmallVector<Split> operands;
  for (unsigned number : llvm::seq(op->getNumOperands()))
    operands.push_back(of(op->getOperand(number)));
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointAfter(op);
  auto split = [&]() -> Split {
    if (isa<BandOp>(op))
      return {value, builder.boolean(false)};
    if (std::optional reference = Reference::of(op); reference && isSparse(reference->tensor))
      return ofReference(op);
    if (llvm::none_of(operands, [](const Split &operand) { return operand.support; }))
      return {nullptr, value};
    if (std::optional special =
            isa<arith::SelectOp>(op) ? ofSelect(operands) : ofAbsorbed(op, operands))
      return *special;
    Split joined;
    for (const Split &operand : operands) {
      joined.support = unite(joined.support, operand.support);
      joined.isImplicit |= operand.isImplicit;
    }
    joined.background =
        rebuild(builder, op,
                llvm::map_to_vector(operands, [](const Split &s) { return s.background; }))
            .front();
    if (joined.isImplicit && isZero(joined.background))
      joined.background = builder.zero(value.getType());
    return joined;
  }();
  return splits[value] = split;
}

} // namespace spcc::plan
