#include "runtime/program/Report.h"

#include "runtime/files/Number.h"
#include "runtime/tensor/Cursor.h"

#include <algorithm>
#include <cinttypes>
#include <cmath>
#include <cstdio>
#include <unistd.h>

namespace spcc::rt {
namespace {

using namespace std::chrono_literals;

constexpr int64_t kShownEntries = 8;

/// Rounded to what the element type can tell apart, but for f64's last digits.
void printValue(const Number &value, spcc_element element) {
  int digits = element == SPCC_F64 || element == SPCC_C64 ? 15 : 7;
  if (value.isInteger)
    std::fputs(value.describe().data(), stdout);
  else if (isComplex(element))
    std::printf("%.*g%+.*gi", digits, value.real, digits, value.imaginary);
  else
    std::printf("%.*g", digits, value.real);
}

bool isLess(const Number &a, const Number &b) {
  return a.isInteger ? a.integer < b.integer : a.real < b.real;
}

void printStatistics(const Tensor &tensor) {
  spcc_element element = tensor.type.element;
  int64_t count = 0, nonzeros = 0;
  Number sum, least, greatest;
  for (Cursor cursor(tensor); cursor.next(); ++count) {
    Number value = Number::load(element, cursor.value());
    nonzeros += !isZero(element, cursor.value());
    sum = {sum.real + value.real, sum.imaginary + value.imaginary};
    if (count == 0 || isLess(value, least) || std::isnan(value.real))
      least = value;
    if (count == 0 || isLess(greatest, value) || std::isnan(value.real))
      greatest = value;
  }
  std::printf(", %" PRId64 " nonzero, sum ", nonzeros);
  printValue(sum, isFloating(element) ? element : SPCC_F64);
  if (count != 0 && !isComplex(element)) {
    std::printf(", %s from ", isSparse(tensor.type) ? "stored values" : "values");
    printValue(least, element);
    std::printf(" to ");
    printValue(greatest, element);
  }
}

void printFirstEntries(const Tensor &tensor) {
  Cursor cursor(tensor);
  for (int64_t shown = 0; shown < kShownEntries && cursor.next(); ++shown) {
    for (int d = 0; d < tensor.type.rank; ++d)
      std::printf("%s%" PRIu64, d == 0 ? "  [" : ", ", cursor.coordinates()[d]);
    std::printf("] = ");
    printValue(Number::load(tensor.type.element, cursor.value()), tensor.type.element);
    std::printf("\n");
    if (shown + 1 == kShownEntries && cursor.next())
      std::printf("  ...\n");
  }
}

double milliseconds(Clock::duration time) { return time / 1.0ms; }

} // namespace

ProgressLine::ProgressLine(const char *name)
    : name(name), due(isatty(STDERR_FILENO) ? Clock::now() + 200ms : Clock::time_point::max()) {}

ProgressLine::~ProgressLine() {
  if (isShown)
    std::fputs("\r\033[K", stderr);
}

void ProgressLine::report(int64_t bytes, int64_t total) {
  if (Clock::now() < due)
    return;
  due = Clock::now() + 100ms;
  isShown = true;
  constexpr int64_t kMegabyte = 1'000'000;
  std::fprintf(stderr, "\r\033[Kreading %s: %" PRId64, name, bytes / kMegabyte);
  if (total != 0)
    std::fprintf(stderr, " of %" PRId64, total / kMegabyte);
  std::fputs(" MB", stderr);
}

void printSummary(int index, const Tensor &result) {
  std::printf("result %d: %s", index, describe(result.type).data());
  if (result.type.rank == 0) {
    std::printf(" = ");
    printValue(Number::load(result.type.element, result.value(0)), result.type.element);
    std::printf("\n");
    return;
  }
  if (isSparse(result.type))
    std::printf(", sparse, %" PRId64 " stored", result.spec.valueCount);
  printStatistics(result);
  std::printf("\n");
  printFirstEntries(result);
}

void printTimes(Clock::duration first, std::vector<Clock::duration> later) {
  std::ranges::sort(later);
  std::printf("first call %.4g ms; %zu more: median %.4g ms, fastest %.4g ms, slowest %.4g ms\n",
              milliseconds(first), later.size(), milliseconds(later[later.size() / 2]),
              milliseconds(later.front()), milliseconds(later.back()));
}

} // namespace spcc::rt
