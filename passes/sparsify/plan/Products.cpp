#include "passes/sparsify/plan/Products.h"

#include "passes/sparsify/kernel/Combiner.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::plan {

/// Repeated squaring would otherwise give exponentially many.
constexpr size_t kMostFactors = 16;

Values factorsOf(Builder &builder, Value value) {
  OpBuilder::InsertionGuard guard(builder);
  Values factors;
  for (Values pending{value}; !pending.empty();) {
    Value next = pending.pop_back_val();
    Operation *op = next.getDefiningOp();
    if (!op || !op->getParentOfType<ComputeOp>() ||
        factors.size() + pending.size() >= kMostFactors) {
      factors.push_back(next);
      continue;
    }
    builder.setInsertionPoint(op);
    if (op->hasAttr(kGuardAttr)) {
      pending.push_back(op->getOperand(1));
    } else if (isa<arith::MulFOp, arith::MulIOp>(op)) {
      pending.append({op->getOperand(1), op->getOperand(0)});
    } else if (isa<arith::DivFOp>(op)) {
      factors.push_back(
          builder.fold<arith::DivFOp>(builder.number(next.getType(), 1), op->getOperand(1)));
      pending.push_back(op->getOperand(0));
    } else if (isa<arith::NegFOp>(op) ||
               (isa<arith::SubFOp, arith::SubIOp>(op) && isZero(op->getOperand(0)))) {
      factors.push_back(builder.number(next.getType(), -1));
      pending.push_back(op->getOperands().back());
    } else {
      factors.push_back(next);
    }
  }
  return factors;
}

Value productOf(Builder &builder, Type type, ValueRange factors) {
  if (factors.empty())
    return builder.number(type, 1);
  Value rest = factors.size() == 1 ? nullptr : productOf(builder, type, factors.drop_back());
  if (!rest)
    return factors.back();
  return type.isInteger() ? builder.multiply(rest, factors.back())
                          : builder.fold<arith::MulFOp>(rest, factors.back());
}

ReduceOp asSum(Value value) {
  auto reduce = value.getDefiningOp<ReduceOp>();
  std::optional monoid = reduce ? Monoid::of(reduce.getCombiner()) : std::nullopt;
  return monoid && monoid->isSum() && value.getType().isIntOrFloat() && isZero(reduce.getInits()[0])
             ? reduce
             : nullptr;
}

ReduceOp soleSum(ComputeOp map) {
  return map.isMap() && map.getNumResults() == 1 ? asSum(map.getStore().getValues()[0]) : nullptr;
}

Value plus(Builder &builder, Value left, Value right) {
  return left.getType().isInteger() ? builder.add(left, right)
                                    : builder.fold<arith::AddFOp>(left, right);
}

Value minus(Builder &builder, Value left, Value right) {
  return left.getType().isInteger() ? builder.subtract(left, right)
                                    : builder.fold<arith::SubFOp>(left, right);
}

} // namespace spcc::plan
