#include "passes/sparsify/import/scalar/Real.h"
#include "passes/sparsify/import/scalar/Scalar.h"

using namespace mlir;

namespace spcc::import {
namespace {

using hlo::Kind;
using kernel::Builder;
using Predicate = arith::CmpFPredicate;

/// A function in at least f32, the narrowest type in which MLIR folds them.
template <class Op> Value inSingle(Builder &b, ValueRange operands) {
  Type type = operands.front().getType();
  auto wide = llvm::map_to_vector(
      operands, [&](Value operand) { return castFloat(b, operand, accumulatorOf(type)); });
  return castFloat(b, b.fold<Op>(accumulatorOf(type), ValueRange(wide)), type);
}

/// Calls a C function in at least f32, for which its name has C's suffix.
Value callInSingle(Builder &b, StringRef function, Value x) {
  Type wide = accumulatorOf(x.getType());
  std::string name = function.str() + (wide.isF32() ? "f" : "");
  return castFloat(b, b.make<kernel::FunctionOp>(wide, name, castFloat(b, x, wide)), x.getType());
}

/// The exponent is never positive, so that the tiny results do not become 0.
Value logistic(Real x) {
  Builder &b = x.getBuilder();
  Real wide(b, castFloat(b, x, accumulatorOf(x.getType())));
  Real small = (-wide.abs()).apply<math::ExpOp>();
  return castFloat(b, small.unless(wide.above(0), 1) / (small + 1), x.getType());
}

Value sign(Real x) { return x.unless(x.above(0), 1).unless(x.below(0), -1); }

Value nextAfter(Real from, Real toward) {
  Builder &b = from.getBuilder();
  Value bits = from.bits();
  Value one = b.number(bits.getType(), 1);
  Value grows = b.equal(from.below(toward), from.above(0));
  return from.withBits(b.select(grows, b.add(bits, one), b.subtract(bits, one)))
      .unless(from.equals(0), from.withBits(one).apply<math::CopySignOp>(toward))
      .unless(from.equals(toward), toward)
      .unless(b.either(from.isNaN(), toward.isNaN()), from + toward);
}

Predicate predicateOf(Kind kind) {
  switch (kind) {
  case Kind::Eq:
    return Predicate::OEQ;
  case Kind::Ne:
    return Predicate::UNE;
  case Kind::Lt:
    return Predicate::OLT;
  case Kind::Le:
    return Predicate::OLE;
  case Kind::Gt:
    return Predicate::OGT;
  default:
    return Predicate::OGE;
  }
}

} // namespace

Value computeFloat(Builder &b, Kind kind, ValueRange operands) {
  Real x(b, operands.front());
  Real y(b, operands.back());
  if (hlo::isComparison(kind))
    return b.fold<arith::CmpFOp>(predicateOf(kind), x, y);
  switch (kind) {
  case Kind::Abs:
    return x.abs();
  case Kind::Add:
    return x + y;
  case Kind::Complex:
    return makeComplex(b, x, y);
  case Kind::Divide:
    return x / y;
  case Kind::Imag:
    return x.constant(0);
  case Kind::IsFinite:
    return x.isFinite();
  case Kind::Logistic:
    return logistic(x);
  case Kind::Maximum:
    return x.apply<arith::MaximumFOp>(y);
  case Kind::Minimum:
    return x.apply<arith::MinimumFOp>(y);
  case Kind::Multiply:
    return x * y;
  case Kind::Negate:
    return -x;
  case Kind::NextAfter:
    return nextAfter(x, y);
  case Kind::Real:
    return x;
  case Kind::Remainder:
    return x.apply<arith::RemFOp>(y);
  case Kind::Sign:
    return sign(x);
  case Kind::Subtract:
    return x - y;

  case Kind::Acos:
    return inSingle<math::AcosOp>(b, operands);
  case Kind::Acosh:
    return inSingle<math::AcoshOp>(b, operands);
  case Kind::Asin:
    return inSingle<math::AsinOp>(b, operands);
  case Kind::Asinh:
    return inSingle<math::AsinhOp>(b, operands);
  case Kind::Atan:
    return inSingle<math::AtanOp>(b, operands);
  case Kind::Atan2:
    return inSingle<math::Atan2Op>(b, operands);
  case Kind::Atanh:
    return inSingle<math::AtanhOp>(b, operands);
  case Kind::Cbrt:
    return inSingle<math::CbrtOp>(b, operands);
  case Kind::Ceil:
    return inSingle<math::CeilOp>(b, operands);
  case Kind::Cosh:
    return inSingle<math::CoshOp>(b, operands);
  case Kind::Cosine:
    return inSingle<math::CosOp>(b, operands);
  case Kind::Erf:
    return inSingle<math::ErfOp>(b, operands);
  case Kind::Erfc:
    return inSingle<math::ErfcOp>(b, operands);
  case Kind::Exponential:
    return inSingle<math::ExpOp>(b, operands);
  case Kind::ExponentialMinusOne:
    return inSingle<math::ExpM1Op>(b, operands);
  case Kind::Floor:
    return inSingle<math::FloorOp>(b, operands);
  case Kind::Log:
    return inSingle<math::LogOp>(b, operands);
  case Kind::LogPlusOne:
    return inSingle<math::Log1pOp>(b, operands);
  case Kind::Power:
    return inSingle<math::PowFOp>(b, operands);
  case Kind::RoundNearestAfz:
    return inSingle<math::RoundOp>(b, operands);
  case Kind::RoundNearestEven:
    return inSingle<math::RoundEvenOp>(b, operands);
  case Kind::Rsqrt:
    return inSingle<math::RsqrtOp>(b, operands);
  case Kind::Sine:
    return inSingle<math::SinOp>(b, operands);
  case Kind::Sinh:
    return inSingle<math::SinhOp>(b, operands);
  case Kind::Sqrt:
    return inSingle<math::SqrtOp>(b, operands);
  case Kind::Tan:
    return inSingle<math::TanOp>(b, operands);
  case Kind::Tanh:
    return inSingle<math::TanhOp>(b, operands);

  case Kind::BesselI1e:
    return callInDouble(b, "spcc_rt_bessel_i1e", operands, /*keepsZero=*/true);
  case Kind::Digamma:
    return callInSingle(b, "spcc_rt_digamma", x);
  case Kind::ErfInv:
    return callInDouble(b, "spcc_rt_erf_inv", operands, /*keepsZero=*/true);
  case Kind::Lgamma:
    return callInSingle(b, "spcc_rt_lgamma", x);
  case Kind::Polygamma:
    return callInDouble(b, "spcc_rt_polygamma", operands);
  case Kind::Zeta:
    return callInDouble(b, "spcc_rt_zeta", operands);
  default:
    llvm_unreachable("the verifier allows no other kind on floats");
  }
}

Value totalOrderKey(Builder &b, Value value) {
  Value bits = Real(b, value).bits();
  Type type = bits.getType();
  Value magnitude = b.number(type, llvm::maxIntN(type.getIntOrFloatBitWidth()));
  return b.select(b.less(bits, b.zero(type)), b.fold<arith::XOrIOp>(bits, magnitude), bits);
}

Value reducePrecision(Builder &b, Value value, int64_t exponentBits, int64_t mantissaBits) {
  auto type = cast<FloatType>(value.getType());
  int64_t ownMantissa = type.getFPMantissaWidth() - 1;
  int64_t ownExponent = type.getWidth() - 1 - ownMantissa;
  Real x(b, value);
  Value bits = x.abs().bits();
  auto number = [&](int64_t n) { return b.number(bits.getType(), n); };
  if (int64_t dropped = ownMantissa - mantissaBits; dropped > 0) {
    int64_t unit = int64_t{1} << dropped;
    Value isOdd = b.both(b.fold<arith::ShRUIOp>(bits, number(dropped)), number(1));
    bits = b.both(b.add(bits, b.add(isOdd, number((unit / 2) - 1))), number(-unit));
  }
  Real magnitude = x.withBits(bits);
  if (exponentBits < ownExponent) {
    int ownBias = static_cast<int>(llvm::maxIntN(ownExponent));
    int bias = static_cast<int>(llvm::maxIntN(exponentBits));
    Value exponent = b.fold<arith::ShRUIOp>(bits, number(ownMantissa));
    magnitude = magnitude.unless(b.less(number(ownBias + bias), exponent), INFINITY)
                    .unless(b.less(exponent, number(ownBias - bias + 1)), 0);
  }
  return magnitude.apply<math::CopySignOp>(x).unless(x.isNaN(), x);
}

} // namespace spcc::import
