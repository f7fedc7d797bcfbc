#include "passes/sparsify/plan/SparseReductions.h"

#include "passes/sparsify/kernel/Combiner.h"
#include "passes/sparsify/plan/Estimates.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::plan {
namespace {

using FloatPredicate = arith::CmpFPredicate;

/// Builds, after a reduction, what its value is once the skipped points count too.
class Completion {
public:
  Completion(Builder &builder, ReduceOp reduce, Monoid monoid, Split term)
      : builder(builder), reduce(reduce), kernel(reduce->getParentOfType<ComputeOp>()),
        monoid(monoid), term(term), partial(reduce.getValues()[0]), type(partial.getType()) {}

  /// Null if there is no cheap way.
  Value build() {
    if (monoid.isIdentity(term.background))
      return partial;
    if (!variesInLoop(term.background))
      return withRepeated(Copier(builder, reduce)(term.background));
    if (isa<ComplexType>(type))
      return nullptr;
    if (monoid.isSum())
      return withSeparable();
    return isMuchSmaller(dependencies.of(term.background)) ? unlessBackgroundMatters() : nullptr;
  }

private:
  bool variesInLoop(Value value) {
    return llvm::any_of(reduce.getVariables(), [&](Value v) { return dependencies.has(value, v); });
  }

  bool isMuchSmaller(Dependencies::Variables variables) {
    variables.insert_range(reduce.getVariables());
    Dependencies::Variables all = dependencies.of(reduce);
    all.insert_range(reduce.getVariables());
    return 2 * pointCount(variables.getArrayRef()) <= pointCount(all.getArrayRef());
  }

  Value toDouble(Value index) {
    return builder.fold<arith::SIToFPOp>(
        builder.getF64Type(), builder.fold<arith::IndexCastOp>(builder.getI64Type(), index));
  }

  /// In floating point, because there may be more than 2^64 points.
  Value skippedCount() {
    Value all = builder.number(builder.getF64Type(), 1);
    for (Value extent : reduce.getExtents())
      all = builder.fold<arith::MulFOp>(all, toDouble(extent));
    return builder.fold<arith::SubFOp>(all, toDouble(reduce.getCount()));
  }
  Value isNonzero(Value number) { return plan::isNonzero(builder, number); }
  Value times(Value left, Value right) {
    return type.isInteger() ? builder.multiply(left, right)
                            : builder.fold<arith::MulFOp>(left, right);
  }

  Value withRepeated(Value background) {
    Value anySkipped = isNonzero(skippedCount());
    if (monoid.isProduct() && term.isImplicit && isZero(background))
      return builder.select(anySkipped, background, partial);
    Value skipped = builder.subtract(builder.product(reduce.getExtents()), reduce.getCount());
    if (monoid.isSum() && isa<FloatType>(type)) {
      Value wide =
          type.isF64() ? background : builder.fold<arith::ExtFOp>(builder.getF64Type(), background);
      wide = builder.fold<arith::MulFOp>(wide, skippedCount());
      background = type.isF64() ? wide : builder.fold<arith::TruncFOp>(type, wide);
    } else if (monoid.isSum() && type.isInteger()) {
      background = builder.multiply(background, builder.fold<arith::IndexCastOp>(type, skipped));
    } else if (!monoid.isIdempotent() && !isZero(background)) {
      background = repeatedByDoubling(background, skipped);
    }
    return builder.select(anySkipped, monoid.combine(builder, partial, background), partial);
  }

  Value repeatedByDoubling(Value value, Value count) {
    auto isLeft = [&](ValueRange in) { return builder.unequal(in[2], builder.index(0)); };
    auto halve = [&](ValueRange in) {
      Value isOdd = builder.unequal(builder.remainder(in[2], builder.index(2)), builder.index(0));
      return Values{builder.select(isOdd, monoid.combine(builder, in[0], in[1]), in[0]),
                    monoid.combine(builder, in[1], in[1]), builder.divide(in[2], builder.index(2))};
    };
    return builder.whileLoop({monoid.identity(builder), value, count}, isLeft, halve).front();
  }

  /// A reduction over the same loops, of any value of the original's body.
  ReduceOp reduceAgain(Value init, Value value, Value where) {
    auto entry = [&](ValueRange variables) {
      Copier copy(builder, reduce);
      copy.map(reduce.getVariables(), variables);
      return Builder::Entry{.values = {copy(value)}, .where = where ? copy(where) : nullptr};
    };
    return builder.reduceWhere(reduce.getExtents(), init, entry, [&](ValueRange a, ValueRange b) {
      return Values{monoid.combine(builder, a[0], b[0])};
    });
  }

  /// `quick` if that is right, else the reduction as it was written.
  Value orAsWritten(Value isRight, function_ref<Value()> quick) {
    auto asWritten = [&] {
      ReduceOp full = reduceAgain(reduce.getInits()[0], reduce.getTerm().getValues()[0], nullptr);
      full->setAttr(kRareAttr, builder.getUnitAttr());
      return Values(full.getValues());
    };
    return builder.ifElse(isRight, [&] { return Values{quick()}; }, asWritten).front();
  }

  /// Whether `holds` is true at each point of `variables`: a kernel of its own.
  Value everywhere(ValueRange variables, function_ref<Value(ValueRange)> holds) {
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPoint(kernel);
    Values extents = extentsOf(builder, kernel, variables);
    auto all = [&](ValueRange) {
      return builder.reduce(
          extents, builder.boolean(true), [&](ValueRange point) { return Values{holds(point)}; },
          [&](ValueRange a, ValueRange b) { return Values{builder.both(a[0], b[0])}; });
    };
    return builder.read(builder.map({}, all).getResult(0), {});
  }

  /// As in a min-plus product, where `distance[k] + inf` is inf but for NaN and -inf.
  Value unlessBackgroundMatters() {
    Values variables = inLoopOrder(dependencies.of(term.background));
    Value isNeutral = everywhere(variables, [&](ValueRange point) {
      Value value = Copier(builder, kernel).map(variables, point)(term.background);
      return type.isInteger() ? builder.equal(value, monoid.identity(builder))
                              : builder.fold<arith::CmpFOp>(FloatPredicate::OEQ, value,
                                                            monoid.identity(builder));
    });
    return orAsWritten(isNeutral, [&] { return partial; });
  }

  /// The background as `scale * varying`, where only the second changes in the loop.
  void factor(Value value, Values &scale, Values &varying) {
    Operation *op = value.getDefiningOp();
    if (!variesInLoop(value)) {
      scale.push_back(value);
    } else if (isa_and_present<arith::MulFOp, arith::MulIOp>(op)) {
      factor(op->getOperand(0), scale, varying);
      factor(op->getOperand(1), scale, varying);
    } else {
      varying.push_back(value);
    }
  }
  Value productOf(ValueRange factors) {
    Value product = builder.number(type, 1);
    for (Value value : factors)
      product = times(value, product);
    return product;
  }

  /// As in softmax(masked) @ h: the skipped points add `scale * (all h - visited h)`.
  Value withSeparable() {
    Values scales;
    Values factors;
    factor(term.background, scales, factors);
    if (!isMuchSmaller(dependencies.of(factors)))
      return nullptr;
    Value scale = productOf(Copier(builder, reduce).all(scales));
    Value varying = [&] {
      OpBuilder::InsertionGuard guard(builder);
      builder.setInsertionPoint(reduce.getTerm());
      return productOf(factors);
    }();
    ReduceOp sum = reduceAgain(builder.zero(type), varying, nullptr);
    Values outer = inLoopOrder(Dependencies().of(sum));
    Value totals = tabulate(builder, kernel, outer, sum.getValues()[0]);

    auto completed = [&] {
      auto withSkipped = [&] {
        Value visited = reduceAgain(builder.zero(type), varying, term.support).getValues()[0];
        Value total = builder.read(totals, outer);
        Value rest = type.isInteger() ? builder.subtract(total, visited)
                                      : builder.fold<arith::SubFOp>(total, visited);
        return Values{monoid.combine(builder, partial, times(scale, rest))};
      };
      Value matters = isZero(scale) ? builder.boolean(false)
                                    : builder.both(isNonzero(scale), isNonzero(skippedCount()));
      return builder.ifElse(matters, withSkipped, [&] { return Values{partial}; }).front();
    };
    if (type.isInteger())
      return completed();
    Value isRight = everywhere(outer, [&](ValueRange point) {
      Value total = builder.read(totals, point);
      return builder.negate(isNonzero(builder.fold<arith::SubFOp>(total, total)));
    });
    if (term.isImplicit)
      isRight = builder.either(isRight,
                               builder.either(builder.negate(isNonzero(scale)),
                                              builder.equal(reduce.getCount(), builder.index(0))));
    return orAsWritten(isRight, completed);
  }

  Builder &builder;
  ReduceOp reduce;
  ComputeOp kernel;
  Monoid monoid;
  Split term;
  Value partial;
  Type type;
  Dependencies dependencies;
};

} // namespace

std::optional<Split> skipBackground(Builder &builder, Backgrounds &backgrounds, ReduceOp reduce) {
  // Splitting also guards the products that an implicit zero absorbs.
  Split term;
  for (unsigned number : llvm::seq(reduce.getValues().size()))
    term = backgrounds.of(reduce.getTerm().getValues()[number]);
  std::optional monoid = Monoid::of(reduce.getCombiner());
  if (!monoid || !term.support || getConstantIntValue(reduce.getTerm().getWhere()) != -1 ||
      Estimates().density(term.support) > kDensest)
    return std::nullopt;

  auto uses = llvm::to_vector(llvm::make_pointer_range(reduce.getValues()[0].getUses()));
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointAfter(reduce);
  Value completed = Completion(builder, reduce, *monoid, term).build();
  if (!completed)
    return std::nullopt;
  reduce.getTerm().getWhereMutable().assign(term.support);
  for (OpOperand *use : uses)
    use->set(completed);
  return term;
}

} // namespace spcc::plan
