#include "passes/sparsify/plan/Speculation.h"

#include "passes/sparsify/kernel/Combiner.h"
#include "passes/sparsify/plan/Estimates.h"
#include "passes/sparsify/plan/Inline.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::plan {

bool Speculation::variesInLoop(Value value) {
  return llvm::any_of(reduce.getVariables(), [&](Value v) { return dependencies.has(value, v); });
}

bool Speculation::areCheapToScan(ValueRange values) {
  Dependencies::Variables own = dependencies.of(values);
  Dependencies::Variables all = dependencies.of(reduce);
  own.insert_range(reduce.getVariables());
  all.insert_range(reduce.getVariables());
  return 2 * pointCount(own.getArrayRef()) <= pointCount(all.getArrayRef());
}

Value Speculation::allOf(ValueRange extents, Builder::Body holds) {
  auto both = [&](ValueRange a, ValueRange b) { return Values{builder.both(a[0], b[0])}; };
  return builder.reduceAlone(extents, builder.boolean(true), holds, both);
}

Value Speculation::everywhere(Value condition) {
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPoint(kernel);
  Values variables = inMemoryOrder(condition);
  return allOf(extentsOf(builder, kernel, variables), [&](ValueRange point) {
    return Copier(builder, kernel).map(variables, point).all(condition);
  });
}

Value Speculation::isFiniteEverywhere(Value number) {
  auto isFinite = [&](Value value) {
    Value gap = builder.fold<arith::SubFOp>(value, value);
    return builder.fold<arith::CmpFOp>(arith::CmpFPredicate::ORD, gap, gap);
  };
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointAfterValue(number);
  auto read = number.getDefiningOp<ReadOp>();
  if (!read || isSparse(read.getTensor()) ||
      cellCount(read.getTensor().getType()) > pointCount(inMemoryOrder(number)))
    return everywhere(isFinite(number));
  // A sliding window reads each element many times.
  builder.setInsertionPoint(kernel);
  return allOf(builder.sizes(read.getTensor()), [&](ValueRange cell) {
    return Values{isFinite(builder.read(read.getTensor(), cell))};
  });
}

/// Whether an op with this operand gives the same for most values of its other one.
static bool swamps(Operation *op, Value operand) {
  constexpr double kVast = 1e30;
  APFloat number(0.0);
  if (isa<arith::AddFOp, arith::SubFOp>(op))
    return matchPattern(operand, m_ConstantFloat(&number)) &&
           std::abs(number.convertToDouble()) >= kVast;
  return isa<arith::MulFOp, arith::MaximumFOp, arith::MinimumFOp, arith::MaxSIOp, arith::MinSIOp>(
             op) &&
         matchPattern(operand, m_Constant()) && (!isa<arith::MulFOp>(op) || isZero(operand));
}

bool Speculation::tendsToBeUniform(Value value, unsigned depth) {
  constexpr unsigned kDeepest = 6;
  Operation *op = value.getDefiningOp();
  if (dependencies.of(value).empty())
    return true;
  if (!op || depth > kDeepest || op->getNumRegions() != 0)
    return false;
  if (auto read = dyn_cast<ReadOp>(op)) {
    ComputeOp map = mapOf(read.getTensor());
    return map && tendsToBeUniform(map.getStore().getValues()[0], depth + 1);
  }
  return llvm::any_of(op->getOperands(), [&](Value operand) { return swamps(op, operand); }) ||
         llvm::all_of(op->getOperands(), [&](Value v) { return tendsToBeUniform(v, depth + 1); });
}

bool Speculation::findVaryingParts(Value value, SetVector<Value> &parts) {
  constexpr size_t kMostParts = 8;
  if (!variesInLoop(value) || parts.contains(value))
    return true;
  if (areCheapToScan(value))
    return tendsToBeUniform(value) && parts.insert(value) && parts.size() <= kMostParts;
  Operation *op = value.getDefiningOp();
  return op && op->hasTrait<OpTrait::Elementwise>() &&
         llvm::all_of(op->getOperands(), [&](Value v) { return findVaryingParts(v, parts); });
}

Value Speculation::assumeUniform(Value background, Value &isRight) {
  SetVector<Value> parts;
  if (!findVaryingParts(background, parts) ||
      !llvm::all_of(parts, [](Value part) { return part.getType().isIntOrFloat(); }))
    return nullptr;
  auto atStart = [&](Value value) {
    Copier copy(builder, reduce);
    // The loop may be empty.
    copy.guardsReads = true;
    for (Value variable : reduce.getVariables())
      copy.map(variable, builder.index(0));
    return copy(value);
  };
  for (Value part : parts) {
    Value isSame = [&] {
      OpBuilder::InsertionGuard guard(builder);
      builder.setInsertionPoint(reduce.getTerm());
      return part.getType().isInteger()
                 ? builder.equal(part, atStart(part))
                 : builder.fold<arith::CmpFOp>(arith::CmpFPredicate::OEQ, part, atStart(part));
    }();
    isRight = builder.both(everywhere(isSame), isRight);
  }
  return atStart(background);
}

Values Speculation::orAsWritten(Value isRight, function_ref<Values()> quick) {
  return builder.ifElse(isRight, quick, [&] {
    auto full = cast<ReduceOp>(builder.clone(*reduce));
    full->setAttr(kRareAttr, builder.getUnitAttr());
    return Values(full.getValues());
  });
}

} // namespace spcc::plan
