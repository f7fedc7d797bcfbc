#include "passes/sparsify/plan/Bounds.h"

#include "passes/sparsify/kernel/Combiner.h"
#include "passes/sparsify/plan/Estimates.h"
#include "passes/sparsify/plan/Inline.h"

#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::plan {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// Interval arithmetic on magnitudes, through the maps that a value is read from.
class Bounds {
public:
  /// Tensors of up to `scannable` cells may be read for their largest element.
  Bounds(Builder &builder, double scannable) : builder(builder), scannable(scannable) {}

  /// Null if there is none.
  Value of(Value value) {
    constexpr size_t kMostValues = 64;
    auto type = dyn_cast<FloatType>(value.getType());
    if (!type || known.size() > kMostValues || !known.try_emplace(value).second)
      return known.lookup(value);
    Value bound = unchecked(value);
    if (!bound)
      return nullptr;
    double most = APFloat::getLargest(type.getFloatSemantics()).convertToDouble();
    Value fits =
        builder.fold<arith::CmpFOp>(arith::CmpFPredicate::OLT, bound, builder.doubleOf(most / 2));
    return known[value] = builder.select(fits, bound, builder.doubleOf(kInfinity));
  }

private:
  Value magnitude(Value value) {
    if (!value.getType().isF64())
      value = builder.fold<arith::ExtFOp>(builder.getF64Type(), value);
    return builder.fold<math::AbsFOp>(value);
  }
  template <class Op> Value join(Value left, Value right) {
    return left && right ? builder.fold<Op>(left, right) : nullptr;
  }

  /// A scalar that exists outside kernels. Else null.
  Value exactly(Value value) {
    if (matchPattern(value, m_Constant()))
      return magnitude(builder.clone(*value.getDefiningOp())->getResult(0));
    return scannable > 0 && !value.getParentRegion()->getParentOfType<ComputeOp>()
               ? magnitude(value)
               : nullptr;
  }

  Value unchecked(Value value) {
    Operation *op = value.getDefiningOp();
    if (Value own = exactly(value); own || !op)
      return own;
    auto operand = [&](unsigned number) { return of(op->getOperand(number)); };
    using namespace arith;
    return TypeSwitch<Operation *, Value>(op)
        .Case<ReadOp, ReduceOp>([&](auto typed) { return ofOp(typed); })
        .Case<SIToFPOp, UIToFPOp>([&](Operation *) {
          return builder.doubleOf(std::exp2(op->getOperand(0).getType().getIntOrFloatBitWidth()));
        })
        .Case<ExtFOp, TruncFOp, NegFOp, math::AbsFOp, math::TanhOp>(
            [&](Operation *) { return operand(0); })
        .Case<AddFOp, SubFOp>([&](Operation *) { return join<AddFOp>(operand(0), operand(1)); })
        .Case([&](MulFOp) { return join<MulFOp>(operand(0), operand(1)); })
        .Case([&](DivFOp) { return join<DivFOp>(operand(0), exactly(op->getOperand(1))); })
        .Case<MaximumFOp, MinimumFOp>(
            [&](Operation *) { return join<MaximumFOp>(operand(0), operand(1)); })
        .Case([&](SelectOp) { return join<MaximumFOp>(operand(1), operand(2)); })
        .Default(Value());
  }

  Value ofOp(ReduceOp reduce) {
    std::optional monoid = Monoid::of(reduce.getCombiner());
    if (!monoid || !monoid->isSum() || !isZero(reduce.getInits()[0]) ||
        !llvm::all_of(reduce.getExtents(), [](Value e) { return getConstantIntValue(e); }))
      return nullptr;
    Value term = reduce.getTerm().getValues()[0];
    auto isScannable = [&](Value factor) {
      return factor.getDefiningOp<ReadOp>() && pointCount(inMemoryOrder(factor)) < scannable;
    };
    // By Cauchy and Schwarz, which is far tighter for the scores of attention.
    if (auto product = term.getDefiningOp<arith::MulFOp>();
        product && llvm::all_of(product.getOperands(), isScannable))
      return builder.fold<math::SqrtOp>(
          join<arith::MulFOp>(largestSquaredNorm(reduce, product.getLhs()),
                              largestSquaredNorm(reduce, product.getRhs())));
    return join<arith::MulFOp>(of(term), builder.doubleOf(pointCount(reduce.getVariables())));
  }

  Value largestSquaredNorm(ReduceOp reduce, Value factor) {
    auto kernel = reduce->getParentOfType<ComputeOp>();
    Values lines = inMemoryOrder(factor);
    llvm::erase_if(lines, [&](Value variable) { return Nest::of(variable).get() == reduce; });
    return largest(extentsOf(builder, kernel, lines), factor.getType(), [&](ValueRange line) {
      auto square = [&](ValueRange point) {
        Value element =
            Copier(builder, kernel).map(lines, line).map(reduce.getVariables(), point)(factor);
        return Values{builder.fold<arith::MulFOp>(element, element)};
      };
      return builder.reduce(extentsOf(builder, kernel, reduce.getVariables()),
                            builder.zero(factor.getType()), square,
                            [&](ValueRange a, ValueRange b) {
                              return Values{builder.fold<arith::AddFOp>(a[0], b[0])};
                            });
    });
  }

  Value ofOp(ReadOp read) {
    Value tensor = read.getTensor();
    if (cellCount(tensor.getType()) < scannable && !isSparse(tensor))
      return largest(builder.sizes(tensor), read.getType(), [&](ValueRange cell) {
        return Values{builder.fold<math::AbsFOp>(builder.read(tensor, cell))};
      });
    if (ComputeOp map = mapOf(tensor))
      return of(map.getStore().getValues()[cast<OpResult>(tensor).getResultNumber()]);
    auto source = tensor.getDefiningOp<ConstantOp>();
    auto elements = source ? dyn_cast<DenseFPElementsAttr>(source.getValue()) : nullptr;
    if (!elements)
      return nullptr;
    double most = 0;
    for (const APFloat &number : elements)
      most = std::max(most, number.isNaN() ? kInfinity : std::abs(number.convertToDouble()));
    return builder.doubleOf(most);
  }

  /// Of terms that are not negative, by a kernel of its own.
  Value largest(ValueRange extents, Type type, Builder::Body term) {
    auto larger = [&](ValueRange a, ValueRange b) {
      return Values{builder.fold<arith::MaximumFOp>(a[0], b[0])};
    };
    return magnitude(builder.reduceAlone(extents, builder.zero(type), term, larger));
  }

  Builder &builder;
  double scannable;
  DenseMap<Value, Value> known;
};

} // namespace

bool isKnownFinite(Value value) {
  Block scratch;
  Builder builder(value.getLoc(), value.getContext());
  builder.setInsertionPointToEnd(&scratch);
  Value bound = Bounds(builder, 0).of(value);
  APFloat number(0.0);
  return bound && matchPattern(bound, m_ConstantFloat(&number)) && number.isFinite();
}

Value boundAtRunTime(Builder &builder, ComputeOp map, Value value) {
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPoint(map);
  return Bounds(builder, pointCount(map.getVariables()) / 4).of(value);
}

} // namespace spcc::plan
