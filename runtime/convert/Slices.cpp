// Lays out a frozen matrix as slices. Rows of equal length end together, so that loops over them
// are predictable, and can run side by side.
#include "runtime/convert/Cache.h"
#include "runtime/convert/Convert.h"
#include "runtime/convert/RadixSort.h"
#include "runtime/convert/Tiling.h"

#include <bit>

namespace spcc::rt {
namespace {

/// Of a row, within one panel.
struct Piece {
  uint32_t row, origin, length;
};

/// The attachment of the cached copy.
struct SlicedMatrix : Slices {
  Array shareArray, sliceArray, rowArray, lengthArray, originArray, coordinateArray, valueArray;
};

class Slicer {
public:
  Slicer(const Tensor &matrix, SlicedMatrix &sliced, Layout layout, Tiling tiling)
      : matrix(matrix), rows(matrix), sliced(sliced), tiling(tiling), height(layout.height),
        blocks(layout.blocks), rowWork(layout.rowWork) {}

  int64_t paddedEntries() const { return stepCount * height; }

  bool placePieces() {
    int64_t windows = rows.count / tiling.windowRows + blocks;
    int64_t panels = (rows.length + tiling.panelColumns - 1) / tiling.panelColumns;
    int64_t room = tiling.pieces / height + kKinds * windows * panels;
    Array scratch = Array::of<uint32_t>(5 * tiling.windowRows);
    Array pieces = Array::of<Piece>(tiling.windowRows);
    Array counters = Array::of<int64_t>(kRadixCounters);
    auto make = [](Array &array, int64_t count, int64_t itemBytes) {
      return static_cast<bool>(array = Array::allocate(count, itemBytes));
    };
    if (!scratch || !pieces || !counters || !make(sliced.sliceArray, room, sizeof(Slice)) ||
        !make(sliced.shareArray, blocks + 1, 4) || !make(sliced.rowArray, room * height, 4) ||
        !make(sliced.lengthArray, room * height, 4) || !make(sliced.originArray, room * height, 4))
      return false;
    sliced.shares = sliced.shareArray.data<uint32_t>();
    sliced.slices = sliced.sliceArray.data<Slice>();
    sliced.rows = sliced.rowArray.data<uint32_t>();
    sliced.lengths = sliced.lengthArray.data<uint32_t>();
    sliced.origins = sliced.originArray.data<uint32_t>();

    auto placeWindow = [&](int64_t first, int64_t end) {
      std::span cursors(scratch.data<uint32_t>(), end - first);
      std::copy(rows.positions + first, rows.positions + end, cursors.data());
      for (int64_t panel = 1; panel <= panels; ++panel)
        placePanel(takePanel(first, cursors, panel * tiling.panelColumns, pieces.data<Piece>()),
                   cursors.data() + cursors.size(), counters.data<int64_t>());
    };
    // No window spans two blocks, so that they never store into one cache line by turns.
    auto *shares = sliced.shareArray.data<uint32_t>();
    shares[0] = 0;
    for (int64_t block = 1, first = 0; block <= blocks; shares[block++] = sliceCount) {
      int64_t count = spcc_rt_cut_rows(&matrix, rowWork, block, blocks) - first;
      int64_t parts = (count + tiling.windowRows - 1) / tiling.windowRows;
      for (int64_t part = 0; part < parts; ++part)
        placeWindow(first + chunkStart(count, parts, part),
                    first + chunkStart(count, parts, part + 1));
      first += count;
    }
    return true;
  }

  template <typename Coordinate> bool copyEntries() {
    int64_t count = paddedEntries();
    sliced.coordinateArray = Array::of<Coordinate>(count + tiling.prefetchDistance);
    sliced.valueArray = Array::allocate(count, matrix.valueBytes());
    if (!sliced.coordinateArray || !sliced.valueArray)
      return false;
    sliced.coordinates = sliced.coordinateArray.data();
    sliced.values = sliced.valueArray.data();
    interleave(rows.coordinates, sliced.coordinateArray.data<Coordinate>());
    std::fill_n(sliced.coordinateArray.data<Coordinate>() + count, tiling.prefetchDistance, 0);
    withValueType(matrix.type.element, [&]<typename Value>(Value) {
      interleave(static_cast<const Value *>(matrix.value(0)), sliced.valueArray.data<Value>());
    });
    return true;
  }

private:
  /// A piece may or may not resume its row, and finish it.
  static constexpr uint32_t kKinds = 4;
  uint32_t kindOf(Piece piece) const {
    return (piece.origin != rows.positions[piece.row] ? 2 : 0) +
           (piece.origin + piece.length == rows.positions[piece.row + 1] ? 1 : 0);
  }

  /// Moves the cursors of a window's rows up to a column. Empty rows are in the last panel.
  std::span<Piece> takePanel(uint32_t row, std::span<uint32_t> cursors, int64_t endColumn,
                             Piece *pieces) const {
    bool isLast = endColumn >= rows.length;
    size_t count = 0;
    for (uint32_t &cursor : cursors) {
      uint32_t end = rows.positions[row + 1];
      uint32_t origin = std::exchange(cursor, isLast ? end : cursor);
      while (cursor < end && rows.coordinates[cursor] < endColumn)
        ++cursor;
      if (cursor > origin || (isLast && rows.positions[row] == end))
        pieces[count++] = {row, origin, cursor - origin};
      ++row;
    }
    return {pieces, count};
  }

  void placePanel(std::span<Piece> pieces, uint32_t *scratch, int64_t *counters) {
    auto count = std::ssize(pieces);
    Keyed<uint32_t, uint32_t> order{scratch, scratch + count};
    Keyed<uint32_t, uint32_t> spare{scratch + 2 * count, scratch + 3 * count};
    // Longer pieces are too few to be worth telling apart.
    constexpr uint32_t kLongest = 1 << 20;
    uint32_t longest = 0;
    for (Piece piece : pieces)
      longest = std::clamp(piece.length, longest, kLongest);
    int lengthBits = std::bit_width(longest);
    for (int64_t i = 0; i < count; ++i) {
      order.keys[i] =
          kindOf(pieces[i]) << lengthBits | (longest - std::min(pieces[i].length, longest));
      order.items[i] = i;
    }
    // A row that has a slice to itself is mostly long or wide, and gains more from its place.
    if (height > 1 || tiling.panelColumns < rows.length)
      radixSort(order, spare, count, lengthBits + 2, 1, counters);
    for (int64_t begin = 0, end = 0; begin < count; begin = end) {
      while (end < std::min(begin + height, count) &&
             order.keys[end] >> lengthBits == order.keys[begin] >> lengthBits)
        ++end;
      addSlice(pieces, {order.items + begin, order.items + end});
    }
  }

  bool isShifted(Piece first, Piece other, int64_t distance) const {
    auto columns = [&](Piece piece) {
      return std::span(rows.coordinates + piece.origin, piece.length);
    };
    return other.row == first.row + distance &&
           std::ranges::equal(columns(first), columns(other),
                              [=](uint32_t a, uint32_t b) { return b == a + distance; });
  }

  void addSlice(std::span<const Piece> pieces, std::span<const uint32_t> chosen) {
    uint32_t kind = kindOf(pieces[chosen.front()]);
    Slice slice{static_cast<uint32_t>(stepCount),
                UINT32_MAX,
                0,
                kind >= 2,
                kind % 2 == 1,
                kind == 1 && height > 1 && std::ssize(chosen) == height};
    Piece first = pieces[chosen.front()];
    for (int64_t i = 0, slot = sliceCount * height; i < height; ++i, ++slot) {
      Piece piece = pieces[chosen[std::min(i, std::ssize(chosen) - 1)]];
      sliced.rowArray.data<uint32_t>()[slot] = piece.row;
      sliced.lengthArray.data<uint32_t>()[slot] = piece.length;
      sliced.originArray.data<uint32_t>()[slot] = piece.origin;
      slice.isDiagonal = slice.isDiagonal && isShifted(first, piece, i);
      slice.fullSteps = std::min(slice.fullSteps, piece.length);
      slice.steps = std::max(slice.steps, piece.length);
    }
    sliced.sliceArray.data<Slice>()[sliceCount++] = slice;
    stepCount += slice.steps;
  }

  template <typename From, typename To> void interleave(const From *source, To *target) const {
    forEachChunk(blocks, [=, this, height = height](int64_t block) {
      for (int64_t number = sliced.shares[block]; number < sliced.shares[block + 1]; ++number) {
        Slice slice = sliced.slices[number];
        for (int64_t i = 0, slot = number * height; i < height; ++i, ++slot) {
          To *next = target + slice.firstStep * height + i;
          const From *entries = source + sliced.origins[slot];
          for (uint32_t step = 0, length = sliced.lengths[slot]; step < slice.steps; ++step)
            next[step * height] = step < length ? static_cast<To>(entries[step]) : To{};
        }
      }
      return true;
    });
  }

  const Tensor &matrix;
  Rows rows;
  SlicedMatrix &sliced;
  Tiling tiling;
  int64_t height, blocks, rowWork;
  int64_t sliceCount = 0, stepCount = 0;
};

/// Calls with ever new widths must not make ever new copies.
bool hasRoomForCopy(const Tensor &source) {
  int64_t room = 8;
  for (const Tensor *copy = source.cache.load(std::memory_order_acquire); copy; copy = copy->next)
    room -= copy->layout.kind == Layout::Sliced;
  return room > 0;
}

TensorPtr slice(const Tensor &source, const Type &format, Layout layout) {
  if (!hasRoomForCopy(source))
    return nullptr;
  TensorPtr copy = Tensor::make(format, source.sizes());
  SlicedMatrix *sliced = copy ? copy->attach<SlicedMatrix>() : nullptr;
  if (!sliced)
    return nullptr;
  Type wide = format;
  wide.coordinate_width = 32;
  TensorPtr matrix = isIn(source, wide) ? share(source) : convert(source, wide);
  Tiling tiling;
  if (!matrix || !chooseTiling(Rows(*matrix), layout, tiling))
    return nullptr;

  sliced->prefetchDistance = tiling.prefetchDistance;
  Slicer slicer(*matrix, *sliced, layout, tiling);
  if (!slicer.placePieces())
    return nullptr;
  // A row far longer than the others would keep a whole slice busy.
  constexpr int64_t kAnyPadding = 64;
  if (slicer.paddedEntries() > 2 * Rows(*matrix).entries() + kAnyPadding) {
    copy->dropAttachment();
    return copy;
  }
  bool isCopied = format.coordinate_width == 16 ? slicer.copyEntries<uint16_t>()
                                                : slicer.copyEntries<uint32_t>();
  return isCopied ? std::move(copy) : nullptr;
}

} // namespace

const Slices *spcc_rt_slices(spcc_tensor *matrix, const spcc_tensor_type *rows, int64_t height,
                             int64_t columnBytes, bool maySplitRows, int64_t blocks,
                             int64_t rowWork) {
  int64_t entries = matrix->spec.valueCount;
  if (!matrix->isFrozen || entries == 0 ||
      std::max({entries, matrix->sizes()[0], matrix->sizes()[1]}) > INT32_MAX)
    return nullptr;
  Layout layout{Layout::Sliced, static_cast<uint8_t>(height),  columnBitsOf(columnBytes),
                maySplitRows,   static_cast<uint32_t>(blocks), static_cast<uint32_t>(rowWork)};
  const Tensor *copy = cached(*matrix, *rows, layout, slice);
  return copy ? copy->attachment.data<SlicedMatrix>() : nullptr;
}

int64_t spcc_rt_cut_rows(const spcc_tensor *matrix, int64_t rowWork, int64_t block,
                         int64_t blocks) {
  int64_t height = std::max(matrix->type.levels[0].block_size, 1);
  int64_t rows = matrix->entryCount(0);
  int64_t entries = matrix->entryCount(1);
  int64_t entryWork = matrix->spec.valueCount / std::max<int64_t>(entries, 1);
  int64_t first = balancedStart(rows, blocks, block, [&](int64_t row) {
    return entryWork * (row < rows ? matrix->children(1, row).begin : entries) +
           rowWork * height * row;
  });
  return std::min(first * height, matrix->sizes()[matrix->type.levels[0].dimension]);
}

} // namespace spcc::rt
