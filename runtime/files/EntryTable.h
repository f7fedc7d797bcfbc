#pragma once

#include "runtime/convert/Entries.h"

namespace spcc::rt {

/// Entries with a column for each dimension, as narrow as the sizes allow: the
/// form that a tensor is built from fastest.
class EntryTable {
public:
  EntryTable() = default;
  /// A size may be SPCC_DYNAMIC.
  EntryTable(spcc_element element, std::span<const int64_t> sizes);

  bool reserve(int64_t entries);

  /// Adds an entry and returns where its value goes, or null.
  void *append(const uint64_t *point) {
    if (count == capacity && !reserve(2 * count + kFirstCapacity))
      return nullptr;
    for (int d = 0; d < rank; ++d)
      coordinates(d).set(count, point[d]);
    return value(count++);
  }
  /// New entries are undefined.
  bool resize(int64_t entries);
  /// Copies a table of the same element and sizes over the entries from `first` on.
  void overwrite(int64_t first, const EntryTable &other) const;
  void clear() { count = 0; }

  int64_t size() const { return count; }
  Indices coordinates(int dimension) const { return {columns[dimension].data(), isWide ? 64 : 32}; }
  void *value(int64_t i) const { return advance(values.data(), i * valueBytes); }

  /// Repeats add up.
  Entries entries() const;

private:
  static constexpr int64_t kFirstCapacity = 1024;

  int64_t indexBytes() const { return isWide ? 8 : 4; }

  spcc_element element = SPCC_BOOL;
  int64_t valueBytes = 1;
  int rank = 0;
  bool isWide = false;
  int64_t count = 0, capacity = 0;
  std::array<Array, SPCC_MAX_RANK> columns;
  Array values;
};

} // namespace spcc::rt
