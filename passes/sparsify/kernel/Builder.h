#pragma once

#include "passes/sparsify/kernel/Ops.h"

#include "mlir/IR/Builders.h"

namespace spcc::kernel {

using Values = llvm::SmallVector<mlir::Value>;

/// Builds kernels and the scalar code in them, folding as it goes. Callbacks
/// run with this builder pointing into the region that they fill.
class Builder : public mlir::ImplicitLocOpBuilder {
public:
  using mlir::ImplicitLocOpBuilder::ImplicitLocOpBuilder;

  template <class Op, class... Arguments> Op make(Arguments &&...arguments) {
    return Op::create(*this, std::forward<Arguments>(arguments)...);
  }
  template <class Op, class... Arguments> mlir::Value fold(Arguments &&...arguments) {
    return createOrFold<Op>(std::forward<Arguments>(arguments)...);
  }

  /// The results of an op that was just built, or what it folds to.
  Values folded(mlir::Operation *op);

  mlir::Value index(int64_t value);
  mlir::Value boolean(bool value);
  /// A constant of any scalar or vector type.
  mlir::Value number(mlir::Type type, int64_t value);
  mlir::Value zero(mlir::Type type) { return number(type, 0); }
  mlir::Value doubleOf(double value);
  mlir::Value toDouble(mlir::Value index);

  // Signed arithmetic on indices and integers.
  mlir::Value add(mlir::Value left, mlir::Value right);
  mlir::Value subtract(mlir::Value left, mlir::Value right);
  mlir::Value multiply(mlir::Value left, mlir::Value right);
  mlir::Value minimum(mlir::Value left, mlir::Value right);
  mlir::Value maximum(mlir::Value left, mlir::Value right);
  mlir::Value less(mlir::Value left, mlir::Value right);
  mlir::Value equal(mlir::Value left, mlir::Value right);
  mlir::Value unequal(mlir::Value left, mlir::Value right);
  /// Of numbers that are not negative.
  mlir::Value divide(mlir::Value left, mlir::Value right);
  mlir::Value remainder(mlir::Value left, mlir::Value right);
  /// 0 <= coordinate < size.
  mlir::Value inRange(mlir::Value coordinate, mlir::Value size);
  mlir::Value product(mlir::ValueRange factors);

  mlir::Value both(mlir::Value left, mlir::Value right);
  mlir::Value either(mlir::Value left, mlir::Value right);
  mlir::Value negate(mlir::Value condition);
  mlir::Value select(mlir::Value condition, mlir::Value ifTrue, mlir::Value ifFalse);

  mlir::Value size(mlir::Value tensor, int64_t dimension);
  Values sizes(mlir::Value tensor);
  /// A dense type, static in each size that is a constant.
  static mlir::RankedTensorType tensorType(mlir::ValueRange sizes, mlir::Type element);

  mlir::Value read(mlir::Value tensor, mlir::ValueRange coordinates, bool guarded = false);

  using Body = llvm::function_ref<Values(mlir::ValueRange variables)>;
  using Combiner = llvm::function_ref<Values(mlir::ValueRange earlier, mlir::ValueRange later)>;

  /// What a body gives at one point. A null `where` always holds.
  struct Entry {
    Values values;
    Values coordinates = {};
    mlir::Value where = {};
  };
  using EntryBody = llvm::function_ref<Entry(mlir::ValueRange variables)>;

  ComputeOp map(mlir::ValueRange sizes, Body body);
  /// `combiner` may be null. With no `inits` this is a map with a condition.
  ComputeOp scatter(mlir::ValueRange extents, mlir::ValueRange sizes, mlir::ValueRange inits,
                    EntryBody body, Combiner combiner);
  /// The body's coordinates are not used.
  ReduceOp reduceWhere(mlir::ValueRange extents, mlir::ValueRange inits, EntryBody body,
                       Combiner combiner);
  Values reduce(mlir::ValueRange extents, mlir::ValueRange inits, Body body, Combiner combiner);
  /// A reduction to one scalar, as a kernel of its own.
  mlir::Value reduceAlone(mlir::ValueRange extents, mlir::Value init, Body body, Combiner combiner);

  using Step = llvm::function_ref<Values(mlir::Value variable, mlir::ValueRange carried)>;
  Values forLoop(mlir::Value begin, mlir::Value end, mlir::Value step, mlir::ValueRange carried,
                 Step body);
  Values whileLoop(mlir::ValueRange carried,
                   llvm::function_ref<mlir::Value(mlir::ValueRange)> condition, Body body);
  /// Builds only one side if the condition is a constant.
  Values ifElse(mlir::Value condition, llvm::function_ref<Values()> ifTrue,
                llvm::function_ref<Values()> ifFalse);
  void ifThen(mlir::Value condition, llvm::function_ref<void()> ifTrue);

private:
  /// Starts a region's block, and builds there.
  mlir::Block *enter(mlir::Region &region, mlir::TypeRange arguments);
  void fillCombiner(mlir::Region &region, mlir::TypeRange types, Combiner combiner);
};

} // namespace spcc::kernel
