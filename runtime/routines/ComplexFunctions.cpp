#include "runtime/routines/Functions.h"

#include <cmath>
#include <complex>

namespace spcc::rt {
namespace {

using Number = std::complex<double>;

Number in(Complex z) { return {z.real, z.imaginary}; }
Complex out(Number z) { return {z.real(), z.imag()}; }

} // namespace

Complex spcc_rt_catan2(Complex y, Complex x) {
  if (y.imaginary == 0 && x.imaginary == 0)
    return {std::atan2(y.real, x.real), 0};
  constexpr Number kI(0, 1);
  return out(-kI * std::log((in(x) + kI * in(y)) / std::sqrt(in(x)*in(x) + in(y)*in(y))));
}

Complex spcc_rt_ccbrt(Complex z) {
  double radius = std::cbrt(std::abs(in(z)));
  double angle = std::arg(in(z)) / 3;
  return {radius * std::cos(angle), angle == 0 ? angle : radius * std::sin(angle)};
}

Complex spcc_rt_cexpm1(Complex z) {
  Number power = std::exp(in(z));
  if (!(std::abs(z.real) < 1))
    return out(power - 1.0);
  double halfSine = std::sin(z.imaginary / 2);
  return {(std::expm1(z.real) * std::cos(z.imaginary)) - (2 * halfSine * halfSine), power.imag()};
}

Complex spcc_rt_clog1p(Complex z) {
  Number rounded = std::log(in(z) + 1.0);
  if (!(std::abs(in(z)) < 0.5))
    return out(rounded);
  double excess = std::fma(z.real, z.real, std::fma(z.imaginary, z.imaginary, 2 * z.real));
  return {std::log1p(excess) / 2, rounded.imag()};
}

Complex spcc_rt_clogistic(Complex z) { return out(1.0 / (1.0 + std::exp(-in(z)))); }

Complex spcc_rt_cpow(Complex base, Complex exponent) {
  if (in(exponent) == 0.0 || in(base) == 1.0)
    return {1, 0};
  if (in(base) == 0.0 && exponent.real > 0)
    return {0, 0};
  return out(std::pow(in(base), in(exponent)));
}

Complex spcc_rt_cremainder(Complex x, Complex y) {
  Number quotient = in(x) / in(y);
  return out(in(x)-Number(std::trunc(quotient.real()), std::trunc(quotient.imag())) * in(y));
}

Complex spcc_rt_crsqrt(Complex z) { return out(1.0 / std::sqrt(in(z))); }

Complex spcc_rt_csign(Complex z) {
  double size = std::abs(in(z));
  return size == 0 ? z : out(in(z) / size);
}

} // namespace spcc::rt
