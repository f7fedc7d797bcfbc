// A length that is a power of two is transformed by radix-2 butterflies. Any
// other becomes a convolution of such a length, by Bluestein's algorithm.
#include "runtime/routines/Batches.h"
#include "runtime/routines/Numerics.h"
#include "runtime/support/Memory.h"

#include <bit>
#include <numbers>

namespace spcc::rt {
namespace {

using Number = std::complex<double>;

/// Without the recovery of infinities that makes `operator*` a call.
Number times(Number x, Number y) {
  return {(x.real() * y.real()) - (x.imag() * y.imag()),
          (x.real() * y.imag()) + (x.imag() * y.real())};
}

/// exp(-2 pi i k / n), exact at each quarter of a turn.
Number root(int64_t k, int64_t n) {
  int64_t quarters = ((8 * k) + n) / (2 * n);
  double rest = static_cast<double>((4 * k) - (quarters * n)) / static_cast<double>(n);
  Number result = std::polar(1.0, -std::numbers::pi / 2 * rest);
  for (; quarters > 0; --quarters)
    result = {result.imag(), -result.real()};
  return result;
}

class Transform {
public:
  explicit Transform(int64_t length)
      : length(length), padded(std::has_single_bit<uint64_t>(length)
                                   ? length
                                   : static_cast<int64_t>(std::bit_ceil<uint64_t>(2 * length))) {}

  /// The numbers of workspace that one line takes.
  int64_t workspace() const { return padded; }

  bool prepare() {
    tables = Array::of<Number>(padded == length ? padded : (2 * padded) + length);
    if (!tables)
      return false;
    for (int64_t k = 0; k < padded / 2; ++k)
      twiddles()[(padded / 2) + k] = root(k, padded);
    for (int64_t k = (padded / 2) - 1; k > 0; --k)
      twiddles()[k] = twiddles()[2 * k];
    if (padded != length)
      prepareChirp();
    return true;
  }

  /// Transforms the first `length` numbers of a workspace.
  void forward(Number *line) const {
    if (padded == length) {
      butterflies(line);
      return;
    }
    std::transform(line, line + length, chirp(), line, times);
    std::fill(line + length, line + padded, Number());
    butterflies(line);
    // Conjugating before and after makes the second transform an inverse one.
    for (int64_t k = 0; k < padded; ++k)
      line[k] = std::conj(times(line[k], filter()[k]));
    butterflies(line);
    for (int64_t k = 0; k < length; ++k)
      line[k] = times(std::conj(line[k]), chirp()[k]);
  }

private:
  /// Those of the butterflies that span `half` start at index `half`.
  Number *twiddles() const { return tables.data<Number>(); }
  Number *filter() const { return twiddles() + padded; }
  Number *chirp() const { return filter() + padded; }

  void prepareChirp() const {
    std::fill_n(filter(), padded, Number());
    for (int64_t k = 0, square = 0; k < length; ++k) {
      chirp()[k] = root(square, 2 * length);
      filter()[k] = filter()[(padded - k) % padded] =
          std::conj(chirp()[k]) / static_cast<double>(padded);
      square = (square + (2 * k) + 1) % (2 * length);
    }
    butterflies(filter());
  }

  void butterflies(Number *line) const {
    for (int64_t k = 1, reversed = 0; k < padded; ++k) {
      reversed ^= padded - (padded >> (std::countr_zero<uint64_t>(k) + 1));
      if (k < reversed)
        std::swap(line[k], line[reversed]);
    }
    for (int64_t half = 1; half < padded; half *= 2)
      for (Number *low = line; low < line + padded; low += 2 * half)
        for (int64_t k = 0; k < half; ++k) {
          Number turned = times(low[half + k], twiddles()[half + k]);
          low[half + k] = low[k] - turned;
          low[k] += turned;
        }
  }

  int64_t length;
  int64_t padded;
  Array tables;
};

} // namespace

bool spcc_rt_fft(Context *, const Number *input, int64_t outer, int64_t length, int64_t inner,
                 bool isInverse, Number *output) {
  int64_t lines = outer * inner;
  if (lines == 0 || length == 0)
    return true;
  Transform transform(length);
  int64_t chunks = chunksForBatch(lines, 32 * static_cast<double>(length));
  Array workspaces = Array::of<Number>(chunks * transform.workspace());
  if (!workspaces || !transform.prepare())
    return false;
  forEachItem(lines, chunks, [&](int64_t chunk, int64_t index) {
    Number *line = workspaces.data<Number>() + (chunk * transform.workspace());
    int64_t start = (index / inner * length * inner) + (index % inner);
    for (int64_t k = 0; k < length; ++k)
      line[k] = input[start + (k * inner)];
    transform.forward(line);
    for (int64_t k = 0; k < length; ++k)
      output[start + (k * inner)] =
          isInverse ? line[k == 0 ? 0 : length - k] / static_cast<double>(length) : line[k];
  });
  return true;
}

} // namespace spcc::rt
