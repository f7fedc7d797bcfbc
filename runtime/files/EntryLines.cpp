#include "runtime/files/EntryLines.h"

#include "runtime/files/Number.h"
#include "runtime/support/Parallel.h"
#include "runtime/tensor/Cursor.h"

#include <fast_float/fast_float.h>

#include <charconv>
#include <cinttypes>
#include <cmath>

namespace spcc::rt {
namespace {

bool readInteger(Fields &fields, Number &number) {
  int64_t plain = 0;
  if (!fields.take([&](auto... text) { return std::from_chars(text..., plain); }))
    return parseInteger(fields.next(), number);
  number = Number::ofInteger(plain);
  return true;
}

[[gnu::always_inline]] inline bool readReal(Fields &fields, double &value) {
  auto fromChars = [&](const char *begin, const char *end) {
    auto result = fast_float::from_chars(begin, end, value);
    // An infinity may be an overflow.
    return std::pair(result.ptr, std::isinf(value) ? std::errc::result_out_of_range : result.ec);
  };
  return fields.take(fromChars) || parseReal(fields.next(), value);
}

[[gnu::cold]] bool refuseCoordinate(Number number, int dimension, int64_t limit) {
  if (number.integer < 1)
    return fail(SPCC_FILE_ERROR, "found the coordinate %s, but this format counts from 1%s",
                number.describe().data(),
                number.integer == 0 ? "; if the file is zero-based, add 1 to each coordinate" : "");
  return fail(SPCC_FILE_ERROR, "the coordinate %s is out of range: dimension %d has size %" PRId64,
              number.describe().data(), dimension, limit);
}

bool parseCoordinate(Fields &fields, int dimension, int64_t size, uint64_t &coordinate) {
  Number number;
  if (!readInteger(fields, number))
    return false;
  int64_t limit = size == SPCC_DYNAMIC ? INT64_MAX : size;
  if (number.integer < 1 || number.integer > limit)
    return refuseCoordinate(number, dimension, limit);
  coordinate = static_cast<uint64_t>(number.integer) - 1;
  return true;
}

bool parseValue(Fields &fields, const EntryLayout &layout, Number &value) {
  if (layout.valueFields == 0) {
    value = Number::ofInteger(1);
    return true;
  }
  bool isParsed =
      isFloating(layout.element) ? readReal(fields, value.real) : readInteger(fields, value);
  return isParsed && (layout.valueFields == 1 || readReal(fields, value.imaginary));
}

/// A wrong count of fields explains a failure better than whichever field was tripped over.
[[gnu::cold]] bool explainFailure(Fields line, const EntryLayout &layout) {
  size_t rank = layout.sizes.size();
  if (line.count() == std::ssize(layout.sizes) + layout.valueFields)
    return false;
  constexpr std::array kValues = {"no value", "a value", "a real and an imaginary part"};
  return fail(SPCC_FILE_ERROR,
              "expected %zu coordinates and %s, separated by spaces, but found '%s'%s", rank,
              kValues[layout.valueFields], quote(line.line()).data(),
              line.line().size() == line.rest().size() ? "; the file may be cut off" : "");
}

bool parseEntry(Fields &fields, const EntryLayout &layout, EntryTable &table) {
  const Fields line = fields;
  std::array<uint64_t, SPCC_MAX_RANK> point;
  for (size_t d = 0; d < layout.sizes.size(); ++d)
    if (!parseCoordinate(fields, d, layout.sizes[d], point[d]))
      return explainFailure(line, layout);
  Number value;
  if (!parseValue(fields, layout, value) || !fields.isLineDone())
    return explainFailure(line, layout);
  void *address = table.append(point.data());
  return address && value.store(layout.element, address);
}

/// One thread's share of the lines that are in the buffer.
struct alignas(128) Share {
  void parse(const EntryLayout &layout) {
    table.clear();
    Fields fields(text);
    for (lineCount = fields.skipToData(); !fields.isAtEnd(); lineCount += fields.skipToData())
      if (!parseEntry(fields, layout, table)) {
        // Kept for later: the first wrong line of the file is the one to report.
        error = lastError();
        return;
      }
  }

  std::string_view text;
  EntryTable table;
  int64_t lineCount = 0;
  /// Of its first entry, among all of the file's.
  int64_t place = 0;
  std::optional<Error> error;
};

constexpr int64_t kMostShares = 16;

/// Removes about one of `shares` equal parts from the front of `text`, up to the end of a line.
std::string_view takeShare(std::string_view &text, int64_t shares) {
  Fields boundary(text.substr(text.size() / shares));
  boundary.nextLine();
  std::string_view share = text.substr(0, text.size() - boundary.rest().size());
  text = boundary.rest();
  return share;
}

bool isWritten(const Tensor &tensor, const Cursor &cursor) {
  return std::memcmp(cursor.value(), AnyValue{}.data(), tensor.valueBytes()) != 0;
}

} // namespace

bool readEntryLines(Lines &lines, const EntryLayout &layout, std::optional<Declared> declared,
                    EntryTable &table) {
  int64_t shortestLine = 2 * std::max<int64_t>(layout.sizes.size() + layout.valueFields, 1);
  if (declared &&
      !table.reserve(std::min(declared->count, lines.knownBytesLeft() / shortestLine + 1)))
    return false;

  std::array<Share, kMostShares> shares;
  for (Share &share : shares)
    share.table = EntryTable(layout.element, layout.sizes);
  while (true) {
    std::string_view text;
    if (!lines.peek(text))
      return false;
    if (text.empty())
      break;
    int64_t count = std::min(chunksFor(text.size() / 4), kMostShares);
    for (int64_t i = 0; i < count; ++i)
      shares[i].text = takeShare(text, count - i);
    forEachChunk(count, [&](int64_t i) {
      shares[i].parse(layout);
      return true;
    });
    int64_t total = table.size();
    for (Share &share : std::span(shares).first(count)) {
      lines.consume(share.text.size(), share.lineCount);
      if (share.error) {
        lastError() = *share.error;
        return false;
      }
      share.place = std::exchange(total, total + share.table.size());
    }
    if (!table.resize(total))
      return false;
    forEachChunk(count, [&](int64_t i) {
      table.overwrite(shares[i].place, shares[i].table);
      return true;
    });
  }

  if (declared && table.size() != declared->count) {
    lines.current = declared->line;
    return fail(SPCC_FILE_ERROR,
                "the header calls for %" PRId64 " entries, but %" PRId64 " follow%s",
                declared->count, table.size(),
                table.size() < declared->count ? "; the file may be cut off" : "");
  }
  lines.current = 0;
  return true;
}

int64_t countEntryLines(const Tensor &tensor) {
  int64_t count = 0;
  for (Cursor cursor(tensor); cursor.next();)
    count += isWritten(tensor, cursor);
  return count;
}

void writeEntryLines(const Tensor &tensor, int rank, std::FILE *stream) {
  constexpr size_t kCoordinateBytes = 21;
  std::array<char, SPCC_MAX_RANK * kCoordinateBytes + Number::kTextBytes> line;
  spcc_element element = tensor.type.element;
  for (Cursor cursor(tensor); cursor.next() && !std::ferror(stream);) {
    if (!isWritten(tensor, cursor))
      continue;
    char *end = line.data();
    for (int d = 0; d < rank; ++d) {
      uint64_t coordinate = d < tensor.type.rank ? cursor.coordinates()[d] : 0;
      end = std::to_chars(end, end + kCoordinateBytes, coordinate + 1).ptr;
      *end++ = ' ';
    }
    end = Number::load(element, cursor.value()).print(end, isComplex(element));
    *end++ = '\n';
    std::fwrite(line.data(), 1, end - line.data(), stream);
  }
}

} // namespace spcc::rt
