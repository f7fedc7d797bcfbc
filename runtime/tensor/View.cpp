#include "runtime/tensor/View.h"

#include "runtime/tensor/Cursor.h"

#include <algorithm>

namespace spcc::rt {
namespace {

void noteOrder(Tensor &tensor, Order order) { tensor.order = std::max(tensor.order, order); }

bool borrow(Tensor &tensor, int index, const void *data, int64_t count, const char *name) {
  if (!tensor.needsArray(index))
    return true;
  int64_t needed = tensor.arrayLength(index);
  if (count < needed)
    return fail(SPCC_INVALID_ARGUMENT, "%s has %ld elements, but needs %ld", name, count, needed);
  int64_t alignment =
      index == Tensor::kValues ? info(tensor.type.element).alignment : tensor.itemBytes(index);
  if (!checkArray(data, needed, alignment, name))
    return false;
  tensor.borrowArray(index, needed == 0 ? nullptr : data);
  return true;
}

/// Also counts the level's entries.
bool checkPositions(Tensor &tensor, int level) {
  bool isLoose = tensor.type.levels[level].kind == SPCC_LOOSE_COMPRESSED;
  Indices positions = tensor.positions(level);
  if (!isLoose && positions[0] != 0)
    return fail(SPCC_INVALID_ARGUMENT, "the first position is %lu, but must be 0", positions[0]);
  uint64_t count = 0;
  int64_t length = tensor.arrayLength(Tensor::positionsOf(level));
  for (int64_t i = 0; i + 1 < length; i += isLoose ? 2 : 1) {
    uint64_t begin = positions[i];
    uint64_t end = positions[i + 1];
    if (end < begin)
      return fail(SPCC_INVALID_ARGUMENT, "positions decrease from %lu to %lu at index %ld", begin,
                  end, i + 1);
    if (begin != count)
      noteOrder(tensor, Order::Gapped);
    count = std::max(count, end);
  }
  if (count > kMaxCells)
    return fail(SPCC_INVALID_ARGUMENT, "position %lu is past the end of any array", count);
  tensor.spec.levels[level].entryCount = count;
  return true;
}

bool borrowLevel(Tensor &tensor, int level, const spcc_level_arrays &arrays) {
  const spcc_level &format = tensor.type.levels[level];
  if (hasPositions(format)) {
    if (!borrow(tensor, Tensor::positionsOf(level), arrays.positions, arrays.position_count,
                "the array of positions") ||
        !checkPositions(tensor, level))
      return false;
  } else if (!countFixedEntries(tensor, level)) {
    return false;
  }
  return borrow(tensor, Tensor::coordinatesOf(level), arrays.coordinates, arrays.coordinate_count,
                "the array of coordinates");
}

bool checkInRange(const Tensor &tensor, int level, Tensor::Range range) {
  uint64_t size = levelSize(tensor.type.levels[level], tensor.sizes());
  Indices coordinates = tensor.coordinates(level);
  if (range.begin == range.end ||
      maximum(coordinates.from(range.begin), range.end - range.begin) < size)
    return true;
  int64_t i = range.begin;
  while (coordinates[i] < size)
    ++i;
  return fail(SPCC_INVALID_ARGUMENT,
              "level %d: coordinate %lu at index %ld is out of range for size %lu", level,
              coordinates[i], i, size);
}

/// Checks `level` and the singleton levels up to `end`. What is in a gap may be anything.
bool checkCoordinates(const Tensor &tensor, int level, int end) {
  bool mayHaveGaps =
      tensor.order == Order::Gapped && tensor.type.levels[level].kind == SPCC_LOOSE_COMPRESSED;
  for (int64_t parent = 0; parent < (mayHaveGaps ? tensor.parentCount(level) : 1); ++parent) {
    auto range =
        mayHaveGaps ? tensor.children(level, parent) : Tensor::Range{0, tensor.entryCount(level)};
    for (int checked = level; checked < end; ++checked)
      if (!checkInRange(tensor, checked, range))
        return false;
  }
  return true;
}

/// Whether the entries under each parent ascend strictly.
template <typename Index> bool ascends(const Tensor &tensor, int level) {
  int end = keyEnd(tensor.type, level);
  auto comesBeforeNext = [&](int64_t i) {
    for (int key = level; key < end; ++key)
      if (Indices column = tensor.coordinates(key); column[i] != column[i + 1])
        return column[i] < column[i + 1];
    return false;
  };
  const auto *first = static_cast<const Index *>(tensor.coordinates(level).data);
  int64_t stride = tensor.coordinates(level).stride;
  for (int64_t parent = 0; parent < tensor.parentCount(level); ++parent) {
    Tensor::Range range = tensor.children(level, parent);
    for (int64_t i = range.begin; i + 1 < range.end; ++i)
      if (first[i * stride] >= first[(i + 1) * stride] && !comesBeforeNext(i))
        return false;
  }
  return true;
}

bool checkEntries(Tensor &tensor) {
  auto levels = levelsOf(tensor.type);
  for (int level = 0, end = 1; level < tensor.type.level_count; level = end++) {
    if (levels[level].kind == SPCC_DENSE)
      continue;
    while (end < tensor.type.level_count && levels[end].kind == SPCC_SINGLETON)
      ++end;
    if (!checkCoordinates(tensor, level, end))
      return false;
    if (!withIndexType(tensor.type.coordinate_width,
                       [&]<typename Index>(Index) { return ascends<Index>(tensor, level); }))
      noteOrder(tensor, Order::Unsorted);
  }
  if (!isOverhangZero(tensor))
    noteOrder(tensor, Order::Unsorted);
  return true;
}

bool borrowArrays(Tensor &tensor, const spcc_level_arrays *levels, const void *values,
                  int64_t valueCount) {
  if (isSparse(tensor.type) ? !checkNotNull(levels, "the levels' arrays") : !countCells(tensor))
    return false;
  for (int level = 0; level < tensor.type.level_count; ++level) {
    if (!borrowLevel(tensor, level, levels[level]))
      return failWithin("level %d: ", level);
    tensor.spec.valueCount = tensor.entryCount(level);
  }
  return borrow(tensor, Tensor::kValues, values, valueCount, "the array of values");
}

} // namespace

TensorPtr view(const Type &type, const int64_t *sizes, const spcc_level_arrays *levels,
               const void *values, int64_t valueCount) {
  TensorPtr tensor = Tensor::make(type, sizes);
  if (!tensor || !borrowArrays(*tensor, levels, values, valueCount) || !checkEntries(*tensor))
    return nullptr;
  return tensor;
}

} // namespace spcc::rt
