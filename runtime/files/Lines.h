// Text as lines of fields. A line ends with LF, CR LF or CR.
#pragma once

#include "runtime/files/Source.h"

#include <system_error>

namespace spcc::rt {

/// Whether `text` is this word in any letter case, whatever the locale.
bool isWord(std::string_view text, std::string_view lowerCase);

/// Walks through whole lines of text.
class Fields {
public:
  explicit Fields(std::string_view text) : position(text.begin()), end(text.end()) {}

  /// The next field of this line, or nothing at its end.
  std::string_view next() {
    skipBlanks();
    const char *start = position;
    while (position != end && !isSpace(*position))
      ++position;
    return {start, position};
  }

  /// Takes the next field if `fromChars` reads all of it. Numbers nearly always are such
  /// fields, and this way their characters are looked at once.
  template <typename FromChars> bool take(FromChars fromChars) {
    skipBlanks();
    auto [stop, error] = fromChars(position, end);
    if (error != std::errc{} || (stop != end && !isSpace(*stop)))
      return false;
    position = stop;
    return true;
  }

  /// Whether nothing but a comment is left of this line.
  bool isLineDone() {
    skipBlanks();
    return position == end || isLineEnd(*position) || *position == '%' || *position == '#' ||
           *position == ';';
  }

  void nextLine() {
    while (position != end && !isLineEnd(*position))
      ++position;
    if (position != end && *position++ == '\r' && position != end && *position == '\n')
      ++position;
  }

  /// Skips blank lines and comments, and returns how many.
  int64_t skipToData() {
    int64_t skipped = 0;
    for (; isLineDone() && !isAtEnd(); ++skipped)
      nextLine();
    return skipped;
  }

  /// Of what is left of this line.
  int64_t count() const;
  std::string_view line() const;

  bool isAtEnd() const { return position == end; }
  std::string_view rest() const { return {position, end}; }

private:
  static bool isLineEnd(char character) { return character == '\n' || character == '\r'; }
  static bool isBlank(char character) { return character == ' ' || character == '\t'; }
  static bool isSpace(char character) { return isBlank(character) || isLineEnd(character); }
  void skipBlanks() {
    while (position != end && isBlank(*position))
      ++position;
  }

  const char *position, *end;
};

/// Hands out a source's text, and counts the lines.
class Lines {
public:
  explicit Lines(Source &source) : source(source) {}

  /// The whole lines that are in the buffer, from the next one that has data. Empty at the end.
  bool peek(std::string_view &text);

  /// Moves past `bytes` of that text, which are `lines` lines.
  void consume(size_t bytes, int64_t lines) {
    source.consume(bytes);
    current += lines;
  }

  /// Consumes the next line that has data, which must be `count` whole numbers that are
  /// not negative. `meaning` says what they are.
  bool readSizes(int64_t *sizes, int count, const char *meaning);

  int64_t knownBytesLeft() const { return source.knownBytesLeft(); }

  /// The line that comes next, which a failure is blamed on. 0 blames the whole file.
  int64_t current = 1;

private:
  Source &source;
};

} // namespace spcc::rt
