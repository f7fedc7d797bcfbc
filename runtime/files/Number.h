// A value on its way between a file and a tensor, whatever their element types.
#pragma once

#include "runtime/support/Element.h"

#include <string_view>

namespace spcc::rt {

inline bool isFloating(spcc_element element) { return element >= SPCC_F16; }
inline bool isComplex(spcc_element element) { return element >= SPCC_C32; }

struct Number {
  template <typename Integer> static Number ofInteger(Integer value) {
    return {static_cast<double>(value), 0, value, true};
  }
  static Number load(spcc_element element, const void *address);

  /// Floats round. Fails if the value is out of range, or a fraction or an
  /// imaginary part would be lost.
  bool store(spcc_element element, void *address) const;

  Number negated() const { return {-real, -imaginary, -integer, isInteger}; }
  Number conjugated() const { return {real, -imaginary, integer, isInteger}; }

  /// Room for whatever `print` writes.
  static constexpr size_t kTextBytes = 64;
  /// Writes text that reads back exactly, and returns its end.
  char *print(char *text, bool withImaginary) const;
  /// For messages.
  std::array<char, kTextBytes> describe() const;

  double real = 0;
  double imaginary = 0;
  /// A double cannot hold every 64-bit integer.
  __int128 integer = 0;
  bool isInteger = false;
};

/// Room for one value of any element type.
using AnyValue = Bytes<16>;

/// Reads a whole field as C or Fortran writes it.
bool parseReal(std::string_view field, double &value);

/// Also reads whole numbers that are written as reals, such as 1.0e+03.
bool parseInteger(std::string_view field, Number &value);

/// The start of some text from a file, with nothing that a terminal would act on.
std::array<char, 168> quote(std::string_view text);

} // namespace spcc::rt
