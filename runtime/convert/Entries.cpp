#include "runtime/convert/Entries.h"

#include "runtime/tensor/Cursor.h"

#include <algorithm>

namespace spcc::rt {

Entries Entries::interleaved(int64_t count, int rank, const uint64_t *coordinates,
                             const void *values) {
  Entries entries;
  entries.count = count;
  entries.values = values;
  for (int i = 0; i < rank; ++i)
    entries.coordinates[i] = Indices::of(count == 0 ? coordinates : coordinates + i, rank);
  return entries;
}

bool Entries::follow(const Type &type) const {
  auto isAlike = [](const spcc_level &own, const spcc_level &other) {
    return own.dimension == other.dimension && own.part == SPCC_WHOLE && other.part == SPCC_WHOLE;
  };
  return order && std::ranges::equal(levelsOf(*order), levelsOf(type), isAlike);
}

bool checkInside(const Type &type, const uint64_t *point) {
  for (int i = 0; i < type.rank; ++i)
    if (point[i] >= static_cast<uint64_t>(type.shape[i]))
      return fail(SPCC_INVALID_ARGUMENT, "the coordinates %s are out of range for a %s tensor",
                  describe(point, type.rank).data(), describe(type).data());
  return true;
}

bool EntryList::append(const uint64_t *point, const void *value) {
  int64_t pointBytes = rank * sizeof(uint64_t);
  int64_t valueBytes = info(element).bytes;
  if (count == capacity) {
    int64_t larger = std::max<int64_t>(2 * capacity, 64);
    if (!coordinates.grow(larger, pointBytes, count) || !values.grow(larger, valueBytes, count))
      return false;
    capacity = larger;
  }
  auto *target = coordinates.data<uint64_t>() + count * rank;
  for (int i = 0; i < rank; ++i)
    target[i] = point[i];
  withValueType(element, [&]<typename Value>(Value) {
    values.data<Value>()[count++] = *static_cast<const Value *>(value);
  });
  return true;
}

bool EntryList::append(const Tensor &tensor) {
  for (Cursor cursor(tensor); cursor.next();)
    if (!append(cursor.coordinates(), cursor.value()))
      return false;
  return true;
}

bool EntryList::appendNonzeros(const Entries &entries) {
  std::array<uint64_t, SPCC_MAX_RANK> point;
  for (int64_t i = 0; i < entries.count; ++i) {
    const void *value = advance(entries.values, i * info(element).bytes);
    if (isZero(element, value))
      continue;
    for (int dimension = 0; dimension < rank; ++dimension)
      point[dimension] = entries.coordinates[dimension][i];
    if (!append(point.data(), value))
      return false;
  }
  return true;
}

Entries EntryList::entries() const {
  Entries entries = Entries::interleaved(count, rank, coordinates.data<uint64_t>(), values.data());
  entries.combine = info(element).add;
  return entries;
}

} // namespace spcc::rt
