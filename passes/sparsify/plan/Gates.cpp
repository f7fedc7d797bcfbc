#include "passes/sparsify/plan/Gates.h"

#include "passes/sparsify/plan/Bounds.h"
#include "passes/sparsify/plan/Estimates.h"
#include "passes/sparsify/plan/Inline.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::plan {

/// The expression behind a value that was tabulated.
static Value expressionOf(Value value) {
  auto read = value.getDefiningOp<ReadOp>();
  ComputeOp map = read ? mapOf(read.getTensor()) : nullptr;
  return map ? map.getStore().getValues()[0] : value;
}

/// Whether a value follows from a vast negative constant: its `exp` once `isPastExp`.
static bool comesFromMask(Value value, bool isPastExp, unsigned depth = 0) {
  constexpr unsigned kDeepest = 8;
  constexpr double kVast = 1e4;
  APFloat number(0.0);
  if (matchPattern(value, m_ConstantFloat(&number)))
    return !isPastExp && number.convertToDouble() <= -kVast;
  Operation *op = expressionOf(value).getDefiningOp();
  if (!op || depth > kDeepest)
    return false;
  if (isa<math::ExpOp>(op))
    return isPastExp && comesFromMask(op->getOperand(0), false, depth + 1);
  auto from = [&](unsigned operand) {
    return comesFromMask(op->getOperand(operand), isPastExp, depth + 1);
  };
  if (isa<arith::MulFOp>(op))
    return from(0) || from(1);
  return (isa<arith::DivFOp, arith::ExtFOp, arith::TruncFOp>(op) ||
          (!isPastExp && isa<arith::SubFOp>(op))) &&
         from(0);
}

/// The magnitude below which adding a number leaves `vast` as it is.
static double swampedBy(const APFloat &vast) {
  if (vast.isInfinity())
    return std::numeric_limits<double>::infinity();
  APFloat nearer = abs(vast);
  nearer.next(/*nextDown=*/true);
  // Just under half a step, as the bound is rounded too.
  constexpr double kShare = 0.49;
  return kShare * (abs(vast) - nearer).convertToDouble();
}

namespace {

class Gates {
public:
  Gates(Builder &builder, Backgrounds &backgrounds, ComputeOp map)
      : builder(builder), backgrounds(backgrounds), plain(builder, map), map(map) {}

  template <class Op> bool addAtEach() {
    return llvm::count_if(collect<Op>(map), [&](Op op) { return addAt(op); }) != 0;
  }

private:
  bool addAt(arith::SelectOp select) {
    auto stored = select.getCondition().getDefiningOp<StoredOp>();
    if (!stored || !comesFromMask(select.getFalseValue(), /*isPastExp=*/true))
      return false;
    Split split = plain.of(select);
    builder.setInsertionPointAfter(select);
    Value gate = isNonzero(builder, select.getFalseValue());
    add(select, split, gate, builder.zero(select.getType()));
    return true;
  }

  bool addAt(arith::AddFOp sum) {
    return addAt(sum, sum.getLhs(), sum.getRhs()) || addAt(sum, sum.getRhs(), sum.getLhs());
  }

  bool addAt(arith::AddFOp sum, Value score, Value bias) {
    // Scores that pass their limit cost more than if all were dense from the start.
    constexpr double kRoomy = 1e6;
    constexpr double kTight = 16;
    Split split = plain.of(bias);
    APFloat vast(0.0);
    if (!split.support || !matchPattern(split.background, m_ConstantFloat(&vast)) || vast.isNaN() ||
        swampedBy(vast) < (pointCount(map.getVariables()) > kHugeCells ? kTight : kRoomy))
      return false;
    Value bound = boundAtRunTime(builder, map, score);
    if (!bound)
      return false;
    builder.setInsertionPoint(map);
    Value limit = builder.doubleOf(swampedBy(vast));
    Value gate = builder.fold<arith::CmpFOp>(arith::CmpFPredicate::UGE, bound, limit);
    builder.setInsertionPointAfter(sum);
    add(sum, split, gate, split.background);
    return true;
  }

  void add(Value value, const Split &split, Value gate, Value background) {
    gate.getDefiningOp()->setAttr(kRareAttr, builder.getUnitAttr());
    backgrounds.set(value, {builder.either(split.support, gate), background, split.isImplicit});
  }

  Builder &builder;
  Backgrounds &backgrounds;
  Backgrounds plain;
  ComputeOp map;
};

} // namespace

bool gateBiases(Builder &builder, Backgrounds &backgrounds, ComputeOp map) {
  return Gates(builder, backgrounds, map).addAtEach<arith::AddFOp>();
}

bool gateEmptyRows(Builder &builder, Backgrounds &backgrounds, ComputeOp map) {
  return Gates(builder, backgrounds, map).addAtEach<arith::SelectOp>();
}

} // namespace spcc::plan
