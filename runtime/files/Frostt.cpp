// FROSTT: an entry on each line. In the extended form, a line with the rank and
// the number of entries and a line with the sizes come first.
#include "runtime/files/EntryLines.h"
#include "runtime/files/Formats.h"
#include "runtime/files/Number.h"

#include <algorithm>
#include <cinttypes>

namespace spcc::rt {
namespace {

/// A first line of two fields is an entry only in a vector, where no line of one field follows it.
bool startsWithHeader(std::string_view text, int rank) {
  Fields fields(text);
  if (fields.count() != 2)
    return false;
  fields.nextLine();
  fields.skipToData();
  return rank != 1 || fields.count() == 1;
}

bool readHeader(Lines &lines, const Type &type, int64_t *sizes, std::optional<Declared> &count) {
  std::array<int64_t, 2> first{};
  if (!lines.readSizes(first.data(), first.size(), "the rank and the number of entries"))
    return false;
  if (first[0] != type.rank)
    return fail(SPCC_FILE_ERROR, "the header gives rank %" PRId64 ", but %s is wanted", first[0],
                describe(type).data());
  count = {first[1], lines.current};
  return type.rank == 0 || (lines.readSizes(sizes, type.rank, "the size of each dimension") &&
                            checkShape({sizes, sizes + type.rank}, type));
}

} // namespace

TensorPtr readFrostt(Lines &lines, const Type &type) {
  std::array<int64_t, SPCC_MAX_RANK> sizes{};
  std::copy_n(type.shape, type.rank, sizes.begin());
  std::optional<Declared> count;
  std::string_view text;
  if (!lines.peek(text))
    return nullptr;
  if (text.empty()) {
    fail(SPCC_FILE_ERROR, "the file has neither a header nor entries");
    return nullptr;
  }
  if (startsWithHeader(text, type.rank) && !readHeader(lines, type, sizes.data(), count))
    return nullptr;

  if (!lines.peek(text))
    return nullptr;
  int valueFields = Fields(text).count() == type.rank + 2 && isComplex(type.element) ? 2 : 1;
  EntryLayout layout{type.element, std::span(sizes).first(type.rank), valueFields};
  EntryTable table(layout.element, layout.sizes);
  if (!readEntryLines(lines, layout, count, table))
    return nullptr;
  for (int d = 0; d < type.rank; ++d)
    if (sizes[d] == SPCC_DYNAMIC)
      sizes[d] = maximum(table.coordinates(d), table.size()) + 1;
  return build(type, sizes.data(), table.entries());
}

bool writeFrostt(const Tensor &tensor, std::FILE *stream) {
  int rank = tensor.type.rank;
  std::fprintf(stream, "# extended FROSTT format\n%d %" PRId64 "\n", rank, countEntryLines(tensor));
  for (int d = 0; d < rank; ++d)
    std::fprintf(stream, "%" PRId64 "%c", tensor.sizes()[d], d + 1 < rank ? ' ' : '\n');
  writeEntryLines(tensor, rank, stream);
  return true;
}

} // namespace spcc::rt
