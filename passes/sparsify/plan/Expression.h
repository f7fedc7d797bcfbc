#pragma once

#include "passes/sparsify/kernel/Dependencies.h"

#include "mlir/IR/IRMapping.h"

namespace spcc::plan {

using kernel::Builder;
using kernel::Values;

/// Copies what a value is computed from, as far as that lies inside `source`,
/// to the builder's insertion point, folding as it goes.
class Copier {
public:
  Copier(kernel::Builder &builder, mlir::Operation *source) : builder(builder), source(source) {}

  Copier &map(mlir::ValueRange from, mlir::ValueRange to);
  mlir::Value operator()(mlir::Value value);
  Values all(mlir::ValueRange values);

  /// For coordinates that may be out of range.
  bool guardsReads = false;

private:
  kernel::Builder &builder;
  mlir::Operation *source;
  mlir::IRMapping mapping;
};

/// `op` on other operands, folded if it can be.
Values rebuild(kernel::Builder &builder, mlir::Operation *op, mlir::ValueRange operands);

/// Of a scalar of any type. NaN is not zero.
mlir::Value isNonzero(kernel::Builder &builder, mlir::Value number);

/// The extents of variables of `kernel`, as values that exist outside it.
Values extentsOf(kernel::Builder &builder, mlir::Operation *kernel, mlir::ValueRange variables);

/// A map, before `kernel`, of what `value` is at each point of `variables`.
mlir::Value tabulate(kernel::Builder &builder, mlir::Operation *kernel, mlir::ValueRange variables,
                     mlir::Value value);

/// The variables that `used` holds, in the order in which their loops nest.
Values inLoopOrder(const kernel::Dependencies::Variables &used);

/// The variables that some values depend on, with those that dense reads step through last.
Values inMemoryOrder(mlir::ValueRange values);

/// The ops inside a kernel that some values are computed from, but for those in their regions.
llvm::SetVector<mlir::Operation *> sliceOf(mlir::ValueRange values);

/// Whether two scalars are the same value, or the same op on the same operands.
bool isSame(mlir::Value left, mlir::Value right);

/// Keeps only these variables of a nest, in this order. The others have no uses.
void setLoops(kernel::Nest nest, mlir::ValueRange variables);

/// Erases the ops inside `root` that nothing needs.
void eraseDeadCode(mlir::Operation *root);

/// Does that, and keeps one of each expression that `root` holds twice.
void mergeCommonCode(mlir::Operation *root);

/// The ops of a kind under `root`, in program order, inner ones first.
template <class Op> llvm::SmallVector<Op> collect(mlir::Operation *root) {
  llvm::SmallVector<Op> ops;
  root->walk([&](Op op) { ops.push_back(op); });
  return ops;
}

} // namespace spcc::plan
