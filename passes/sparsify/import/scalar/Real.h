#pragma once

#include "passes/sparsify/kernel/Builder.h"

namespace spcc::import {

/// A float or a vector of floats, with operators that build the arithmetic.
class Real {
public:
  Real(kernel::Builder &builder, mlir::Value value) : builder(&builder), value(value) {}
  operator mlir::Value() const { return value; }

  kernel::Builder &getBuilder() const { return *builder; }
  mlir::Type getType() const { return value.getType(); }
  /// A number of the same type.
  Real constant(double number) const;

  template <class Op, class... Operands> Real apply(Operands... operands) const {
    return {*builder, builder->fold<Op>(value, like(operands)...)};
  }
  Real abs() const { return apply<mlir::math::AbsFOp>(); }
  Real operator-() const { return apply<mlir::arith::NegFOp>(); }
  Real operator+(auto other) const { return apply<mlir::arith::AddFOp>(other); }
  Real operator-(auto other) const { return apply<mlir::arith::SubFOp>(other); }
  Real operator*(auto other) const { return apply<mlir::arith::MulFOp>(other); }
  Real operator/(auto other) const { return apply<mlir::arith::DivFOp>(other); }

  // Each is false of a NaN.
  mlir::Value below(auto other) const { return compare(Predicate::OLT, like(other)); }
  mlir::Value above(auto other) const { return compare(Predicate::OGT, like(other)); }
  mlir::Value equals(auto other) const { return compare(Predicate::OEQ, like(other)); }
  mlir::Value isFinite() const;
  mlir::Value isNaN() const { return compare(Predicate::UNO, value); }

  /// `other` where the condition holds, and this elsewhere.
  Real unless(mlir::Value condition, auto other) const {
    return {*builder, builder->select(condition, like(other), value)};
  }

  /// The same bits, as an integer.
  mlir::Value bits() const;
  /// A number of the same type with these bits.
  Real withBits(mlir::Value bits) const;

private:
  using Predicate = mlir::arith::CmpFPredicate;

  mlir::Value like(double number) const { return constant(number); }
  static mlir::Value like(mlir::Value other) { return other; }
  mlir::Value compare(Predicate predicate, mlir::Value other) const;

  kernel::Builder *builder;
  mlir::Value value;
};

/// A scalar or vector type with another element.
mlir::Type withElement(mlir::Type type, mlir::Type element);

/// Extends or rounds a float, or a vector of them, to another element type.
mlir::Value castFloat(kernel::Builder &b, mlir::Value value, mlir::Type element);

} // namespace spcc::import
