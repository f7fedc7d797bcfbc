#include "runtime/convert/Fill.h"
#include "runtime/convert/SortedEntries.h"

namespace spcc::rt {
namespace {

/// Walks down the levels, and keeps for each entry its place in the latest one.
template <typename Index> class LevelFiller {
public:
  LevelFiller(Tensor &tensor, const Entries &entries, Donors donors)
      : tensor(tensor), sorted(tensor.type, entries), count(entries.count),
        combine(entries.combine), donors(donors) {}

  bool fill() {
    if (!sorted.load() || !findDifferences())
      return false;
    for (int level = 0; level < tensor.type.level_count; ++level) {
      if (!fillLevel(level))
        return false;
      tensor.spec.valueCount = tensor.entryCount(level);
    }
    if (!tensor.allocateArray(Tensor::kValues, donors.values))
      return false;
    withValueType(tensor.type.element, [&]<typename Value>(Value) { fillValues<Value>(); });
    return true;
  }

private:
  bool findDifferences() {
    placeStorage = Array::of<int64_t>(count);
    differenceStorage = Array::of<uint8_t>(count);
    places = placeStorage.data<int64_t>();
    differences = differenceStorage.data<uint8_t>();
    if (!places || !differences)
      return false;
    sorted.findDifferences(differences);
    return true;
  }

  /// COO never needs the places, so they are written only when a level reads them.
  void writePlaces(int level) {
    if (level == 0)
      zeroBytes(places, count * sizeof(int64_t));
    else if (std::exchange(placesAreIndices, false))
      std::iota(places, places + count, int64_t{0});
  }

  void copyCoordinates(int level) {
    copyBytes(coordinatesOf(level), sorted.column(level), count * sizeof(Index));
    placesAreIndices = true;
  }

  /// How many entries differ from the one before in a level above `end`.
  int64_t countDistinct(int end) const {
    Index distinct = 0;
#pragma clang loop vectorize_width(16)
    for (int64_t i = 0; i < count; ++i)
      distinct += differences[i] < static_cast<uint8_t>(end);
    return distinct;
  }

  Index *coordinatesOf(int level) const {
    return static_cast<Index *>(tensor.coordinates(level).data);
  }

  bool fillLevel(int level) {
    const spcc_level &format = tensor.type.levels[level];
    if (hasPositions(format))
      return fillCompressed(level);
    if (!countFixedEntries(tensor, level))
      return false;
    if (format.kind != SPCC_DENSE)
      return fillSlots(level);
    writePlaces(level);
    forEachRange(count, [&](int64_t begin, int64_t end) {
      int64_t size = levelSize(format, tensor.sizes());
      for (int64_t i = begin; i < end; ++i)
        places[i] = places[i] * size + sorted.column(level)[i];
    });
    return true;
  }

  bool fillCompressed(int level) {
    int end = keyEnd(tensor.type, level);
    int64_t parents = tensor.parentCount(level);
    tensor.spec.levels[level].entryCount = countDistinct(end);
    if (!tensor.allocateArray(Tensor::positionsOf(level), donors.pattern) ||
        !tensor.allocateArray(Tensor::coordinatesOf(level), donors.pattern))
      return false;
    auto *positions = static_cast<Index *>(tensor.positions(level).data);
    Index *coordinates = coordinatesOf(level);
    const Index *column = sorted.column(level);
    std::fill_n(positions, parents + 1, 0);
    if (level == 0 && tensor.entryCount(level) == count) {
      positions[1] = count;
      copyCoordinates(level);
    } else if (writePlaces(level); tensor.entryCount(level) == count) {
      for (int64_t i = 0, total = count; i < total; ++i)
        positions[places[i] + 1] = i + 1;
      copyCoordinates(level);
    } else {
      int64_t *own = places;
      const uint8_t *firstDifference = differences;
      for (int64_t i = 0, place = -1, total = count; i < total; ++i) {
        place += firstDifference[i] < end;
        coordinates[place] = column[i];
        positions[std::exchange(own[i], place) + 1] = place + 1;
      }
    }
    std::inclusive_scan(positions, positions + parents + 1, positions, std::ranges::max);
    if (tensor.type.levels[level].kind == SPCC_LOOSE_COMPRESSED)
      for (int64_t i = 2 * parents - 1; i > 0; --i)
        positions[i] = positions[(i + 1) / 2];
    return true;
  }

  /// A singleton or 2:4 level. Slots that no entry takes hold zeros at the lowest coordinates.
  bool fillSlots(int level) {
    if (!tensor.allocateArray(Tensor::coordinatesOf(level), donors.pattern))
      return false;
    const spcc_level &format = tensor.type.levels[level];
    if (tensor.entryCount(level) > 0 && levelSize(format, tensor.sizes()) == 0)
      return fail(SPCC_OUT_OF_RANGE, "singleton level %d has size 0, so it can hold nothing",
                  level);
    int64_t slots = fixedChildren(format, tensor.sizes());
    if (slots == 1 && placesAreIndices) {
      copyCoordinates(level);
      return true;
    }
    writePlaces(level);
    int keys = keyEnd(tensor.type, level);
    Index *coordinates = coordinatesOf(level);
    const Index *column = sorted.column(level);
    for (int64_t i = 0, total = tensor.entryCount(level); i < total; ++i)
      coordinates[i] = i & (slots - 1);

    for (int64_t begin = 0, end = 1; begin < count; begin = end++) {
      int64_t parent = places[begin];
      for (int64_t children = 1; end < count && places[end] == parent; ++end)
        if (differences[end] < keys && ++children > slots)
          return failCrowded(level, end);
      Index *own = coordinates + parent * slots;
      Index lowest = column[begin];
      Index highest = column[end - 1];
      if (slots == 1 || lowest != highest)
        own[0] = lowest;
      own[slots - 1] = std::max<Index>(highest, slots - 1);
      for (int64_t i = begin; i < end; ++i)
        places[i] = parent * slots + (column[i] != own[0]);
    }
    return true;
  }

  Failure failCrowded(int level, int64_t entry) const {
    std::array<uint64_t, SPCC_MAX_RANK> point{};
    for (int i = 0; i < tensor.type.level_count; ++i)
      point[tensor.type.levels[i].dimension] +=
          sorted.column(i)[entry] * weight(tensor.type.levels[i]);
    return fail(SPCC_OUT_OF_RANGE, "the entry at %s, counting from 0, does not fit: %s",
                describe(point.data(), tensor.type.rank).data(),
                tensor.type.levels[level].kind == SPCC_TWO_OF_FOUR
                    ? "a 2:4 level holds at most 2 nonzeros in each group of 4"
                    : "a singleton level holds one entry under each parent");
  }

  template <typename Value> void fillValues() {
    auto *target = static_cast<Value *>(tensor.spec.values);
    const auto *source = static_cast<const Value *>(sorted.allValues());
    int levels = tensor.type.level_count;
    int64_t distinct = countDistinct(levels);
    if (distinct != tensor.spec.valueCount)
      zeroBytes(target, tensor.spec.valueCount * sizeof(Value));
    else if (distinct == count)
      return copyBytes(target, source, count * sizeof(Value));
    for (int64_t i = 0; i < count; ++i) {
      if (differences[i] == levels && combine)
        combine(&target[places[i]], &source[i]);
      else
        target[places[i]] = source[i];
    }
  }

  Tensor &tensor;
  SortedEntries<Index> sorted;
  int64_t count;
  Combine combine;
  Donors donors;
  Array placeStorage, differenceStorage;
  int64_t *places = nullptr;
  /// Whether entry i has place i, which `places` then does not say.
  bool placesAreIndices = false;
  /// The first level in which each entry differs from the one before.
  uint8_t *differences = nullptr;
};

} // namespace

bool fillLevels(Tensor &tensor, const Entries &entries, Donors donors) {
  return tensor.type.coordinate_width == 32 ? LevelFiller<uint32_t>(tensor, entries, donors).fill()
                                            : LevelFiller<uint64_t>(tensor, entries, donors).fill();
}

} // namespace spcc::rt
