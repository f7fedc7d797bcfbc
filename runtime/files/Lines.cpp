#include "runtime/files/Lines.h"

#include "runtime/files/Number.h"

#include <algorithm>
#include <cinttypes>

namespace spcc::rt {

bool isWord(std::string_view text, std::string_view lowerCase) {
  auto lowered = [](char letter) { return letter >= 'A' && letter <= 'Z' ? letter + 32 : letter; };
  return std::ranges::equal(text, lowerCase, {}, lowered);
}

int64_t Fields::count() const {
  int64_t fields = 0;
  for (Fields copy = *this; !copy.isLineDone(); copy.next())
    ++fields;
  return fields;
}

std::string_view Fields::line() const { return rest().substr(0, rest().find_first_of("\r\n")); }

bool Lines::peek(std::string_view &text) {
  while (source.fill()) {
    text = source.buffered();
    if (!source.isDrained()) {
      // The last byte is left out, as it may be the first of CR LF.
      size_t last = text.find_last_of("\r\n", text.size() - 1 - text.ends_with('\r'));
      if (last == std::string_view::npos)
        return fail(SPCC_FILE_ERROR, "the line is longer than the limit of %" PRId64 " bytes",
                    Source::kBlockBytes);
      text = text.substr(0, last + 1);
    }
    Fields fields(text);
    int64_t skipped = fields.skipToData();
    consume(text.size() - fields.rest().size(), skipped);
    text = fields.rest();
    if (!text.empty() || source.isDrained())
      return true;
  }
  return false;
}

bool Lines::readSizes(int64_t *sizes, int count, const char *meaning) {
  std::string_view text;
  if (!peek(text))
    return false;
  if (text.empty())
    return fail(SPCC_FILE_ERROR, "the file is cut off before %s", meaning);
  Fields fields(text);
  if (fields.count() != count)
    return fail(SPCC_FILE_ERROR, "expected %s, %d numbers in all, but found '%s'", meaning, count,
                quote(fields.line()).data());
  for (int i = 0; i < count; ++i) {
    Number size;
    if (!parseInteger(fields.next(), size))
      return false;
    if (size.integer < 0 || size.integer > INT64_MAX)
      return fail(SPCC_FILE_ERROR, "%s is not a valid size", size.describe().data());
    sizes[i] = static_cast<int64_t>(size.integer);
  }
  // The line's end is left, so that a complaint about these sizes is blamed on it.
  consume(text.size() - fields.rest().size(), 0);
  return true;
}

} // namespace spcc::rt
