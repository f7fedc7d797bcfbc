#include "runtime/routines/Functions.h"

#include <array>
#include <cmath>
#include <limits>

namespace spcc::rt {
namespace {

constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();
constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kEpsilon = std::numeric_limits<double>::epsilon() / 4;

/// The Bernoulli numbers B2, B4, ..., of the asymptotic series below.
constexpr std::array kBernoulli{1.0 / 6,       -1.0 / 30,      1.0 / 42, -1.0 / 30,
                                5.0 / 66,      -691.0 / 2730,  7.0 / 6,  -3617.0 / 510,
                                43867.0 / 798, -174611.0 / 330};
/// From here up, that series reaches full precision.
constexpr double kLarge = 12;

bool isWhole(double x) { return x == std::floor(x); }

/// For s > 1 and q > 0: a few terms, then the Euler-Maclaurin formula for the rest.
double positiveZeta(double s, double q) {
  double sum = 0;
  while (q < kLarge + s) {
    double term = std::pow(q++, -s);
    sum += term;
    if (term <= kEpsilon * sum)
      return sum;
  }
  double tail = (q / (s - 1)) + 0.5;
  double factor = s / (2 * q);
  double n = 2;
  for (double bernoulli : kBernoulli) {
    tail += bernoulli * factor;
    factor *= (s + n - 1) / q * (s + n) / q / ((n + 1) * (n + 2));
    n += 2;
  }
  return sum + (tail * std::pow(q, -s));
}

} // namespace

double spcc_rt_polygamma(double order, double x) {
  if (order == 0)
    return spcc_rt_digamma(x);
  if (order < 0 || !isWhole(order))
    return kNaN;
  double sign = isWhole(order / 2) ? -1 : 1;
  return sign * std::tgamma(order + 1) * spcc_rt_zeta(order + 1, x);
}

double spcc_rt_zeta(double s, double q) {
  if (!(s > 1) || std::isnan(q))
    return s == 1 ? kInfinity : kNaN;
  if (std::isinf(s))
    return q > 0 ? std::pow(q, -s) : kNaN;
  if (q > 0)
    return std::isinf(q) ? 0 : positiveZeta(s, q);
  bool isEven = isWhole(s / 2);
  if (!isWhole(s) || (isWhole(q) && !isEven))
    return kNaN;
  if (isWhole(q))
    return kInfinity;
  // The terms with a negative base are a difference of two more such sums.
  double fraction = q - std::floor(q);
  double negatives = positiveZeta(s, std::ceil(q) - q) - positiveZeta(s, 1 - q);
  return positiveZeta(s, fraction) + (isEven ? negatives : -negatives);
}

} // namespace spcc::rt
