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

// The numerators and denominators that Stephen Moshier fitted for Cephes: of
// erf(x) / x in x^2 below 1, and of erfc(x) exp(x^2) in x below 8 and above.
constexpr std::array kErfOver{9.604973739870516, 90.02601972038427, 2232.005345946843,
                              7003.325141128051, 55592.30130103949};
constexpr std::array kErfUnder{1.0,
                               33.56171416475031,
                               521.3579497801527,
                               4594.323829709801,
                               22629.000061389095,
                               49267.39426086359};
// NOLINTBEGIN(modernize-use-std-numbers): fitted, and only near 1 / sqrt(pi)
constexpr std::array kNearErfcOver{2.461969814735305e-10, 0.5641895648310689, 7.463210564422699,
                                   48.63719709856814,     196.5208329560771,  526.4451949954773,
                                   934.5285271719576,     1027.5518868951572, 557.5353353693994};
constexpr std::array kNearErfcUnder{1.0,
                                    13.228195115474499,
                                    86.70721408859897,
                                    354.9377788878199,
                                    975.7085017432055,
                                    1823.9091668790973,
                                    2246.3376081871097,
                                    1656.6630919416134,
                                    557.5353408177277};
constexpr std::array kFarErfcOver{0.5641895835477551, 1.275366707599781,  5.019050422511805,
                                  6.160210979930536,  7.4097426995044895, 2.9788666537210022};
// NOLINTEND(modernize-use-std-numbers)
constexpr std::array kFarErfcUnder{1.0,
                                   2.2605286322011726,
                                   9.396035249380015,
                                   12.048953980809666,
                                   17.08144507475659,
                                   9.608968090632859,
                                   3.369076451000815};

// Mike Giles's fits of erf_inv(x) / x ("Approximating the erfinv function"), for
// three ranges of -log(1 - x^2).
constexpr std::array kCentralErfInv{
    -3.64441206401782e-21,  -1.6850591381820166e-19, 1.28584807152564e-18,
    1.1157877678025181e-17, -1.333171662854621e-16,  2.0972767875968562e-17,
    6.637638134358324e-15,  -4.054566272975207e-14,  -8.151934197605472e-14,
    2.6335093153082323e-12, -1.2975133253453532e-11, -5.415412054294628e-11,
    1.0512122733215323e-09, -4.112633980346984e-09,  -2.9070369957882005e-08,
    4.2347877827932404e-07, -1.3654692000834679e-06, -1.3882523362786469e-05,
    0.00018673420803405714, -0.000740702534166267,   -0.006033670871430149,
    0.24015818242558962,    1.6536545626831027};
constexpr std::array kOuterErfInv{
    2.2137376921775787e-09, 9.075656193888539e-08,  -2.7517406297064545e-07,
    1.8239629214389228e-08, 1.5027403968909828e-06, -4.013867526981546e-06,
    2.9234449089955446e-06, 1.2475304481671779e-05, -4.7318229009055734e-05,
    6.828485145957318e-05,  2.4031110387097894e-05, -0.0003550375203628475,
    0.0009532893797373805,  -0.0016882755560235047, 0.002491442096107851,
    -0.003751208507569241,  0.005370914553590064,   1.0052589676941592,
    3.0838856104922208};
constexpr std::array kTailErfInv{
    -2.7109920616438573e-11, -2.555641816996525e-10,  1.5076572693500548e-09,
    -3.789465440126737e-09,  7.61570120807834e-09,    -1.496002662714924e-08,
    2.914795345090108e-08,   -6.771199775845234e-08,  2.2900482228026655e-07,
    -9.9298272942317e-07,    4.526062597223154e-06,   -1.968177810553167e-05,
    7.599527703001776e-05,   -0.00021503011930044477, -0.00013871931833623122,
    1.0103004648645344,      4.849906401408584};

double polynomial(std::span<const double> coefficients, double x) {
  double sum = coefficients.front();
  for (double coefficient : coefficients.subspan(1))
    sum = (sum * x) + coefficient;
  return sum;
}

} // namespace

double spcc_rt_erfc(double x) {
  double size = std::abs(x);
  if (size < 1)
    return 1 - (x * polynomial(kErfOver, x * x) / polynomial(kErfUnder, x * x));
  double decay = std::exp(-x * x);
  double tail = 0;
  if (size < 8)
    tail = decay * polynomial(kNearErfcOver, size) / polynomial(kNearErfcUnder, size);
  else if (decay != 0)
    tail = decay * polynomial(kFarErfcOver, size) / polynomial(kFarErfcUnder, size);
  return x < 0 ? 2 - tail : tail;
}

double spcc_rt_erf_inv(double x) {
  double w = -std::log1p(-x * x);
  if (std::isinf(w))
    return x * w;
  if (w < 6.25)
    return x * polynomial(kCentralErfInv, w - 3.125);
  return x * (w < 16 ? polynomial(kOuterErfInv, std::sqrt(w) - 3.25)
                     : polynomial(kTailErfInv, std::sqrt(w) - 5));
}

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
