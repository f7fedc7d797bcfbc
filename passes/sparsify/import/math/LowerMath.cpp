#include "passes/sparsify/import/Passes.h"
#include "passes/sparsify/import/math/Approximations.h"

#include "mlir/Conversion/ComplexToStandard/ComplexToStandard.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/Math/Transforms/Passes.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Transforms/DialectConversion.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"

using namespace mlir;

namespace spcc::import {

#define GEN_PASS_DEF_LOWERMATH
#include "passes/sparsify/import/Passes.h.inc"

namespace {

using kernel::Builder;
using kernel::Values;

Type elementOf(Operation *op) { return getElementTypeOrSelf(op->getOperand(0)); }

Values castAll(Builder &b, ValueRange values, Type element) {
  return llvm::map_to_vector(values, [&](Value value) { return castFloat(b, value, element); });
}

Value callByLane(Builder &b, StringRef function, ValueRange arguments) {
  Type type = arguments.front().getType();
  auto vector = dyn_cast<VectorType>(type);
  if (!vector)
    return b.make<kernel::RuntimeCallOp>(type, function, arguments).getResult();
  Values lanes;
  for (int64_t lane : llvm::seq(vector.getNumElements()))
    lanes.push_back(callByLane(b, function, llvm::map_to_vector(arguments, [&](Value argument) {
                                 return b.fold<vector::ExtractOp>(argument, lane);
                               })));
  return b.make<vector::FromElementsOp>(vector, lanes);
}

/// LLVM makes a call of a power, but first simplifies such exponents as 2 and 0.5. It leaves -0.5,
/// whose second rounding no narrower type shows.
Value power(Builder &b, Operation *op, ValueRange wide) {
  APFloat exponent(0.0);
  if (elementOf(op).isF64() || !matchPattern(op->getOperand(1), m_ConstantFloat(&exponent)) ||
      !exponent.isExactlyValue(-0.5))
    return b.make<math::PowFOp>(wide[0], wide[1]);
  Value root = b.make<math::PowFOp>(wide[0], b.make<arith::NegFOp>(wide[1]));
  return b.make<arith::DivFOp>(b.number(root.getType(), 1), root);
}

/// Through f64, libm's functions give an f32 that is all but correctly rounded.
Value callLibm(Builder &b, Operation *op) {
  StringRef name = op->getName().stripDialect();
  Values arguments = castAll(b, op->getOperands(), b.getF64Type());
  Value result = isa<math::PowFOp>(op) ? power(b, op, arguments) : callByLane(b, name, arguments);
  return castFloat(b, result, elementOf(op));
}

Value lowerFunction(Builder &b, Operation *op) {
  using namespace math;
  auto approximately = [&](Real (*function)(Real)) {
    return [&b, function](Operation *op) -> Value {
      return elementOf(op).isF32() ? function(Real(b, op->getOperand(0))) : callLibm(b, op);
    };
  };
  return TypeSwitch<Operation *, Value>(op)
      .Case<CoshOp>(approximately(approximateCosh))
      .Case<ErfOp>(approximately(approximateErf))
      .Case<ExpOp>(approximately(approximateExp))
      .Case<ExpM1Op>(approximately(approximateExpm1))
      .Case<LogOp>(approximately(approximateLog))
      .Case<Log1pOp>(approximately(approximateLog1p))
      .Case<SinhOp>(approximately(approximateSinh))
      .Case<TanhOp>(approximately(approximateTanh))
      .Case<AcosOp, AcoshOp, AsinOp, AsinhOp, AtanOp, Atan2Op, AtanhOp, CbrtOp, CosOp, PowFOp,
            SinOp, TanOp>([&](Operation *) { return callLibm(b, op); })
      .Case([&](ErfcOp erfc) { return callByLane(b, "spcc_rt_erfc", erfc.getOperand()); })
      .Case([&](kernel::FunctionOp call) {
        return callByLane(b, call.getCallee(), call.getArguments());
      })
      .Default(Value());
}

/// LLVM would call a function for each rounding to bf16.
Value widenBFloat(Builder &b, Operation *op) {
  using namespace arith;
  if (!isa<AddFOp, SubFOp, MulFOp, DivFOp, RemFOp, MaximumFOp, MinimumFOp, CmpFOp, ExtFOp,
           TruncFOp>(op))
    return nullptr;
  Type result = getElementTypeOrSelf(op->getResult(0));
  if (!elementOf(op).isBF16() && !result.isBF16())
    return nullptr;
  Values operands = castAll(b, op->getOperands(), b.getF32Type());
  if (auto compare = dyn_cast<CmpFOp>(op))
    return b.make<CmpFOp>(compare.getPredicate(), operands[0], operands[1]);
  if (isa<ExtFOp, TruncFOp>(op))
    return castFloat(b, operands.front(), result);
  Operation *wide = b.OpBuilder::create(b.getLoc(), op->getName().getIdentifier(), operands,
                                        operands[0].getType());
  return castFloat(b, wide->getResult(0), result);
}

/// Replaces each op for which `lower` gives a value.
void replaceEach(Operation *root, Value (*lower)(Builder &, Operation *)) {
  root->walk([&](Operation *op) {
    Builder b(op->getLoc(), op);
    if (Value result = lower(b, op)) {
      op->getResult(0).replaceAllUsesWith(result);
      op->erase();
    }
  });
}

void applyPatterns(Operation *root, void (*populate)(RewritePatternSet &)) {
  RewritePatternSet patterns(root->getContext());
  populate(patterns);
  walkAndApplyPatterns(root, std::move(patterns));
}

/// MLIR's lowering to LLVM has the other complex ops.
LogicalResult expandComplexDivisions(Operation *root) {
  SmallVector<Operation *> divisions;
  root->walk([&](complex::DivOp op) { divisions.push_back(op); });
  ConversionTarget target(*root->getContext());
  target.markUnknownOpDynamicallyLegal([](Operation *op) { return !isa<complex::DivOp>(op); });
  RewritePatternSet patterns(root->getContext());
  populateComplexToStandardConversionPatterns(patterns);
  return applyPartialConversion(divisions, target, std::move(patterns));
}

struct LowerMath : impl::LowerMathBase<LowerMath> {
  void runOnOperation() override {
    Operation *root = getOperation();
    if (failed(expandComplexDivisions(root)))
      return signalPassFailure();
    applyPatterns(root, populatePolynomialApproximateErfcPattern);
    replaceEach(root, lowerFunction);
    replaceEach(root, widenBFloat);
    applyPatterns(root, arith::populateExpandBFloat16Patterns);
  }
};

} // namespace
} // namespace spcc::import
