#include "runtime/files/EntryTable.h"

#include <algorithm>

namespace spcc::rt {

EntryTable::EntryTable(spcc_element element, std::span<const int64_t> sizes)
    : element(element), valueBytes(info(element).bytes), rank(sizes.size()),
      isWide(std::ranges::any_of(
          sizes, [](int64_t size) { return size == SPCC_DYNAMIC || size > UINT32_MAX; })) {}

bool EntryTable::reserve(int64_t entries) {
  if (entries <= capacity)
    return true;
  for (int d = 0; d < rank; ++d)
    if (!columns[d].grow(entries, indexBytes(), count))
      return false;
  if (!values.grow(entries, valueBytes, count))
    return false;
  capacity = entries;
  return true;
}

bool EntryTable::resize(int64_t entries) {
  if (entries > capacity && !reserve(count + entries))
    return false;
  count = entries;
  return true;
}

void EntryTable::overwrite(int64_t first, const EntryTable &other) const {
  if (other.count == 0)
    return;
  for (int d = 0; d < rank; ++d)
    std::memcpy(coordinates(d).from(first).data, other.columns[d].data(),
                other.count * indexBytes());
  std::memcpy(value(first), other.values.data(), other.count * valueBytes);
}

Entries EntryTable::entries() const {
  Entries view{
      .count = count, .coordinates{}, .values = values.data(), .combine = info(element).add};
  for (int d = 0; d < rank; ++d)
    view.coordinates[d] = coordinates(d);
  return view;
}

} // namespace spcc::rt
