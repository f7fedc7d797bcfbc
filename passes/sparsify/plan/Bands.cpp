#include "passes/sparsify/plan/Bands.h"

#include "passes/sparsify/plan/Expression.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::plan {
namespace {

using Predicate = arith::CmpIPredicate;

/// Indices and constants below this cannot make 32-bit sums of a few wrap around.
constexpr int64_t kSafe = int64_t{1} << 29;

/// `plus - minus + constant`.
struct Difference {
  Value plus = {};
  Value minus = {};
  int64_t constant = 0;

  bool add(Value term, bool isNegated) {
    if (std::optional known = getConstantIntValue(term)) {
      if (*known <= -kSafe || *known >= kSafe)
        return false;
      constant += isNegated ? -*known : *known;
      return std::abs(constant) < kSafe;
    }
    Operation *op = term.getDefiningOp();
    if (isa_and_present<arith::AddIOp, arith::SubIOp>(op))
      return add(op->getOperand(0), isNegated) &&
             add(op->getOperand(1), isNegated != isa<arith::SubIOp>(op));
    Value variable = variableIn(term);
    Value &slot = isNegated ? minus : plus;
    return variable && !std::exchange(slot, variable);
  }
};

} // namespace

Value variableIn(Value integer) {
  Operation *op = integer.getDefiningOp();
  if (!isa_and_present<arith::IndexCastOp, arith::IndexCastUIOp, arith::TruncIOp, arith::ExtSIOp>(
          op) ||
      integer.getType().isIndex() || integer.getType().getIntOrFloatBitWidth() < 32)
    return nullptr;
  Value source = op->getOperand(0);
  if (!isVariable(source))
    return variableIn(source);
  return getConstantIntValue(extentOf(source)).value_or(0) < kSafe ? source : nullptr;
}

static Value band(Builder &builder, Value row, Value column, int64_t low, int64_t high) {
  // One spelling for each pair, so that two bands can merge.
  if (isVariable(row) && inLoopOrder(Dependencies().of({row, column})).front() != row)
    return builder.fold<BandOp>(column, row, -high, -low);
  return builder.fold<BandOp>(row, column, low, high);
}

/// The values of `x` for which `x predicate bound` holds.
static std::optional<std::pair<int64_t, int64_t>> solutions(Predicate predicate, int64_t bound) {
  switch (predicate) {
  case Predicate::eq:
    return std::pair(bound, bound);
  case Predicate::slt:
  case Predicate::sle:
    return std::pair(-kUnbounded, bound - (predicate == Predicate::slt ? 1 : 0));
  case Predicate::sgt:
  case Predicate::sge:
    return std::pair(bound + (predicate == Predicate::sgt ? 1 : 0), kUnbounded);
  default:
    return std::nullopt;
  }
}

static Value asBand(Builder &builder, Predicate predicate, Value left, Value right) {
  Difference difference;
  std::optional<std::pair<int64_t, int64_t>> range;
  auto distance = left.getDefiningOp<math::AbsIOp>();
  if (int64_t radius = getConstantIntValue(right).value_or(-1);
      distance && radius >= 0 && radius < kSafe) {
    range = solutions(predicate, radius);
    if (!range || range->first != -kUnbounded || !difference.add(distance.getOperand(), false))
      return nullptr;
    range = std::pair(-range->second - difference.constant, range->second - difference.constant);
  } else if (difference.add(left, false) && difference.add(right, true)) {
    range = solutions(predicate, -difference.constant);
  }
  if (range && difference.plus && difference.minus && difference.plus != difference.minus)
    return band(builder, difference.minus, difference.plus, range->first, range->second);

  for (auto [index, data] : {std::pair(left, right), std::pair(right, left)}) {
    Value column = variableIn(index);
    if (predicate == Predicate::eq && column && data.getDefiningOp<ReadOp>() &&
        !Dependencies().has(data, column))
      return builder.fold<BandOp>(builder.fold<arith::IndexCastOp>(builder.getIndexType(), data),
                                  column, 0, 0);
  }
  return nullptr;
}

static Value asBand(Builder &builder, Operation *op) {
  if (auto compare = dyn_cast<arith::CmpIOp>(op)) {
    if (Value direct = asBand(builder, compare.getPredicate(), compare.getLhs(), compare.getRhs()))
      return direct;
    Value opposite = asBand(builder, arith::invertPredicate(compare.getPredicate()),
                            compare.getLhs(), compare.getRhs());
    return opposite ? builder.negate(opposite) : nullptr;
  }
  if (!isa<arith::AndIOp>(op))
    return nullptr;
  auto left = op->getOperand(0).getDefiningOp<BandOp>();
  auto right = op->getOperand(1).getDefiningOp<BandOp>();
  if (!left || !right || !llvm::equal(left.getOperands(), right.getOperands()))
    return nullptr;
  return builder.fold<BandOp>(left.getRow(), left.getColumn(),
                              std::max(left.getLowAttr().getInt(), right.getLowAttr().getInt()),
                              std::min(left.getHighAttr().getInt(), right.getHighAttr().getInt()));
}

void recognizeBands(ComputeOp kernel) {
  kernel.getBody().walk([](Operation *op) {
    Builder builder(op->getLoc(), op);
    if (Value replacement = asBand(builder, op))
      op->getResult(0).replaceAllUsesWith(replacement);
  });
}

} // namespace spcc::plan
