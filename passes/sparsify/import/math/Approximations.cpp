// MLIR's own approximations of these functions mistake subnormal numbers, or
// are more than 3 ULP out. The coefficients here are minimax fits.
#include "passes/sparsify/import/math/Approximations.h"

#include <numbers>

using namespace mlir;

namespace spcc::import {
namespace {

constexpr int kMantissaBits = 23;
constexpr int kBias = 127;
/// log(2) in two parts. The first is short, so that its small multiples are exact.
constexpr double kLog2High = 355.0 / 512;
constexpr double kLog2Low = std::numbers::ln2 - kLog2High;

/// x * y + z, fused if the CPU can.
Real mulAdd(Real x, Real y, Real z) { return x.apply<LLVM::FMulAddOp>(y, z); }
Real mulAdd(Real x, double y, Real z) { return mulAdd(x, x.constant(y), z); }

/// Coefficients go from the highest power down.
Real polynomial(Real x, ArrayRef<double> coefficients) {
  Real sum = x.constant(coefficients.front());
  for (double coefficient : coefficients.drop_front())
    sum = mulAdd(sum, x, x.constant(coefficient));
  return sum;
}

/// A NaN stays one.
Real clamp(Real x, double low, double high) {
  return x.unless(x.below(low), low).unless(x.above(high), high);
}

/// exp(x) as 2^exponent * (1 + fraction).
struct Exponential {
  explicit Exponential(Real x) : fraction(x) {
    kernel::Builder &b = x.getBuilder();
    // Adding this rounds to an integer, and leaves it in the low bits.
    Real shifter = x.constant(0x1.8p23);
    Real shifted = mulAdd(x, std::numbers::log2e, shifter);
    Real n = shifted - shifter;
    Real r = mulAdd(n, -kLog2Low, mulAdd(n, -kLog2High, x));
    Real tail =
        polynomial(r, {1.976336e-4, 1.3932334e-3, 8.333544e-3, 4.1666493e-2, 0.16666666, 0.5});
    fraction = mulAdd(r * r, tail, r);
    exponent = b.subtract(shifted.bits(), shifter.bits());
  }

  Value integer(int64_t number) const {
    return fraction.getBuilder().number(exponent.getType(), number);
  }

  /// For a power that is a normal number.
  Real twoToThe(Value power) const {
    kernel::Builder &b = fraction.getBuilder();
    return fraction.withBits(
        b.fold<arith::ShLIOp>(b.add(power, integer(kBias)), integer(kMantissaBits)));
  }

  /// exp(x) + addend, for an exponent of a normal number.
  Real plus(double addend) const {
    Real scale = twoToThe(exponent);
    return mulAdd(scale, fraction, scale + addend);
  }

  Real fraction;
  Value exponent;
};

/// log(x) + small, where `small` is far below 1.
Real logPlus(Real x, Real small) {
  kernel::Builder &b = x.getBuilder();
  Value isSubnormal = x.below(0x1p-126);
  Value bits = (x * x.constant(1).unless(isSubnormal, 0x1p23)).bits();
  auto integer = [&](int64_t number) { return b.number(bits.getType(), number); };
  // x = 2^exponent * (1 + f), with 1 + f between sqrt(1/2) and sqrt(2).
  Value lowest = x.constant(std::numbers::sqrt2 / 2).bits();
  Value exponent = b.fold<arith::ShRSIOp>(b.subtract(bits, lowest), integer(kMantissaBits));
  Real f =
      x.withBits(b.subtract(bits, b.fold<arith::ShLIOp>(exponent, integer(kMantissaBits)))) - 1;
  Real n = Real(b, b.fold<arith::SIToFPOp>(x.getType(), exponent)) -
           x.constant(0).unless(isSubnormal, kMantissaBits);
  Real tail = polynomial(f, {-7.636439e-2, 0.12762217, -0.1315961, 0.1420158, -0.16623409,
                             0.20001242, -0.2500082, 0.3333333, -0.5});
  Real result = mulAdd(n, kLog2High, f + mulAdd(f * f, tail, mulAdd(n, kLog2Low, small)));
  return x.unless(x.below(INFINITY), result).unless(x.below(0), NAN).unless(x.equals(0), -INFINITY);
}

/// Below this, exp(x) - 1 and log(1 + x) round to x.
constexpr double kTiny = 0x1p-25;

/// exp(x) / 2, which overflows later than exp(x).
Real halfExp(Real x) { return approximateExp(x - std::numbers::ln2); }

} // namespace

Real approximateCosh(Real x) { return halfExp(x) + halfExp(-x); }

Real approximateErf(Real x) {
  Real size = x.abs();
  Real near = mulAdd(size,
                     polynomial(x * x, {7.806903e-05, -0.0007997853, 0.005187162, -0.026853347,
                                        0.11283579, -0.37612626, 0.12837917}),
                     size);
  Real logOfErfc = polynomial(
      size.unless(size.above(4), 4) - 1,
      {8.992566e-05, -0.001480681, 0.009452441, -0.041262165, -0.8431724, -2.6389627, -1.8496056});
  Real far = x.constant(1) - Exponential(logOfErfc).plus(0);
  return far.unless(size.below(1), near).apply<math::CopySignOp>(x);
}

Real approximateExp(Real x) {
  kernel::Builder &b = x.getBuilder();
  // Masked scores are common, and arithmetic that underflows is slow.
  Value vanishes = x.below(-104);
  Exponential parts(x.unless(vanishes, 0).unless(x.above(89), 89));
  // Two factors reach both the subnormal numbers and infinity.
  Value half = b.fold<arith::ShRSIOp>(parts.exponent, parts.integer(1));
  Real result = (parts.fraction + 1) * parts.twoToThe(half) *
                parts.twoToThe(b.subtract(parts.exponent, half));
  return result.unless(vanishes, 0);
}

Real approximateExpm1(Real x) {
  Exponential parts(clamp(x, -20, 89));
  // Halved, since 2^exponent may overflow where the result does not.
  Real half = parts.twoToThe(x.getBuilder().subtract(parts.exponent, parts.integer(1)));
  return (mulAdd(half, parts.fraction, half - 0.5) * 2).unless(x.abs().below(kTiny), x);
}

Real approximateLog(Real x) { return logPlus(x, x.constant(0)); }

Real approximateLog1p(Real x) {
  Real sum = x + 1;
  Real lost = x - (sum - 1);
  return logPlus(sum, lost / sum).unless(x.abs().below(kTiny), x);
}

Real approximateSinh(Real x) {
  Real excess = approximateExpm1(x);
  Real near = (excess + (excess / (excess + 1))) * 0.5;
  return (halfExp(x) - halfExp(-x)).unless(x.abs().below(1), near);
}

Real approximateTanh(Real x) {
  Real size = x.abs();
  Real square = x * x;
  Real near = mulAdd(
      size * square,
      polynomial(square, {-5.716203e-3, 2.0649709e-2, -5.3743172e-2, 0.13331486, -0.33333284}),
      size);
  Exponential parts(size.unless(size.above(10), 10) * 2);
  Real far = x.constant(1) - (x.constant(2) / parts.plus(1));
  return far.unless(size.below(0.625), near).apply<math::CopySignOp>(x);
}

} // namespace spcc::import
