#include "runtime/files/Number.h"

#include "runtime/support/Error.h"
#include "runtime/support/Half.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <limits>

namespace spcc::rt {
namespace {

template <typename T> T read(const void *address, int index = 0) {
  T value;
  std::memcpy(&value, advance(address, index * sizeof(T)), sizeof value);
  return value;
}

template <typename T> bool write(void *address, T value) {
  std::memcpy(address, &value, sizeof value);
  return true;
}

bool refuse(const Number &number, spcc_element element, const char *reason) {
  return fail(SPCC_OUT_OF_RANGE, "%s cannot hold the value %s, which is %s", info(element).name,
              number.describe().data(), reason);
}

template <typename T> bool storeInteger(const Number &number, spcc_element element, void *address) {
  __int128 value = number.integer;
  if (!number.isInteger) {
    if (std::trunc(number.real) != number.real)
      return refuse(number, element, "not a whole number");
    value = static_cast<__int128>(std::clamp(number.real, -0x1p100, 0x1p100));
  }
  if (value < std::numeric_limits<T>::min() || value > std::numeric_limits<T>::max())
    return refuse(number, element, "out of range");
  return write(address, static_cast<T>(value));
}

bool overflows(double exact, float rounded) { return std::isinf(rounded) && !std::isinf(exact); }

char *printReal(char *text, double value) {
  return std::to_chars(text, text + Number::kTextBytes / 2 - 2, std::isnan(value) ? NAN : value)
      .ptr;
}

bool isDigit(char character) { return character >= '0' && character <= '9'; }

std::string_view withoutPlus(std::string_view field) {
  return field.size() > 1 && field[0] == '+' && field[1] != '-' ? field.substr(1) : field;
}

bool parseAsC(std::string_view field, double &value) {
  auto [end, error] = fast_float::from_chars(field.begin(), field.end(), value);
  return error != std::errc::invalid_argument && end == field.end();
}

/// Fortran marks an exponent with D, or by its sign alone if it has three digits.
bool parseAsFortran(std::string_view field, double &value) {
  size_t mark = field.find_first_of("dD"), exponent = mark + 1;
  if (mark == std::string_view::npos) {
    mark = exponent = field.find_last_of("+-");
    if (mark == std::string_view::npos || mark + 4 != field.size() || field.find('.') > mark)
      return false;
  }
  std::array<char, 128> text;
  if (field.size() >= text.size())
    return false;
  char *end = std::copy_n(field.begin(), mark, text.begin());
  *end++ = 'e';
  end = std::copy(field.begin() + exponent, field.end(), end);
  return parseAsC({text.data(), end}, value);
}

bool refuseField(std::string_view field, const char *reason) {
  return fail(SPCC_FILE_ERROR, "'%s' %s", quote(field).data(), reason);
}

} // namespace

Number Number::load(spcc_element element, const void *address) {
  switch (element) {
  case SPCC_BOOL:
    return ofInteger(read<uint8_t>(address) != 0);
  case SPCC_I8:
    return ofInteger(read<int8_t>(address));
  case SPCC_I16:
    return ofInteger(read<int16_t>(address));
  case SPCC_I32:
    return ofInteger(read<int32_t>(address));
  case SPCC_I64:
    return ofInteger(read<int64_t>(address));
  case SPCC_U8:
    return ofInteger(read<uint8_t>(address));
  case SPCC_U16:
    return ofInteger(read<uint16_t>(address));
  case SPCC_U32:
    return ofInteger(read<uint32_t>(address));
  case SPCC_U64:
    return ofInteger(read<uint64_t>(address));
  case SPCC_F16:
    return {fromF16(read<uint16_t>(address))};
  case SPCC_BF16:
    return {fromBF16(read<uint16_t>(address))};
  case SPCC_F32:
    return {read<float>(address)};
  case SPCC_F64:
    return {read<double>(address)};
  case SPCC_C32:
    return {read<float>(address), read<float>(address, 1)};
  case SPCC_C64:
    return {read<double>(address), read<double>(address, 1)};
  }
  __builtin_unreachable();
}

bool Number::store(spcc_element element, void *address) const {
  if (imaginary != 0 && !isComplex(element))
    return refuse(*this, element, "complex");
  auto storeNarrowed = [&](auto stored, float realPart, float imaginaryPart = 0) {
    if (overflows(real, realPart) || overflows(imaginary, imaginaryPart))
      return refuse(*this, element, "too large");
    return write(address, stored);
  };
  auto single = static_cast<float>(real), singleImaginary = static_cast<float>(imaginary);
  switch (element) {
  case SPCC_BOOL:
    return storeInteger<bool>(*this, element, address);
  case SPCC_I8:
    return storeInteger<int8_t>(*this, element, address);
  case SPCC_I16:
    return storeInteger<int16_t>(*this, element, address);
  case SPCC_I32:
    return storeInteger<int32_t>(*this, element, address);
  case SPCC_I64:
    return storeInteger<int64_t>(*this, element, address);
  case SPCC_U8:
    return storeInteger<uint8_t>(*this, element, address);
  case SPCC_U16:
    return storeInteger<uint16_t>(*this, element, address);
  case SPCC_U32:
    return storeInteger<uint32_t>(*this, element, address);
  case SPCC_U64:
    return storeInteger<uint64_t>(*this, element, address);
  case SPCC_F16:
    return storeNarrowed(toF16(real), fromF16(toF16(real)));
  case SPCC_BF16:
    return storeNarrowed(toBF16(real), fromBF16(toBF16(real)));
  case SPCC_F32:
    return storeNarrowed(single, single);
  case SPCC_F64:
    return write(address, real);
  case SPCC_C32:
    return storeNarrowed(std::array{single, singleImaginary}, single, singleImaginary);
  case SPCC_C64:
    return write(address, std::array{real, imaginary});
  }
  __builtin_unreachable();
}

char *Number::print(char *text, bool withImaginary) const {
  if (isInteger) {
    if (integer < 0)
      *text++ = '-';
    auto magnitude = static_cast<uint64_t>(integer < 0 ? -integer : integer);
    return std::to_chars(text, text + kTextBytes / 2, magnitude).ptr;
  }
  text = printReal(text, real);
  if (!withImaginary)
    return text;
  *text++ = ' ';
  return printReal(text, imaginary);
}

std::array<char, Number::kTextBytes> Number::describe() const {
  std::array<char, kTextBytes> text{};
  char *end = print(text.data(), false);
  if (imaginary != 0) {
    *end++ = imaginary < 0 ? '-' : '+';
    *printReal(end, std::abs(imaginary)) = 'i';
  }
  return text;
}

bool parseReal(std::string_view field, double &value) {
  std::string_view bare = withoutPlus(field);
  if (!parseAsC(bare, value) && !parseAsFortran(bare, value))
    return refuseField(field, field.find(',') == std::string_view::npos
                                  ? "is not a number"
                                  : "has a comma; write numbers with a decimal point and no "
                                    "grouping, and put spaces between them");
  if (std::isinf(value) && std::ranges::any_of(field, isDigit))
    return refuseField(field, "is too large for any float");
  return true;
}

bool parseInteger(std::string_view field, Number &value) {
  bool isNegative = field.starts_with('-');
  std::string_view digits = isNegative ? field.substr(1) : withoutPlus(field);
  uint64_t magnitude = 0;
  auto [end, error] = std::from_chars(digits.begin(), digits.end(), magnitude);
  if (end == digits.end() && error == std::errc::result_out_of_range)
    return refuseField(field, "has more than 64 bits");
  if (end == digits.end() && error == std::errc{}) {
    value = isNegative ? Number::ofInteger(magnitude).negated() : Number::ofInteger(magnitude);
    return true;
  }
  double real = 0;
  if (!parseReal(field, real))
    return false;
  if (std::trunc(real) != real || std::isinf(real))
    return refuseField(field, "is not a whole number");
  if (std::abs(real) >= 0x1p53)
    return refuseField(field, "may have been rounded; write so large an integer as plain digits");
  value = Number::ofInteger(static_cast<int64_t>(real));
  return true;
}

std::array<char, 168> quote(std::string_view text) {
  constexpr size_t kShown = 40;
  std::array<char, 168> quoted{};
  char *end = quoted.data();
  for (unsigned char byte : text.substr(0, kShown)) {
    bool isPlain = byte == '\t' || (byte >= ' ' && byte <= '~');
    end += std::snprintf(end, sizeof "\\xff", isPlain ? "%c" : "\\x%02x", byte);
  }
  if (text.size() > kShown)
    std::fill_n(end, 3, '.');
  return quoted;
}

} // namespace spcc::rt
