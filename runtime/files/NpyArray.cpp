#include "runtime/files/NpyArray.h"

#include "runtime/files/Formats.h"
#include "runtime/files/Number.h"
#include "runtime/support/Parallel.h"

#include <charconv>
#include <cinttypes>

namespace spcc::rt {
namespace {

constexpr auto kNotFound = std::string_view::npos;

std::string_view trimStart(std::string_view text, const char *characters = " ") {
  return text.substr(std::min(text.find_first_not_of(characters), text.size()));
}

/// The dictionary from the value of `key` on, or nothing.
std::string_view valueOf(std::string_view dictionary, std::string_view key) {
  size_t start = dictionary.find(key);
  return start == kNotFound ? "" : trimStart(dictionary.substr(start + key.size() + 1), " :");
}

/// Removes a number that is not negative from the front of `text`.
bool takeCount(std::string_view &text, int64_t &count) {
  auto [end, error] = std::from_chars(text.begin(), text.end(), count);
  text = {end, text.end()};
  return error == std::errc{} && count >= 0;
}

bool refuseHeader(const char *key, std::string_view found) {
  return fail(SPCC_FILE_ERROR, "the header's '%s' is not valid: '%s'", key, quote(found).data());
}

void swapBytes(char *data, int64_t bytes, int64_t wordBytes) {
  for (char *word = data; word != data + bytes; word += wordBytes)
    std::reverse(word, word + wordBytes);
}

} // namespace

char npyKind(spcc_element element) {
  if (element == SPCC_BF16)
    return 'V'; // NumPy lacks it, and saves JAX's as raw bytes.
  if (isFloating(element))
    return isComplex(element) ? 'c' : 'f';
  if (element == SPCC_BOOL)
    return 'b';
  return info(element).signless == element ? 'i' : 'u';
}

bool NpyArray::parseDescription(std::string_view text) {
  std::string_view rest = text;
  if (rest.size() > 3 && (rest[0] == '\'' || rest[0] == '"')) {
    byteOrder = rest[1];
    kind = rest[2];
    rest.remove_prefix(3);
    if (std::string_view("<>|=").find(byteOrder) != kNotFound &&
        std::string_view("biufcVSU").find(kind) != kNotFound && takeCount(rest, itemBytes) &&
        itemBytes > 0 && rest.starts_with(text[0]))
      return kind != 'U' || multiplyCells(itemBytes, sizeof(char32_t));
  }
  return fail(SPCC_FILE_ERROR, "the array is not of plain numbers: its dtype is %s",
              quote(text.substr(0, text.find(", 'fortran"))).data());
}

bool NpyArray::parseShape(std::string_view tuple) {
  if (!tuple.starts_with('('))
    return refuseHeader("shape", tuple);
  // Python 2 wrote an L after each size.
  for (auto rest = trimStart(tuple.substr(1)); !rest.starts_with(')');
       rest = trimStart(rest, "L, ")) {
    if (rank == SPCC_MAX_RANK)
      return fail(SPCC_FILE_ERROR, "the rank is above the limit of %d", SPCC_MAX_RANK);
    if (!takeCount(rest, sizes[rank]))
      return refuseHeader("shape", tuple);
    if (!multiplyCells(count, sizes[rank++]))
      return false;
  }
  return true;
}

bool NpyArray::parseHeader(std::string_view header) {
  if (!trimStart(header).starts_with('{') || header.find_last_not_of(" \n") != header.rfind('}'))
    return fail(SPCC_FILE_ERROR, "the header is not a dictionary: '%s'", quote(header).data());
  std::string_view order = valueOf(header, "fortran_order");
  isColumnMajor = order.starts_with("True");
  return parseDescription(valueOf(header, "descr")) && parseShape(valueOf(header, "shape")) &&
         (isColumnMajor || order.starts_with("False") || refuseHeader("fortran_order", order));
}

bool NpyArray::read(Source &source) {
  std::string_view start = source.buffered();
  constexpr size_t kLengthOffset = kNpyMagic.size() + 2;
  if (!start.starts_with(kNpyMagic) || start.size() < kLengthOffset + sizeof(uint32_t))
    return fail(SPCC_FILE_ERROR, "the file does not start as a .npy file does, but with '%s'",
                quote(start).data());
  int version = static_cast<unsigned char>(start[kNpyMagic.size()]);
  if (version < 1 || version > 3)
    return fail(SPCC_FILE_ERROR, "the file is of .npy version %d; 1 to 3 are known", version);
  uint32_t headerBytes = 0;
  size_t lengthBytes = version == 1 ? 2 : 4;
  std::memcpy(&headerBytes, &start[kLengthOffset], lengthBytes);
  source.consume(kLengthOffset + lengthBytes);
  Array header = source.take(headerBytes);
  if (!header || !parseHeader({header.data<char>(), headerBytes}))
    return false;

  int64_t bytes = count;
  if (!multiplyCells(bytes, itemBytes))
    return false;
  data = source.take(bytes);
  if (!data || !source.fill())
    return false;
  if (!source.buffered().empty())
    return fail(SPCC_FILE_ERROR,
                "more data follows the %" PRId64 " values that the header declares", count);
  if (byteOrder == '>')
    swapBytes(data.data<char>(), bytes,
              kind == 'c' && itemBytes % 2 == 0 ? itemBytes / 2 : itemBytes);
  return true;
}

bool NpyArray::findElement(spcc_element wanted, spcc_element &found) const {
  for (size_t index = 0; index < kElements.size(); ++index) {
    found = static_cast<spcc_element>(index);
    if (npyKind(found) == kind && info(found).bytes == itemBytes &&
        (kind != 'V' || found == wanted))
      return true;
  }
  return fail(SPCC_FILE_ERROR, "the dtype '%c%" PRId64 "' cannot be read as %s", kind, itemBytes,
              info(wanted).name);
}

int64_t NpyArray::placeInFile(int64_t rowMajorIndex) const {
  if (!isColumnMajor)
    return rowMajorIndex;
  int64_t place = 0;
  for (int d = rank - 1; d >= 0; --d) {
    place = place * sizes[d] + rowMajorIndex % sizes[d];
    rowMajorIndex /= sizes[d];
  }
  return place;
}

Array NpyArray::takeAs(spcc_element element) {
  spcc_element stored{};
  if (!findElement(element, stored))
    return {};
  // A true in the file may be any byte but 0.
  if (stored == element && !isColumnMajor && element != SPCC_BOOL)
    return std::move(data);
  int64_t bytes = info(element).bytes;
  Array result = Array::allocate(count, bytes);
  if (!result)
    return {};
  for (int64_t i = 0; i < count; ++i) {
    Number value = Number::load(stored, advance(data.data(), placeInFile(i) * itemBytes));
    if (!value.store(element, advance(result.data(), i * bytes)))
      return failWithin("at flat index %" PRId64 ": ", i);
  }
  data = {};
  return result;
}

bool NpyArray::isString(std::string_view text) const {
  int64_t step = kind == 'U' ? sizeof(char32_t) : 1;
  if (count != 1 || itemBytes != std::ssize(text) * step)
    return false;
  for (size_t i = 0; i < text.size(); ++i)
    if (data.data<char>()[i * step] != text[i])
      return false;
  return true;
}

} // namespace spcc::rt
