// Sparse tensors side by side in a larger one.
#include "runtime/call/Context.h"
#include "runtime/convert/Expansion.h"
#include "runtime/convert/Recode.h"
#include "runtime/support/Lanes.h"
#include "runtime/support/Parallel.h"

namespace spcc::rt {
namespace {

struct Parts {
  std::span<const Tensor *const> tensors;
  const int64_t *offsets;

  int64_t offset(size_t part, int dimension) const {
    return offsets[part * tensors[part]->type.rank + dimension];
  }
  int64_t entries() const {
    int64_t total = 0;
    for (const Tensor *part : tensors)
      total += part->spec.valueCount;
    return total;
  }
};

/// Some consecutive rows of one part.
template <typename Index> struct Strip {
  /// From its first row on.
  const Index *positions;
  const Index *coordinates;
  const void *values;
  /// Of the whole part.
  uint64_t entries;
  Index shift;
};

template <typename Index>
SPCC_INLINE inline void copyShifted(Index *target, const Index *source, int64_t count,
                                    Index shift) {
#pragma clang loop vectorize_width(kLanes) interleave_count(2)
  for (int64_t i = 0; i < count; ++i)
    target[i] = source[i] + shift;
}

/// For parts and a result in one format like CSR. A *band* is a run of the result's rows that all
/// cross the same parts.
template <typename Index> class RowPlacer {
  using Strip = rt::Strip<Index>;

public:
  RowPlacer(Tensor &tensor, Parts parts)
      : tensor(tensor), parts(parts), last(tensor.type.level_count - 1) {}

  bool place(const Tensor *donor) {
    for (int level = 0; level < last; ++level)
      if (!countFixedEntries(tensor, level))
        return false;
    int64_t entries = tensor.spec.valueCount = tensor.spec.levels[last].entryCount =
        parts.entries();
    int64_t rows = tensor.parentCount(last);
    int64_t chunks = chunksFor((entries + rows) / 2);
    Array strips = Array::of<Strip>(chunks * std::ssize(parts.tensors));
    if (!strips || !checkPositionFits(tensor.type, entries) ||
        !tensor.allocateArray(Tensor::positionsOf(last), donor) ||
        !tensor.allocateArray(Tensor::coordinatesOf(last), donor) ||
        !tensor.allocateArray(Tensor::kValues, donor))
      return false;
    positionsOf(tensor)[0] = 0;
    auto start = [&](int64_t chunk) {
      return balancedStart(rows, chunks, chunk,
                           [&](int64_t row) { return entriesBefore(row) + row; });
    };
    return rows == 0 || forEachChunk(chunks, [&](int64_t chunk) {
             placeRows(chunk == 0 ? 0 : start(chunk), chunk + 1 == chunks ? rows : start(chunk + 1),
                       strips.template data<Strip>() + chunk * parts.tensors.size());
             return true;
           });
  }

private:
  /// Where a row of the result stands to a part.
  struct Crossing {
    int64_t rowsBefore = 0;
    bool isInside = true;
    /// For how many rows that stays so, at least.
    int64_t lasts = 1;
  };

  Index *positionsOf(const Tensor &own) const {
    return static_cast<Index *>(own.positions(last).data);
  }
  Index *coordinatesOf(const Tensor &own) const {
    return static_cast<Index *>(own.coordinates(last).data);
  }

  Crossing cross(size_t part, int64_t row) const {
    Crossing crossing;
    for (int level = 0; level < last; ++level) {
      int dimension = tensor.type.levels[level].dimension;
      int64_t rowsPerStep = tensor.parentCount(last) / tensor.entryCount(level);
      int64_t own = row / rowsPerStep;
      row %= rowsPerStep;
      int64_t size = parts.tensors[part]->sizes()[dimension];
      int64_t inPart = own - parts.offset(part, dimension);
      crossing.rowsBefore *= size;
      crossing.lasts = tensor.sizes()[dimension] - own;
      if (!crossing.isInside)
        continue;
      crossing.rowsBefore += std::clamp<int64_t>(inPart, 0, size);
      crossing.isInside = inPart >= 0 && inPart < size;
      if (inPart < size)
        crossing.lasts = inPart < 0 ? -inPart : size - inPart;
    }
    return crossing;
  }

  int64_t entriesBefore(int64_t row) const {
    if (row == tensor.parentCount(last))
      return tensor.spec.valueCount;
    int64_t entries = 0;
    for (size_t part = 0; part < parts.tensors.size(); ++part)
      entries += positionsOf(*parts.tensors[part])[cross(part, row).rowsBefore];
    return entries;
  }

  void placeRows(int64_t row, int64_t end, Strip *strips) const {
    uint64_t limit = entriesBefore(end);
    for (uint64_t next = entriesBefore(row); row < end; next = positionsOf(tensor)[row]) {
      int64_t height = end - row;
      size_t count = 0;
      for (size_t part = 0; part < parts.tensors.size(); ++part) {
        Crossing crossing = cross(part, row);
        height = std::min(height, crossing.lasts);
        if (const Tensor &own = *parts.tensors[part]; crossing.isInside)
          strips[count++] = {
              positionsOf(own) + crossing.rowsBefore, coordinatesOf(own), own.spec.values,
              static_cast<uint64_t>(own.spec.valueCount),
              static_cast<Index>(parts.offset(part, tensor.type.levels[last].dimension))};
      }
      onVectors([&]() SPCC_INLINE {
        withValueType(tensor.type.element, [&]<typename Value>(Value) SPCC_INLINE {
          placeBand<Value>({strips, count}, positionsOf(tensor) + row + 1, height, next, limit);
        });
      });
      row += height;
    }
  }

  /// Entries go from `next` on. Until `limit`, whatever comes later overwrites an excess.
  template <typename Value>
  SPCC_INLINE void placeBand(std::span<const Strip> strips, Index *ends, int64_t height,
                             uint64_t next, uint64_t limit) const {
    Index *coordinates = coordinatesOf(tensor);
    auto *values = static_cast<Value *>(tensor.spec.values);
    auto copy = [&](const Strip &strip, uint64_t from, uint64_t count) SPCC_INLINE {
      const auto *source = static_cast<const Value *>(strip.values) + from;
      // A fixed length spares a short row its mispredicted branch.
      constexpr uint64_t kShortRow = 2UL * kLanes;
      if (count <= kShortRow && from + kShortRow <= strip.entries && next + kShortRow <= limit) {
        for (uint64_t i : {0, kLanes})
          storeLanes(coordinates + next + i, loadLanes(strip.coordinates + from + i) + strip.shift);
        std::memcpy(values + next, source, kShortRow * sizeof(Value));
      } else {
        copyShifted(coordinates + next, strip.coordinates + from, count, strip.shift);
        std::copy_n(source, count, values + next);
      }
      next += count;
    };
    if (strips.size() == 1) {
      const Index *own = strips[0].positions;
      copyShifted<Index>(ends, own + 1, height, next - own[0]);
      return copy(strips[0], own[0], own[height] - own[0]);
    }
    for (int64_t row = 0; row < height; ++row) {
      for (const Strip &strip : strips)
        copy(strip, strip.positions[row], strip.positions[row + 1] - strip.positions[row]);
      ends[row] = next;
    }
  }

  Tensor &tensor;
  Parts parts;
  int last;
};

/// For any formats: one list of all the entries.
template <typename Index>
TensorPtr placeEntries(const Tensor &shape, Parts parts, const Tensor *donor) {
  int rank = shape.type.rank;
  int64_t room = parts.entries();
  Array coordinates = Array::of<Index>(room * rank);
  Array values = Array::allocate(room, shape.valueBytes());
  if (!coordinates || !values)
    return nullptr;
  Entries all;
  all.values = values.data();
  all.ascendAlongLines = true;
  all.order = &shape.type;
  int outermost = shape.type.levels[0].dimension;
  int64_t reached = 0;
  for (size_t part = 0; part < parts.tensors.size(); ++part) {
    Expansion expansion(*parts.tensors[part]);
    const Entries *own = expansion.expand();
    if (!own)
      return nullptr;
    for (int dimension = 0; dimension < rank; ++dimension) {
      Index *column = coordinates.data<Index>() + dimension * room;
      all.coordinates[dimension] = Indices::of(column);
      copyIndices(Indices::of(column + all.count), own->coordinates[dimension], own->count,
                  parts.offset(part, dimension));
    }
    copyBytes(advance(values.data(), all.count * shape.valueBytes()), own->values,
              own->count * shape.valueBytes());
    all.count += own->count;
    all.ascendAlongLines &= own->ascendAlongLines;
    if (!own->follow(shape.type) || parts.offset(part, outermost) < reached)
      all.order = nullptr;
    reached = parts.offset(part, outermost) + parts.tensors[part]->sizes()[outermost];
  }
  return build(shape.type, shape.sizes(), all, donor);
}

TensorPtr place(const Type &type, const int64_t *sizes, Parts parts, const Tensor *donor) {
  TensorPtr tensor = Tensor::make(type, sizes);
  if (!tensor)
    return nullptr;
  bool isWide = hasWideSizes(tensor->type);
  int32_t width = type.coordinate_width;
  auto isAlike = [&](const Tensor *part) { return haveSameFormat(part->type, type); };
  if (!isRows(type) || type.position_width != width || width < (isWide ? 64 : 32) ||
      !std::ranges::all_of(parts.tensors, isAlike))
    return (isWide ? placeEntries<uint64_t> : placeEntries<uint32_t>)(*tensor, parts, donor);
  bool isPlaced = width == 32 ? RowPlacer<uint32_t>(*tensor, parts).place(donor)
                              : RowPlacer<uint64_t>(*tensor, parts).place(donor);
  return isPlaced ? std::move(tensor) : nullptr;
}

} // namespace

spcc_tensor *spcc_rt_place(Context *context, const spcc_tensor_type *type, const int64_t *sizes,
                           int64_t count, const spcc_tensor *const *parts, const int64_t *offsets,
                           int64_t result) {
  return context->own(
      place(*type, sizes, {std::span(parts, count), offsets}, context->donor(result)));
}

} // namespace spcc::rt
