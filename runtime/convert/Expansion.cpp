#include "runtime/convert/Expansion.h"

#include "runtime/support/Lanes.h"
#include "runtime/support/Parallel.h"
#include "runtime/tensor/Cursor.h"

namespace spcc::rt {
namespace {

/// Whether a dimension's in-block level comes before its block level.
bool hasInvertedBlock(const Type &type) {
  uint64_t blocked = 0;
  for (const spcc_level &level : levelsOf(type)) {
    if (level.part == SPCC_IN_BLOCK && (blocked >> level.dimension) % 2 == 0)
      return true;
    blocked |= uint64_t{1} << level.dimension;
  }
  return false;
}

} // namespace

/// Where the values under each entry of one level start.
class Expansion::Leaves {
public:
  struct Starts {
    const int64_t *table;
    int64_t step;
    int64_t operator[](int64_t entry) const { return table ? table[entry * step] : entry * step; }
  };
  Starts starts() const { return {table.data<int64_t>(), step}; }
  bool areOnePerEntry() const { return !table && step == 1; }

  /// Moves from `level` to the one above.
  bool climb(const Tensor &tensor, int level) {
    const spcc_level &format = tensor.type.levels[level];
    if (!hasPositions(format)) {
      step *= fixedChildren(format, tensor.sizes());
      return true;
    }
    int64_t parents = tensor.parentCount(level);
    Array above = Array::of<int64_t>(parents + 1);
    auto *firsts = above.data<int64_t>();
    if (!firsts)
      return false;
    Indices begins = tensor.positions(level);
    begins.stride = format.kind == SPCC_COMPRESSED ? 1 : 2;
    copyIndices(Indices::of(firsts), begins, parents);
    firsts[parents] = tensor.entryCount(level);
    if (!areOnePerEntry())
      for (int64_t parent = 0; parent <= parents; ++parent)
        firsts[parent] = starts()[firsts[parent]];
    table = std::move(above);
    step = 1;
    return true;
  }

private:
  Array table;
  int64_t step = 1;
};

/// An item for each entry. Null on failure.
void *Expansion::allocate(int64_t itemBytes) {
  storage[storageUsed] = Array::allocate(entries.count, itemBytes);
  return storage[storageUsed++].data();
}

Indices Expansion::allocateColumn() {
  int32_t width = hasWideSizes(tensor.type) ? 64 : 32;
  return {allocate(width / 8), width};
}

/// Repeats each of a level's coordinates for the values under it.
template <typename Index> Index *Expansion::spread(int level, const Leaves &leaves) {
  auto *column = static_cast<Index *>(allocateColumn().data);
  if (!column)
    return nullptr;
  bool isDense = tensor.type.levels[level].kind == SPCC_DENSE;
  Indices coordinates = tensor.coordinates(level);
  uint64_t size = levelSize(tensor.type.levels[level], tensor.sizes());
  auto spreadShare = [=, first = leaves.starts()](int64_t begin, int64_t end) SPCC_INLINE {
    // Whole vectors spare short runs a branch; the next run overwrites the excess.
    constexpr int64_t kStep = 2L * kLanes;
    int64_t lastWhole = first[end] - kStep;
    int64_t next = first[begin];
    uint64_t counted = begin % size;
    for (int64_t entry = begin; entry < end; ++entry) {
      Index coordinate = isDense ? counted : coordinates[entry];
      counted = counted + 1 == size ? 0 : counted + 1;
      int64_t from = std::exchange(next, first[entry + 1]);
      if (next > lastWhole) {
        std::fill(column + from, column + next, coordinate);
        continue;
      }
      do {
        storeLanes(column + from, LanesOf<Index>(coordinate));
        storeLanes(column + from + kLanes, LanesOf<Index>(coordinate));
      } while ((from += kStep) < next);
    }
  };
  forEachShare(tensor.entryCount(level), chunksFor(entries.count),
               [&](int64_t, int64_t begin, int64_t end) {
                 onVectors([=]() SPCC_INLINE { spreadShare(begin, end); });
               });
  return column;
}

template <typename Index>
bool Expansion::joinBlocks(const std::array<Indices, kMaxLevels> &columns) {
  auto levels = levelsOf(tensor.type);
  for (size_t level = 0; level < levels.size(); ++level)
    if (levels[level].part != SPCC_BLOCK)
      entries.coordinates[levels[level].dimension] = columns[level];
  for (size_t level = 0; level < levels.size(); ++level) {
    if (levels[level].part != SPCC_BLOCK)
      continue;
    auto *joined = static_cast<Index *>(allocateColumn().data);
    if (!joined)
      return false;
    Indices inBlock =
        std::exchange(entries.coordinates[levels[level].dimension], Indices::of(joined));
    forEachRange(entries.count, [&](int64_t begin, int64_t end) {
      for (int64_t i = begin; i < end; ++i)
        joined[i] = columns[level][i] * levels[level].block_size + inBlock[i];
    });
  }
  return true;
}

template <typename Index> bool Expansion::expandLevels() {
  entries.count = tensor.spec.valueCount;
  entries.values = tensor.spec.values;
  std::array<Indices, kMaxLevels> columns;
  Leaves leaves;
  for (int level = tensor.type.level_count - 1; level >= 0; --level) {
    bool isStored = leaves.areOnePerEntry() && tensor.type.levels[level].kind != SPCC_DENSE;
    columns[level] =
        isStored ? tensor.coordinates(level) : Indices::of(spread<Index>(level, leaves));
    if (!columns[level].data || !leaves.climb(tensor, level))
      return false;
  }
  return joinBlocks<Index>(columns);
}

template <typename Value> bool Expansion::findNonzeros() {
  const auto *cells = static_cast<const Value *>(tensor.spec.values);
  uint64_t magnitudeBits = info(tensor.type.element).magnitudeBits;
  auto isNonzero = [=](const Value &value) { return !isZero(value, magnitudeBits); };
  int64_t chunks = chunksFor(tensor.spec.valueCount);
  std::array<int64_t, kMaxThreads> starts;
  forEachShare(tensor.spec.valueCount, chunks, [&](int64_t chunk, int64_t begin, int64_t end) {
    starts[chunk] = std::count_if(cells + begin, cells + end, isNonzero);
  });
  for (int64_t chunk = 0; chunk < chunks; ++chunk)
    entries.count += std::exchange(starts[chunk], entries.count);

  int last = tensor.type.rank - 1;
  for (int i = 0; i <= last; ++i) {
    entries.coordinates[i] = allocateColumn();
    if (!entries.coordinates[i].data)
      return false;
  }
  auto *values = static_cast<Value *>(allocate(sizeof(Value)));
  entries.values = values;
  if (!values)
    return false;

  forEachShare(tensor.spec.valueCount, chunks, [&](int64_t chunk, int64_t begin, int64_t end) {
    std::array<uint64_t, SPCC_MAX_RANK> point;
    for (int64_t i = last, rest = begin; i >= 0; rest /= tensor.sizes()[i--])
      point[i] = rest % tensor.sizes()[i];
    for (int64_t cell = begin, found = starts[chunk]; cell < end;) {
      int64_t lineStart = cell - point[last];
      for (int64_t stop = std::min(end, lineStart + tensor.sizes()[last]); cell < stop; ++cell)
        if (isNonzero(cells[cell])) {
          point[last] = cell - lineStart;
          for (int i = 0; i <= last; ++i)
            entries.coordinates[i].set(found, point[i]);
          values[found++] = cells[cell];
        }
      point[last] = 0;
      stepRowMajor(point.data(), tensor.sizes(), last);
    }
  });
  return true;
}

const Entries *Expansion::expand() {
  auto expandColumns = [&] {
    if (isSparse(tensor.type))
      return hasWideSizes(tensor.type) ? expandLevels<uint64_t>() : expandLevels<uint32_t>();
    return withValueType(tensor.type.element,
                         [&]<typename Value>(Value) { return findNonzeros<Value>(); });
  };
  // Only a cursor skips the values that are in a gap or outside the shape.
  if (tensor.spec.valueCount == 0 || tensor.order == Order::Gapped ||
      hasOverhang(tensor.type, tensor.sizes())) {
    if (!list.append(tensor))
      return nullptr;
    entries = list.entries();
  } else if (!expandColumns()) {
    return nullptr;
  }
  bool isCanonical = tensor.order == Order::Canonical;
  entries.combine = isCanonical ? nullptr : info(tensor.type.element).add;
  entries.ascendAlongLines = isCanonical && !hasInvertedBlock(tensor.type);
  entries.order = isCanonical ? &tensor.type : nullptr;
  return &entries;
}

} // namespace spcc::rt
