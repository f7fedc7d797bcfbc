#pragma once

#include "passes/hlo/Ops.h"

namespace spcc::hlo {

using ListRef = llvm::ArrayRef<int64_t>;

/// Sizes or dimensions in a message: [2, ?, 3].
struct Bracketed {
  ListRef list;
};
mlir::Diagnostic &operator<<(mlir::Diagnostic &message, Bracketed shown);

/// What the model's author calls an op.
llvm::StringRef nameOf(mlir::Operation *op);

/// Conditions on an op, to be chained with `&&`. One that does not hold reports an error that
/// starts with the op's name. `what` names the thing checked as the specification does. A dynamic
/// size agrees with any size, and encodings are ignored.
class Check {
public:
  explicit Check(mlir::Operation *op) : op(op) {}

  template <class... Parts> bool that(bool holds, const Parts &...message) const {
    if (!holds)
      (error() << ... << message);
    return holds;
  }

  bool count(const llvm::Twine &what, size_t found, size_t expected) const;
  bool dimension(llvm::StringRef what, int64_t dimension, int64_t rank) const;
  /// In range, and none twice.
  bool dimensions(llvm::StringRef what, ListRef dimensions, int64_t rank) const;
  bool increasing(llvm::StringRef what, ListRef dimensions, int64_t rank) const;
  /// A value for each of `rank` dimensions.
  bool list(llvm::StringRef what, ListRef values, size_t rank, int64_t least = INT64_MIN) const;
  bool sameSizes(llvm::StringRef what, ListRef left, ListRef right) const;

  bool rank(llvm::StringRef what, mlir::Value tensor, int64_t least) const;
  bool shape(llvm::StringRef what, mlir::Value tensor, ListRef expected) const;
  bool staticShape(llvm::StringRef what, mlir::Value tensor) const;
  bool element(llvm::StringRef what, mlir::Value tensor, mlir::Type expected) const;
  bool elementIn(llvm::StringRef what, mlir::Value tensor, unsigned elements) const;
  bool type(llvm::StringRef what, mlir::Value tensor, ListRef shape, mlir::Type element) const;
  /// A vector of `size` integers.
  bool listOperand(llvm::StringRef what, mlir::Value tensor, int64_t size) const;
  /// A batch of square matrices of inexact numbers.
  bool square(llvm::StringRef what, mlir::Value tensor) const;
  /// `b` in `a x = b` or `x a = b`, where `a` is square.
  bool rightHandSides(mlir::Value a, mlir::Value b, bool leftSide) const;
  /// At least one tensor, and all of one shape, which is stored.
  bool oneShape(llvm::StringRef what, mlir::ValueRange tensors, List &shape) const;
  bool types(const llvm::Twine &what, mlir::TypeRange found, mlir::TypeRange expected) const;
  bool region(llvm::StringRef what, mlir::Region &region, mlir::TypeRange arguments,
              mlir::TypeRange results) const;
  /// A region that folds elements of `inputs` into the op's results, whose types may be wider.
  bool combiner(mlir::Region &region, mlir::ValueRange inputs, ListRef resultShape) const;

private:
  mlir::InFlightDiagnostic error() const;

  mlir::Operation *op;
};

inline bool isStatic(int64_t size) { return mlir::ShapedType::isStatic(size); }
inline bool agree(int64_t left, int64_t right) {
  return left == right || !isStatic(left) || !isStatic(right);
}

List pick(ListRef values, ListRef positions);
List join(std::initializer_list<ListRef> lists);
mlir::RankedTensorType scalarOf(mlir::Type element);
/// The rank-0 type of each tensor's elements.
llvm::SmallVector<mlir::Type> scalarsOf(mlir::ValueRange tensors);

/// The size after padding, which may be negative; past kMaxSize it is not exact.
int64_t paddedSize(int64_t size, int64_t low, int64_t high, int64_t interior);

} // namespace spcc::hlo
