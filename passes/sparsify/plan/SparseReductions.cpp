#include "passes/sparsify/plan/SparseReductions.h"

#include "passes/sparsify/kernel/Combiner.h"
#include "passes/sparsify/plan/Bands.h"
#include "passes/sparsify/plan/Estimates.h"
#include "passes/sparsify/plan/Products.h"
#include "passes/sparsify/plan/SparseSelections.h"
#include "passes/sparsify/plan/Speculation.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::plan {
namespace {

/// Builds, after a reduction, what its value is once the skipped points count too.
class Completion {
public:
  Completion(Builder &builder, ReduceOp reduce, Monoid monoid, Split term)
      : builder(builder), reduce(reduce), speculation(builder, reduce), monoid(monoid), term(term),
        partial(reduce.getValues()[0]), type(partial.getType()) {}

  /// Null if there is no cheap way.
  Value build() {
    if (monoid.isIdentity(term.background))
      return partial;
    if (!speculation.variesInLoop(term.background))
      return withRepeated(Copier(builder, reduce)(term.background));
    if (isa<ComplexType>(type))
      return nullptr;
    Summands summands = monoid.isSum() ? expand(term.background) : Summands();
    if (!summands.empty() && llvm::all_of(summands, [&](const Summand &summand) {
          return speculation.areCheapToScan(summand.varying);
        }))
      return withSeparable(summands);
    Value isUniform = builder.boolean(true);
    if (Value uniform = speculation.assumeUniform(term.background, isUniform))
      return orAsWritten(isUniform, [&] { return withRepeated(uniform); });
    return picksExtreme() && speculation.areCheapToScan(term.background) ? withBestOfAll()
                                                                         : nullptr;
  }

private:
  /// A product, as the factors that stay the same along the loop and those that do not.
  struct Summand {
    Values scale;
    Values varying;
  };
  using Summands = SmallVector<Summand, 2>;

  Value toFloat(Value number, Type target) {
    if (number.getType().isIndex())
      number = builder.toDouble(number);
    return target.isF64() ? number : builder.fold<arith::TruncFOp>(target, number);
  }

  /// An index, or an `f64` where there may be more than 2^63 points.
  Value skippedBy(ReduceOp visitor) {
    if (reduce.getExtents().size() == 1)
      return builder.subtract(reduce.getExtents().front(), visitor.getCount());
    Type wide = builder.getF64Type();
    Value all = builder.number(wide, 1);
    for (Value extent : reduce.getExtents())
      all = builder.fold<arith::MulFOp>(all, toFloat(extent, wide));
    return builder.fold<arith::SubFOp>(all, toFloat(visitor.getCount(), wide));
  }

  Value withRepeated(Value background) {
    if (monoid.isIdentity(background))
      return partial;
    Value anySkipped = isNonzero(builder, skippedBy(reduce));
    if (monoid.isProduct() && term.isImplicit && isZero(background))
      return builder.select(anySkipped, background, partial);
    Value skipped = builder.subtract(builder.product(reduce.getExtents()), reduce.getCount());
    if (monoid.isSum() && (type.isF32() || type.isF64())) {
      background = builder.fold<arith::MulFOp>(background, toFloat(skippedBy(reduce), type));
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

  /// A reduction like the original, of a product of values of its body.
  ReduceOp foldAgain(ValueRange factors, Value where) {
    auto entry = [&](ValueRange variables) {
      Copier copy(builder, reduce);
      copy.map(reduce.getVariables(), variables);
      return Builder::Entry{.values = {productOf(builder, type, copy.all(factors))},
                            .where = where ? copy(where) : nullptr};
    };
    return builder.reduceWhere(reduce.getExtents(), monoid.identity(builder), entry,
                               monoid.combiner(builder));
  }

  Value orAsWritten(Value isRight, function_ref<Value()> quick) {
    return speculation.orAsWritten(isRight, [&] { return Values{quick()}; }).front();
  }
  Value unless(Value condition, Value usual, function_ref<Value()> otherwise) {
    return builder
        .ifElse(
            condition, [&] { return Values{otherwise()}; }, [&] { return Values{usual}; })
        .front();
  }

  /// Multiplies out the sums that are too costly to scan as they are.
  Summands expand(Value value, unsigned depth = 0) {
    constexpr size_t kMostSummands = 4;
    Summands all(1);
    for (Value factor : factorsOf(builder, value)) {
      Operation *op = factor.getDefiningOp();
      Summands own{speculation.variesInLoop(factor) ? Summand{{}, {factor}}
                                                    : Summand{{factor}, {}}};
      if (isa_and_present<arith::AddFOp, arith::AddIOp, arith::SubFOp, arith::SubIOp>(op) &&
          own.front().scale.empty() && !speculation.areCheapToScan(factor) &&
          std::max<size_t>(2 * all.size(), depth) <= kMostSummands) {
        own = expand(op->getOperand(0), depth + 1);
        for (Summand &summand : expand(op->getOperand(1), depth + 1)) {
          if (isa<arith::SubFOp, arith::SubIOp>(op))
            summand.scale.push_back(builder.number(type, -1));
          own.push_back(summand);
        }
      }
      for (const Summand &left : std::exchange(all, {}))
        for (const Summand &right : own) {
          Summand &product = all.emplace_back(left);
          product.scale.append(right.scale);
          product.varying.append(right.varying);
        }
    }
    return all;
  }

  Value scaleOf(const Summand &summand) {
    return productOf(builder, type, Copier(builder, reduce).all(summand.scale));
  }

  /// The skipped points add `scale * (the sum over all points - that over the visited ones)`.
  Value withSeparable(const Summands &summands) {
    Values scales = llvm::map_to_vector(summands, [&](const Summand &s) { return scaleOf(s); });
    if (summands.size() == 1 && isZero(scales.front()))
      return withZeros(summands.front());
    Value matters = builder.boolean(false);
    for (Value scale : scales)
      matters = builder.either(isNonzero(builder, scale), matters);
    // An implicit zero needs no totals, and a masked softmax seldom has another scale.
    bool zerosAbsorb = term.isImplicit || type.isInteger();
    Value isNeeded = zerosAbsorb &&
                             Dependencies().of(matters).size() < Dependencies().of(reduce).size() &&
                             !getConstantIntValue(matters)
                         ? builder.negate(speculation.everywhere(builder.negate(matters)))
                         : builder.boolean(true);
    Values totals = llvm::map_to_vector(
        summands, [&](const Summand &s) { return totalOf(s.varying, isNeeded); });

    auto completed = [&] {
      Value sum = partial;
      for (auto [summand, scale, total] : llvm::zip(summands, scales, totals)) {
        ReduceOp visited = foldAgain(summand.varying, term.support);
        Value rest =
            productOf(builder, type, {scale, minus(builder, total, visited.getValues()[0])});
        sum = builder.select(isNonzero(builder, skippedBy(visited)), plus(builder, sum, rest), sum);
      }
      return sum;
    };
    if (type.isInteger())
      return unless(matters, partial, completed);
    Value areFinite = builder.boolean(true);
    for (Value total : totals)
      areFinite = builder.both(speculation.isFiniteEverywhere(total), areFinite);
    if (!zerosAbsorb || matchPattern(matters, m_One()))
      return orAsWritten(areFinite, [&] { return unless(matters, partial, completed); });
    return unless(matters, partial, [&] {
      // With no entry there is nothing to subtract, so Inf does no harm.
      Value isEmpty = builder.equal(foldAgain({}, term.support).getCount(), builder.index(0));
      return orAsWritten(builder.either(isEmpty, areFinite), completed);
    });
  }

  /// A read of a kernel that folds a product over all points.
  Value totalOf(ValueRange factors, Value isNeeded) {
    Value total = unless(isNeeded, builder.zero(type),
                         [&] { return foldAgain(factors, nullptr).getValues()[0]; });
    Values outer = inLoopOrder(Dependencies().of(total));
    return builder.read(tabulate(builder, reduce->getParentOfType<ComputeOp>(), outer, total),
                        outer);
  }

  /// Ordinary zeros, as a pruned constant has, add nothing unless they meet Inf or NaN.
  Value withZeros(const Summand &summand) {
    Value isTame = builder.boolean(true);
    for (Value factor : summand.varying)
      isTame = builder.both(speculation.isFiniteEverywhere(factor), isTame);
    return orAsWritten(isTame, [&] { return partial; });
  }

  bool picksExtreme() {
    Operation *op = reduce.getCombiner().front().back().getOperand(0).getDefiningOp();
    return monoid.isIdempotent() && !isa<arith::AndIOp, arith::OrIOp>(op);
  }

  /// As in `min(d[k] + where(W, W, 1e9))`. The best background of all is as good as
  /// that of the skipped points, unless it lies under an entry and beats every entry.
  Value withBestOfAll() {
    auto differ = [&](Value left, Value right, arith::CmpFPredicate predicate) {
      return type.isInteger() ? builder.unequal(left, right)
                              : builder.fold<arith::CmpFOp>(predicate, left, right);
    };
    Value best = totalOf(term.background, builder.boolean(true));
    Value combined = monoid.combine(builder, partial, best);
    return unless(differ(combined, partial, arith::CmpFPredicate::UNE), partial, [&] {
      Value covered = foldAgain(term.background, term.support).getValues()[0];
      return orAsWritten(differ(covered, best, arith::CmpFPredicate::ONE),
                         [&] { return combined; });
    });
  }

  Builder &builder;
  ReduceOp reduce;
  Speculation speculation;
  Monoid monoid;
  Split term;
  Value partial;
  Type type;
};

} // namespace

/// Empty if there is no cheap way.
static Values completeSelection(Builder &builder, ReduceOp reduce, Value support,
                                Values backgrounds) {
  if (reduce.getVariables().size() != 1 || !isSelection(reduce))
    return {};
  Speculation speculation(builder, reduce);
  Value isRight = builder.boolean(true);
  for (Value &background : backgrounds)
    if (speculation.variesInLoop(background) && !variableIn(background))
      background = speculation.assumeUniform(background, isRight);
  if (llvm::is_contained(backgrounds, Value()))
    return {};
  return speculation.orAsWritten(
      isRight, [&] { return selectSparsely(builder, reduce, support, backgrounds); });
}

std::optional<Split> skipBackground(Builder &builder, Backgrounds &backgrounds, ReduceOp reduce) {
  OpBuilder::InsertionGuard guard(builder);
  // Splitting also guards the products that an implicit zero absorbs.
  SmallVector<Split> terms;
  Value support;
  for (unsigned number : llvm::seq(reduce.getValues().size())) {
    terms.push_back(backgrounds.of(reduce.getTerm().getValues()[number]));
    builder.setInsertionPoint(reduce.getTerm());
    support = backgrounds.unite(support, terms.back().support);
  }
  if (!support || getConstantIntValue(reduce.getTerm().getWhere()) != -1 ||
      Estimates().density(support) > kDensest)
    return std::nullopt;

  builder.setInsertionPointAfter(reduce);
  std::optional monoid = Monoid::of(reduce.getCombiner());
  if (!monoid) {
    Values selected =
        completeSelection(builder, reduce, support,
                          llvm::map_to_vector(terms, [](const Split &s) { return s.background; }));
    for (auto [old, value] : llvm::zip(reduce.getValues(), selected))
      old.replaceAllUsesWith(value);
    return std::nullopt;
  }
  auto uses = llvm::to_vector(llvm::make_pointer_range(reduce.getValues()[0].getUses()));
  Value completed = Completion(builder, reduce, *monoid, terms.front()).build();
  if (!completed)
    return std::nullopt;
  reduce.getTerm().getWhereMutable().assign(support);
  for (OpOperand *use : uses)
    use->set(completed);
  return terms.front();
}

} // namespace spcc::plan
