// Integers and booleans. No input is undefined: results wrap around, and the
// cases that the specification leaves open have the values noted here.
#include "passes/sparsify/import/scalar/Scalar.h"

using namespace mlir;

namespace spcc::import {
namespace {

using hlo::Kind;
using kernel::Builder;
using Predicate = arith::CmpIPredicate;

unsigned widthOf(Value value) { return value.getType().getIntOrFloatBitWidth(); }

/// x / y, but x where the hardware would trap: for y = 0, and for MIN / -1.
Value quotient(Builder &b, Value x, Value y, bool isUnsigned) {
  Type type = x.getType();
  Value traps = b.equal(y, b.zero(type));
  if (isUnsigned)
    return b.fold<arith::DivUIOp>(x, b.select(traps, b.number(type, 1), y));
  Value lowest = b.number(type, llvm::minIntN(widthOf(x)));
  traps = b.either(traps, b.both(b.equal(x, lowest), b.equal(y, b.number(type, -1))));
  return b.fold<arith::DivSIOp>(x, b.select(traps, b.number(type, 1), y));
}

/// x / 0 has all bits set, except that 0 / 0 is 0, as it is for an implicit zero.
Value divide(Builder &b, Value x, Value y, bool isUnsigned) {
  Value zero = b.zero(x.getType());
  Value isInfinite = b.both(b.equal(y, zero), b.unequal(x, zero));
  return quotient(b, b.select(isInfinite, b.number(x.getType(), -1), x), y, isUnsigned);
}

/// By repeated squaring. A negative power is 0 unless the base is 1 or -1.
Value power(Builder &b, Value base, Value exponent, bool isUnsigned) {
  Type type = base.getType();
  Value zero = b.zero(type);
  Value one = b.number(type, 1);
  Value result = one;
  Value square = base;
  Value bits = exponent;
  for (unsigned bit = 0; bit < widthOf(base); ++bit) {
    result = b.select(b.equal(b.both(bits, one), zero), result, b.multiply(result, square));
    square = b.multiply(square, square);
    bits = b.fold<arith::ShRUIOp>(bits, one);
  }
  if (isUnsigned)
    return result;
  Value isUnit = b.either(b.equal(base, one), b.equal(base, b.number(type, -1)));
  return b.select(b.either(isUnit, b.negate(b.less(exponent, zero))), result, zero);
}

/// An amount of the width or more shifts every bit out.
template <class Op> Value shiftLogically(Builder &b, Value x, Value amount) {
  Value fits = b.inRange(amount, b.number(x.getType(), widthOf(x)));
  Value last = b.number(x.getType(), widthOf(x) - 1);
  return b.fold<Op>(b.select(fits, x, b.zero(x.getType())), b.both(amount, last));
}

Predicate predicateOf(Kind kind, bool isUnsigned) {
  switch (kind) {
  case Kind::Eq:
    return Predicate::eq;
  case Kind::Ne:
    return Predicate::ne;
  case Kind::Lt:
    return isUnsigned ? Predicate::ult : Predicate::slt;
  case Kind::Le:
    return isUnsigned ? Predicate::ule : Predicate::sle;
  case Kind::Gt:
    return isUnsigned ? Predicate::ugt : Predicate::sgt;
  default:
    return isUnsigned ? Predicate::uge : Predicate::sge;
  }
}

Kind logicalKind(Kind kind) {
  if (kind == Kind::Add || kind == Kind::Maximum)
    return Kind::Or;
  return kind == Kind::Multiply || kind == Kind::Minimum ? Kind::And : kind;
}

} // namespace

Value computeInteger(Builder &b, Kind kind, bool isUnsigned, ValueRange operands) {
  Value x = operands.front();
  Value y = operands.back();
  Type type = x.getType();
  if (hlo::isComparison(kind))
    return b.fold<arith::CmpIOp>(predicateOf(kind, isUnsigned), x, y);
  switch (type.isInteger(1) ? logicalKind(kind) : kind) {
  case Kind::Abs:
    return b.fold<math::AbsIOp>(x);
  case Kind::CountLeadingZeros:
    return b.fold<math::CountLeadingZerosOp>(x);
  case Kind::Negate:
    return b.subtract(b.zero(type), x);
  case Kind::Not:
    return b.fold<arith::XOrIOp>(x, b.number(type, -1));
  case Kind::Popcnt:
    return b.fold<math::CtPopOp>(x);
  case Kind::Sign:
    return b.minimum(b.maximum(x, b.number(type, -1)), b.number(type, 1));
  case Kind::Add:
    return b.add(x, y);
  case Kind::And:
    return b.both(x, y);
  case Kind::Divide:
    return divide(b, x, y, isUnsigned);
  case Kind::Maximum:
    return isUnsigned ? b.fold<arith::MaxUIOp>(x, y) : b.maximum(x, y);
  case Kind::Minimum:
    return isUnsigned ? b.fold<arith::MinUIOp>(x, y) : b.minimum(x, y);
  case Kind::Mulhi:
    return isUnsigned ? b.make<arith::MulUIExtendedOp>(x, y).getHigh()
                      : b.make<arith::MulSIExtendedOp>(x, y).getHigh();
  case Kind::Multiply:
    return b.multiply(x, y);
  case Kind::Or:
    return b.either(x, y);
  case Kind::Power:
    return power(b, x, y, isUnsigned);
  case Kind::Remainder:
    return b.subtract(x, b.multiply(quotient(b, x, y, isUnsigned), y));
  case Kind::ShiftLeft:
    return shiftLogically<arith::ShLIOp>(b, x, y);
  case Kind::ShiftRightArithmetic:
    return b.fold<arith::ShRSIOp>(x, b.fold<arith::MinUIOp>(y, b.number(type, widthOf(x) - 1)));
  case Kind::ShiftRightLogical:
    return shiftLogically<arith::ShRUIOp>(b, x, y);
  case Kind::Subtract:
    return b.subtract(x, y);
  case Kind::Xor:
    return b.fold<arith::XOrIOp>(x, y);
  default:
    llvm_unreachable("the verifier allows no other kind on integers");
  }
}

} // namespace spcc::import
