// Matrix Market: a banner, a line of sizes, then entries (coordinate) or every
// value, column by column (array). A symmetric matrix lists one triangle.
#include "runtime/files/EntryLines.h"
#include "runtime/files/Formats.h"
#include "runtime/files/Number.h"
#include "runtime/support/Parallel.h"

#include <cinttypes>

namespace spcc::rt {
namespace {

enum class Symmetry { General, Symmetric, Skew, Hermitian };

struct Header {
  bool isVector = false, isArray = false;
  int valueFields = 1;
  Symmetry symmetry = Symmetry::General;
  std::array<int64_t, 2> sizes{1, 1};
  /// The number of lines that follow.
  int64_t count = 0;
};

/// Moves past "%%MatrixMarket", which some programs write with one percent sign,
/// and past the blank lines and comments above it.
bool skipBannerStart(Fields &fields, int64_t &line) {
  for (int64_t skipped = 0; fields.isLineDone() && !fields.isAtEnd(); ++skipped) {
    std::string_view word = fields.next();
    if (isWord(word, "%%matrixmarket") || isWord(word, "%matrixmarket")) {
      line += skipped;
      return true;
    }
    fields.nextLine();
  }
  return false;
}

/// Gives the place of the next field among `choices`, which are separated by commas.
bool readChoice(Fields &fields, const char *choices, int &index) {
  std::string_view word = fields.next();
  Fields candidates(choices);
  for (index = 0; !candidates.isAtEnd(); ++index) {
    std::string_view candidate = candidates.next();
    if (isWord(word, candidate.substr(0, candidate.find(','))))
      return true;
  }
  return fail(SPCC_FILE_ERROR, "the banner has '%s' where one of these belongs: %s",
              quote(word).data(), choices);
}

bool readBanner(std::string_view text, Lines &lines, Header &header) {
  Fields fields(text);
  if (!skipBannerStart(fields, lines.current))
    return fail(SPCC_FILE_ERROR,
                "expected a banner such as '%%%%MatrixMarket matrix coordinate real general', "
                "but found '%s'",
                quote(Fields(text).line()).data());
  int object = 0, format = 0, field = 0, symmetry = 0;
  if (!readChoice(fields, "matrix, vector", object) ||
      !readChoice(fields, "coordinate, array", format) ||
      !readChoice(fields, "pattern, complex, real, double, integer, unsigned-integer", field) ||
      !readChoice(fields, "general, symmetric, skew-symmetric, hermitian", symmetry))
    return false;
  header.isVector = object == 1;
  header.isArray = format == 1;
  header.valueFields = std::array{0, 2, 1}[std::min(field, 2)];
  header.symmetry = static_cast<Symmetry>(symmetry);
  if (header.isArray && header.valueFields == 0)
    return fail(SPCC_FILE_ERROR, "an array cannot be a pattern, as it lists only values");
  lines.consume(text.size() - fields.rest().size(), 0);
  return fields.isLineDone() || fail(SPCC_FILE_ERROR, "the banner has '%s' after its last word",
                                     quote(fields.line()).data());
}

bool readSizes(Lines &lines, Header &header) {
  constexpr std::array kMeanings = {"the rows, columns and entries", "the rows and columns",
                                    "the length and entries", "the length"};
  int rank = header.isVector ? 1 : 2;
  std::array<int64_t, 3> numbers{};
  if (!lines.readSizes(numbers.data(), rank + !header.isArray,
                       kMeanings[2 * header.isVector + header.isArray]))
    return false;
  std::copy_n(numbers.begin(), rank, header.sizes.begin());
  auto [rows, columns] = header.sizes;
  if (header.symmetry != Symmetry::General && (rows != columns || header.isVector))
    return fail(SPCC_FILE_ERROR,
                "only a square matrix can have a symmetry, but this is %" PRId64 "x%" PRId64, rows,
                columns);
  header.count = header.isArray ? rows : numbers[rank];
  if (header.isArray && !multiplyCells(header.count, columns))
    return false;
  if (header.isArray && header.symmetry != Symmetry::General)
    header.count = (header.count - rows) / 2 + (header.symmetry == Symmetry::Skew ? 0 : rows);
  return true;
}

/// The sizes that `type` takes from the file: one row or column is also a vector, and 1x1 a scalar.
std::span<const int64_t> sizesFor(const Header &header, const Type &type) {
  std::span<const int64_t> sizes = header.sizes;
  if (type.rank < 2 && sizes.back() == 1)
    sizes = sizes.first(1);
  if (type.rank < std::ssize(sizes) && sizes.front() == 1)
    sizes = sizes.subspan(1);
  return type.rank == std::ssize(sizes) ? sizes : header.sizes;
}

bool mirrorValue(Symmetry symmetry, spcc_element element, const void *value, void *mirror) {
  if (symmetry == Symmetry::Symmetric)
    return std::memcpy(mirror, value, info(element).bytes);
  Number number = Number::load(element, value);
  number = symmetry == Symmetry::Skew ? number.negated() : number.conjugated();
  return number.store(element, mirror) || failWithin("in the triangle that the symmetry implies, ");
}

/// Entries from both triangles are taken, unless two are each other's mirror
/// image: the file could mean either their sum or just one.
bool checkNoMirrorPairs(const EntryTable &table) {
  Indices rows = table.coordinates(0), columns = table.coordinates(1);
  int64_t above = 0, below = 0;
  for (int64_t i = 0; i < table.size(); ++i) {
    above += rows[i] < columns[i];
    below += rows[i] > columns[i];
  }
  if (above == 0 || below == 0)
    return true;
  using Point = std::array<uint64_t, 2>;
  Array memory = Array::of<Point>(above);
  if (!memory)
    return false;
  std::span upper(memory.data<Point>(), above);
  for (int64_t i = 0; i < table.size(); ++i)
    if (rows[i] < columns[i])
      upper[--above] = {rows[i], columns[i]};
  std::ranges::sort(upper);
  for (int64_t i = 0; i < table.size(); ++i)
    if (std::ranges::binary_search(upper, Point{columns[i], rows[i]}))
      return fail(SPCC_FILE_ERROR,
                  "the banner declares a symmetry, but the entry (%" PRIu64 ", %" PRIu64
                  ") and its mirror image are both listed; list one triangle, or write 'general'",
                  rows[i] + 1, columns[i] + 1);
  return true;
}

bool addMirrorImages(Symmetry symmetry, spcc_element element, EntryTable &table) {
  int64_t listed = table.size();
  if (!checkNoMirrorPairs(table) || !table.reserve(2 * listed))
    return false;
  for (int64_t i = 0; i < listed; ++i) {
    std::array point{table.coordinates(1)[i], table.coordinates(0)[i]};
    if (point[0] != point[1]) {
      if (!mirrorValue(symmetry, element, table.value(i), table.append(point.data())))
        return false;
    } else if (symmetry == Symmetry::Skew && !isZero(element, table.value(i))) {
      return fail(SPCC_FILE_ERROR,
                  "a skew-symmetric matrix has zeros on its diagonal, but row %" PRIu64 " has %s",
                  point[0] + 1, Number::load(element, table.value(i)).describe().data());
    }
  }
  return true;
}

TensorPtr fromCoordinates(const Header &header, EntryTable &table, const Type &type) {
  if (header.symmetry != Symmetry::General &&
      !addMirrorImages(header.symmetry, type.element, table))
    return nullptr;
  Entries entries = table.entries();
  bool isRow = type.rank == 1 && header.sizes[1] != 1;
  if (isRow)
    entries.coordinates[0] = entries.coordinates[1];
  if (type.rank == 2 && header.isVector) {
    // All in the one column.
    static constexpr uint32_t kZero = 0;
    entries.coordinates[1] = Indices::of(&kZero, 0);
  }
  return build(type, sizesFor(header, type).data(), entries);
}

TensorPtr fromArray(const Header &header, const EntryTable &table, const Type &type) {
  TensorPtr dense = makeDense(denseType(type), sizesFor(header, type).data());
  if (!dense)
    return nullptr;
  auto [rows, columns] = header.sizes;
  int64_t bytes = dense->valueBytes();
  auto cell = [&, width = columns](int64_t row, int64_t column) {
    return advance(dense->spec.values, (row * width + column) * bytes);
  };
  bool isTriangle = header.symmetry != Symmetry::General,
       isSkew = header.symmetry == Symmetry::Skew;
  if (isSkew)
    zeroBytes(dense->spec.values, rows * columns * bytes);
  for (int64_t column = 0, i = 0; i < table.size(); ++column)
    for (int64_t row = isTriangle ? column + isSkew : 0; row < rows; ++row, ++i) {
      std::memcpy(cell(row, column), table.value(i), bytes);
      if (isTriangle && row != column &&
          !mirrorValue(header.symmetry, type.element, table.value(i), cell(column, row)))
        return nullptr;
    }
  return inFormat(std::move(dense), type);
}

const char *fieldName(spcc_element element) {
  if (isFloating(element))
    return isComplex(element) ? "complex" : "real";
  // SciPy's own word, without which it overflows.
  return element == SPCC_U64 ? "unsigned-integer" : "integer";
}

} // namespace

bool hasMatrixMarketBanner(std::string_view text) {
  Fields fields(text);
  int64_t line = 0;
  return skipBannerStart(fields, line);
}

TensorPtr readMatrixMarket(Source &source, Lines &lines, const Type &type) {
  Header header;
  if (!readBanner(source.buffered(), lines, header) || !readSizes(lines, header) ||
      !checkShape(sizesFor(header, type), type))
    return nullptr;
  size_t coordinates = header.isArray ? 0 : 2 - header.isVector;
  EntryLayout layout{type.element, {header.sizes.data(), coordinates}, header.valueFields};
  EntryTable table(layout.element, layout.sizes);
  if (!readEntryLines(lines, layout, Declared{header.count, lines.current}, table))
    return nullptr;
  return header.isArray ? fromArray(header, table, type) : fromCoordinates(header, table, type);
}

bool writeMatrixMarket(const Tensor &tensor, std::FILE *stream) {
  std::array<int64_t, 2> sizes{1, 1};
  std::copy_n(tensor.sizes(), tensor.type.rank, sizes.begin());
  std::fprintf(stream, "%%%%MatrixMarket matrix coordinate %s general\n",
               fieldName(tensor.type.element));
  std::fprintf(stream, "%" PRId64 " %" PRId64 " %" PRId64 "\n", sizes[0], sizes[1],
               countEntryLines(tensor));
  writeEntryLines(tensor, 2, stream);
  return true;
}

} // namespace spcc::rt
