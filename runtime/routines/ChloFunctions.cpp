// CHLO defines these functions by a formula, so each step here rounds as that step does in XLA.
// The build keeps the compiler from fusing them.
#include "runtime/routines/Functions.h"

#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <span>

namespace spcc::rt {
namespace {

/// With these, Lanczos's approximation for g = 7 is exact at 0!, 1!, ..., 8!.
constexpr std::array kLanczos{0.9999999999998099,   676.5203681218851,     -1259.1392167224028,
                              771.3234287776531,    -176.6150291621406,    12.507343278686905,
                              -0.13857109526572012, 9.984369578019572e-06, 1.5056327351493116e-07};

/// A function of doubles, rounded once.
template <class T> T rounded(double (*function)(double), T x) {
  return static_cast<T>(function(x));
}

/// gamma(z + 1) = sqrt(2 pi) t^(z + 1/2) exp(-t) sum. Below 1/2, that is gamma(1 - x).
template <class T> struct Lanczos {
  static constexpr T kG = 7;
  static constexpr T kHalf = 0.5;

  explicit Lanczos(T x)
      : isReflected(x < kHalf), z(isReflected ? -x : x - 1), t(kG + kHalf + z),
        logOfT(rounded(std::log, kG + kHalf) + rounded(std::log1p, z / (kG + kHalf))) {
    for (size_t k = 1; k < kLanczos.size(); ++k) {
      T pole = z + static_cast<T>(k);
      sum += static_cast<T>(kLanczos[k]) / pole;
      slope -= static_cast<T>(kLanczos[k]) / (pole * pole);
    }
  }

  bool isReflected;
  T z;
  T t;
  T logOfT;
  T sum = static_cast<T>(kLanczos[0]);
  /// The derivative of `sum`.
  T slope = 0;
};

template <class T> T logGamma(T x) {
  using Series = Lanczos<T>;
  using std::numbers::pi;
  if (std::isinf(x))
    return std::abs(x);
  Series s(x);
  T power = (s.z + Series::kHalf - (s.t / s.logOfT)) * s.logOfT;
  T result =
      static_cast<T>((std::numbers::ln2 + std::log(pi)) / 2) + power + rounded(std::log, s.sum);
  if (!s.isReflected)
    return result;
  T offset = std::abs(x - std::round(x));
  T logOfSine = rounded(std::log, rounded(std::sin, static_cast<T>(pi) * offset));
  return std::isfinite(logOfSine) ? static_cast<T>(std::log(pi)) - logOfSine - result : -logOfSine;
}

template <class T> T digamma(T x) {
  using Series = Lanczos<T>;
  constexpr T kPi = std::numbers::pi_v<T>;
  if (x <= 0 && x == std::floor(x))
    return std::numeric_limits<T>::quiet_NaN();
  Series s(x);
  T result = s.logOfT + (s.slope / s.sum) - (Series::kG / s.t);
  if (!s.isReflected)
    return result;
  T angle = kPi * (x - std::floor(x + Series::kHalf));
  return result - (kPi * rounded(std::cos, angle) / rounded(std::sin, angle));
}

// The Chebyshev series, highest degree first, of i1e(x) / x for x up to 8, and
// from there on of i1e(x) sqrt(x) as a function of 1 / x.
constexpr std::array kNearBessel{
    2.7779141127610464e-18,  -2.111421214358166e-17,  1.5536319577362005e-16,
    -1.1055969477353862e-15, 7.600684294735408e-15,   -5.042185504727912e-14,
    3.223793365945575e-13,   -1.9839743977649436e-12, 1.1736186298890901e-11,
    -6.663489723502027e-11,  3.625590281552117e-10,   -1.8872497517228294e-09,
    9.381537386495773e-09,   -4.445059128796328e-08,  2.0032947535521353e-07,
    -8.568720264695455e-07,  3.4702513081376785e-06,  -1.3273163656039436e-05,
    4.781565107550054e-05,   -0.00016176081582589674, 0.0005122859561685758,
    -0.0015135724506312532,  0.004156422944312888,    -0.010564084894626197,
    0.024726449030626516,    -0.05294598120809499,    0.1026436586898471,
    -0.17641651835783406,    0.25258718644363365};
constexpr std::array kFarBessel{
    7.517296310842105e-18,   4.414348323071708e-18,   -4.6503053684893586e-17,
    -3.209525921993424e-17,  2.96262899764595e-16,    3.3082023109209285e-16,
    -1.8803547755107825e-15, -3.8144030724370075e-15, 1.0420276984128802e-14,
    4.272440016711951e-14,   -2.1015418427726643e-14, -4.0835511110921974e-13,
    -7.198551776245908e-13,  2.0356285441470896e-12,  1.4125807436613782e-11,
    3.2526035830154884e-11,  -1.8974958123505413e-11, -5.589743462196584e-10,
    -3.835380385964237e-09,  -2.6314688468895196e-08, -2.512236237870209e-07,
    -3.882564808877691e-06,  -0.00011058893876262371, -0.009761097491361469,
    0.7785762350182801};

/// The sum of a series at y / 2, by Clenshaw's recurrence.
double chebyshev(std::span<const double> coefficients, double y) {
  std::array<double, 3> last{};
  for (double coefficient : coefficients)
    last = {(y * last[0]) - last[1] + coefficient, last[0], last[1]};
  return (last[0] - last[2]) / 2;
}

} // namespace

double spcc_rt_bessel_i1e(double x) {
  double size = std::abs(x);
  return std::copysign(size <= 8 ? size * chebyshev(kNearBessel, (size / 2) - 2)
                                 : chebyshev(kFarBessel, (32 / size) - 2) / std::sqrt(size),
                       x);
}

double spcc_rt_digamma(double x) { return digamma(x); }
float spcc_rt_digammaf(float x) { return digamma(x); }
double spcc_rt_lgamma(double x) { return logGamma(x); }
float spcc_rt_lgammaf(float x) { return logGamma(x); }

} // namespace spcc::rt
