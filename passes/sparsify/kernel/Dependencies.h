#pragma once

#include "passes/sparsify/kernel/Builder.h"

#include "llvm/ADT/SetVector.h"

#include <deque>

namespace spcc::kernel {

/// A kernel or a reduction, seen as what they share: loops with a condition.
class Nest {
public:
  Nest(mlir::Operation *op) : op(op) {}
  Nest(ComputeOp op) : op(op) {}
  Nest(ReduceOp op) : op(op) {}

  /// The nest that a loop variable belongs to.
  static Nest of(mlir::Value variable) { return variable.getParentBlock()->getParentOp(); }

  mlir::Operation *operator->() const { return op; }
  mlir::Operation *get() const { return op; }
  mlir::Block &body() const { return op->getRegion(0).front(); }
  mlir::ValueRange variables() const { return body().getArguments(); }
  mlir::MutableOperandRange extents() const;
  mlir::OpOperand &whereOperand() const { return body().back().getOpOperands().back(); }
  mlir::Value where() const { return whereOperand().get(); }

private:
  mlir::Operation *op;
};

bool isVariable(mlir::Value value);
mlir::Value extentOf(mlir::Value variable);
/// The dimension of a map's results that one of its variables runs over.
size_t dimensionOf(ComputeOp map, mlir::Value variable);

/// Whether a sparse reference or a band depends on a variable, so that its loop
/// cannot run on vectors and its place in the order matters.
bool isFollowed(mlir::Value variable);

/// The tensor and coordinates of a `read` or a `stored`.
struct Reference {
  mlir::Value tensor;
  mlir::ValueRange coordinates;

  static std::optional<Reference> of(mlir::Operation *op);
};

/// Each `read` and `stored` of a sparse tensor in `root`.
llvm::SmallVector<mlir::Operation *> sparseReferences(mlir::Operation *root);

/// How a value changes from one step of a loop to the next.
enum class Motion { Still, Consecutive, Other };

/// Which loop variables each value of a kernel depends on. It remembers its
/// answers, so it serves only while existing operands stay as they are.
class Dependencies {
public:
  using Variables = llvm::SmallSetVector<mlir::Value, 4>;

  const Variables &of(mlir::Value value);
  const Variables &of(mlir::Operation *op);
  Variables of(mlir::ValueRange values);
  bool has(mlir::Value value, mlir::Value variable) { return of(value).contains(variable); }

  Motion motion(mlir::Value index, mlir::Value variable);
  /// Of the row-major offset that a reference to a dense tensor has.
  Motion motion(const Reference &reference, mlir::Value variable);

private:
  std::deque<Variables> storage;
  llvm::DenseMap<const void *, const Variables *> known;
};

/// One digit of a row-major offset: a coordinate, and the size that it counts to.
struct Digit {
  mlir::Value coordinate;
  /// Null where it is the size of the tensor's `dimension`.
  mlir::Value size;
  int64_t dimension = 0;
};

/// The digits of a dense reference. A whole `regroup` gives its operands, so
/// that a reshape costs no division, and a dimension of size 1 gives none.
llvm::SmallVector<Digit> digitsOf(const Reference &reference, bool guarded = false);

} // namespace spcc::kernel
