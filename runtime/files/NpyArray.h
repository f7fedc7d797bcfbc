// NumPy's .npy: a magic string, a version, a Python dictionary that describes
// the array, then its bytes.
#pragma once

#include "runtime/files/Source.h"
#include "runtime/tensor/Type.h"

namespace spcc::rt {

/// An array as the file has it, but little-endian.
class NpyArray {
public:
  bool read(Source &source);

  std::span<const int64_t> shape() const { return std::span(sizes).first(rank); }
  int64_t size() const { return count; }

  /// Gives up the values as `element`, in row-major order.
  Array takeAs(spcc_element element);

  /// Whether it is one string, of bytes or of Unicode, with these ASCII characters.
  bool isString(std::string_view text) const;

private:
  bool parseHeader(std::string_view header);
  bool parseShape(std::string_view tuple);
  bool parseDescription(std::string_view text);
  bool findElement(spcc_element wanted, spcc_element &found) const;
  int64_t placeInFile(int64_t rowMajorIndex) const;

  /// As in NumPy's "<f4".
  char byteOrder = '|', kind = 0;
  int64_t itemBytes = 0;
  bool isColumnMajor = false;
  int rank = 0;
  std::array<int64_t, SPCC_MAX_RANK> sizes{};
  int64_t count = 1;
  Array data;
};

/// NumPy's letter for the kind of an element.
char npyKind(spcc_element element);

} // namespace spcc::rt
