// The functions of numbers that `kernel.function` calls and libm does not have.
#pragma once

namespace spcc::rt {

/// Passed and returned as C's `double complex` is, on both targets.
struct Complex {
  double real;
  double imaginary;
};

extern "C" {

/// exp(-|x|) times the modified Bessel function I1.
double spcc_rt_bessel_i1e(double x);
double spcc_rt_digamma(double x);
float spcc_rt_digammaf(float x);
double spcc_rt_erfc(double x);
double spcc_rt_erf_inv(double x);
double spcc_rt_lgamma(double x);
float spcc_rt_lgammaf(float x);
/// The derivative of `digamma` of this order, which must be a whole number.
double spcc_rt_polygamma(double order, double x);
/// Hurwitz's: the sum of (q + k)^-s over all whole k.
double spcc_rt_zeta(double s, double q);

Complex spcc_rt_catan2(Complex y, Complex x);
Complex spcc_rt_ccbrt(Complex z);
Complex spcc_rt_cexpm1(Complex z);
Complex spcc_rt_clog1p(Complex z);
Complex spcc_rt_clogistic(Complex z);
Complex spcc_rt_cpow(Complex base, Complex exponent);
/// x - d * y, where both parts of d are those of x / y, rounded toward zero.
Complex spcc_rt_cremainder(Complex x, Complex y);
Complex spcc_rt_crsqrt(Complex z);
Complex spcc_rt_csign(Complex z);

} // extern "C"
} // namespace spcc::rt
