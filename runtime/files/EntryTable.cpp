#include "runtime/files/EntryTable.h"

#include "runtime/support/Parallel.h"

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

bool EntryTable::append(const EntryTable &other) {
  if (other.count == 0)
    return true;
  if (count + other.count > capacity && !reserve(2 * count + other.count))
    return false;
  for (int d = 0; d < rank; ++d)
    copyBytes(coordinates(d).from(count).data, other.columns[d].data(), other.count * indexBytes());
  copyBytes(value(count), other.values.data(), other.count * valueBytes);
  count += other.count;
  return true;
}

Entries EntryTable::entries() const {
  Entries view{
      .count = count, .coordinates{}, .values = values.data(), .combine = info(element).add};
  for (int d = 0; d < rank; ++d)
    view.coordinates[d] = coordinates(d);
  return view;
}

} // namespace spcc::rt
