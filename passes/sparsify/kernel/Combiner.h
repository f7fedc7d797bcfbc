#pragma once

#include "passes/sparsify/kernel/Builder.h"

namespace spcc::kernel {

/// A combiner that is one associative and commutative op with an identity.
/// Only such a reduction may be reordered, vectorized or split over threads.
class Monoid {
public:
  static std::optional<Monoid> of(mlir::Region &combiner);

  bool isSum() const;
  bool isProduct() const;
  /// Whether a term counts the same however often it comes, as in a maximum.
  bool isIdempotent() const;
  /// Whether a constant changes no result, but perhaps the sign of a zero.
  bool isIdentity(mlir::Value value) const;

  mlir::Value identity(Builder &builder) const;
  /// Of scalars or of vectors.
  mlir::Value combine(Builder &builder, mlir::Value earlier, mlir::Value later) const;
  /// The same as a `Builder::Combiner`.
  auto combiner(Builder &builder) const {
    return [this, &builder](mlir::ValueRange earlier, mlir::ValueRange later) {
      return Values{combine(builder, earlier[0], later[0])};
    };
  }

private:
  Monoid(mlir::Operation *op, mlir::Attribute neutral)
      : name(op->getName()), type(op->getResult(0).getType()), neutral(neutral) {}

  mlir::OperationName name;
  mlir::Type type;
  mlir::Attribute neutral;
};

/// Whether a scalar is a constant zero of any type and sign.
bool isZero(mlir::Value value);

} // namespace spcc::kernel
