#pragma once

#include "passes/sparsify/kernel/Ops.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace spcc::explain {

/// What the user is told that a function's values are called.
class Names {
public:
  explicit Names(mlir::func::FuncOp function);

  /// `arg0`, `result0` or `t1`.
  std::string tensor(mlir::Value value);
  /// A number, or a dimension such as `dim(arg0, 1)`.
  std::string size(mlir::Value value);
  /// Letters, in the order in which the loops of its kernel stand.
  static std::string variable(mlir::Value value);
  /// `arg0[i, k]`, with `_` for a computed coordinate.
  std::string reference(mlir::Operation *op);

  void alias(mlir::Value value, mlir::Value original) {
    known.insert_or_assign(value, tensor(original));
  }

private:
  llvm::DenseMap<mlir::Value, std::string> known;
  unsigned temporaries = 0;
};

/// `100 x 100 f32, CSR`.
std::string describeType(mlir::Type tensorType);

/// `lines 3-5, 9`: the source of an op and of those in it.
std::string describeLines(mlir::Operation *op);

} // namespace spcc::explain
