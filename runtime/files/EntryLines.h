// The body of a Matrix Market or FROSTT file: an entry on each line.
#pragma once

#include "runtime/files/EntryTable.h"
#include "runtime/files/Lines.h"

#include <cstdio>
#include <optional>

namespace spcc::rt {

/// A line is a coordinate, from 1, for each of `sizes`, and then the parts of the value.
struct EntryLayout {
  spcc_element element;
  /// SPCC_DYNAMIC where the file does not say.
  std::span<const int64_t> sizes;
  /// 2 for a complex number, and 0 if every value is 1.
  int valueFields;
};

/// How many entries a header calls for, and on which line.
struct Declared {
  int64_t count;
  int64_t line;
};

/// Reads all the lines that are left, on many threads. Fails unless there are as many
/// as `declared`. The table has the layout's element and sizes.
bool readEntryLines(Lines &lines, const EntryLayout &layout, std::optional<Declared> declared,
                    EntryTable &table);

/// The number of lines that writeEntryLines writes.
int64_t countEntryLines(const Tensor &tensor);

/// Writes the entries other than +0, with coordinates of 1 added to make up `rank`.
void writeEntryLines(const Tensor &tensor, int rank, std::FILE *stream);

} // namespace spcc::rt
