#pragma once

#include "passes/rewrite/Edits.h"

#include "mlir/IR/Builders.h"

namespace spcc::rewrite {

/// Builds HLO. A *size* is a rank-0 tensor of i64, so the same code serves static and dynamic
/// shapes; `fold-constant-operands` later turns the dynamic ops of static shapes into plain ones.
class Builder : public mlir::ImplicitLocOpBuilder {
public:
  using mlir::ImplicitLocOpBuilder::ImplicitLocOpBuilder;

  template <class Op, class... Arguments> Op make(Arguments &&...arguments) {
    return Op::create(*this, std::forward<Arguments>(arguments)...);
  }

  /// A rank-0 constant. `value` must be exact in an integer type.
  mlir::Value number(mlir::Type element, double value);
  mlir::Value numberLike(mlir::Value tensor, double value);
  mlir::Value integer(int64_t value);
  Values integers(ListRef values);

  mlir::Value size(mlir::Value tensor, int64_t dimension);
  Values sizes(mlir::Value tensor);
  Values elementsOf(mlir::Value vector);
  /// The vector of some sizes, and back.
  mlir::Value vectorOf(mlir::ValueRange sizes);
  Values sizesIn(mlir::Value vector);
  static mlir::RankedTensorType tensorType(mlir::ValueRange sizes, mlir::Type element);

  /// Operands of rank 0 are broadcast to the shape of the others.
  mlir::Value apply(hlo::Kind kind, mlir::ValueRange operands, bool totalOrder = false);
  mlir::Value add(mlir::Value left, mlir::Value right);
  mlir::Value subtract(mlir::Value left, mlir::Value right);
  mlir::Value multiply(mlir::Value left, mlir::Value right);
  mlir::Value divide(mlir::Value left, mlir::Value right);
  mlir::Value select(mlir::Value condition, mlir::Value ifTrue, mlir::Value ifFalse);
  mlir::Value convert(mlir::Value tensor, mlir::Type element);

  mlir::Value iota(mlir::ValueRange sizes, mlir::Type element, int64_t dimension);
  /// Unless `mayExpand`, a dynamic size of the tensor must be that of its dimension.
  mlir::Value broadcast(mlir::Value tensor, mlir::ValueRange sizes, ListRef dimensions = {},
                        bool mayExpand = false);
  mlir::Value reshape(mlir::Value tensor, mlir::ValueRange sizes);
  mlir::Value transpose(mlir::Value tensor, ListRef permutation);
  /// `length` elements from `start` along one dimension, and all of the others.
  mlir::Value slice(mlir::Value tensor, int64_t dimension, mlir::Value start, mlir::Value length);
  /// Joins tensors of one shape along a new dimension.
  mlir::Value stack(mlir::ValueRange tensors, int64_t dimension);

  mlir::Value reduce(mlir::Value tensor, mlir::Value init, ListRef dimensions, hlo::Kind kind);
  mlir::Value sum(mlir::Value tensor, ListRef dimensions);
  struct DotSide {
    mlir::Value tensor;
    List batching;
    List contracting;
  };
  mlir::Value dot(const DotSide &lhs, const DotSide &rhs, mlir::Type element);

  /// Gives an empty region its block, in which `body` builds.
  void fill(mlir::Region &region, mlir::TypeRange arguments,
            llvm::function_ref<Values(mlir::ValueRange arguments)> body);
  void fillCombiner(mlir::Region &region, mlir::Type element, hlo::Kind kind);
};

} // namespace spcc::rewrite
