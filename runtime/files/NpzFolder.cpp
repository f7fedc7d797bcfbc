// SciPy's sparse .npz is a zip of .npy arrays: format, shape, data, and the
// index arrays of that format. `spcc run` unzips it; this reads the folder.
#include "runtime/files/EntryTable.h"
#include "runtime/files/Formats.h"
#include "runtime/files/NpyArray.h"

#include <algorithm>
#include <cinttypes>
#include <climits>
#include <unistd.h>

namespace spcc::rt {
namespace {

/// One of the arrays, as integers or as the wanted element.
struct Member : NpyArray {
  int64_t operator[](int64_t i) const { return values.data<int64_t>()[i]; }

  Array values;
};

class NpzReader {
public:
  NpzReader(const char *folder, const Type &type, Progress *progress)
      : folder(folder), type(type), progress(progress) {}

  TensorPtr read() {
    NpyArray format;
    Member shape;
    if (!open("format", format) || !load("shape", SPCC_I64, shape) ||
        !load("data", type.element, data))
      return nullptr;
    sizes = {shape.values.data<int64_t>(), static_cast<size_t>(shape.size())};
    if (!check(sizes.size() <= SPCC_MAX_RANK && !sizes.empty() && std::ranges::min(sizes) >= 0,
               "shape") ||
        !checkShape(sizes, type))
      return nullptr;
    table = EntryTable(type.element, sizes);
    if (!table.reserve(data.size()) || !readEntries(format))
      return nullptr;
    return build(type, sizes.data(), table.entries());
  }

private:
  std::array<char, PATH_MAX> pathOf(const char *name) const {
    std::array<char, PATH_MAX> path;
    std::snprintf(path.data(), path.size(), "%s/%s.npy", folder, name);
    return path;
  }

  bool has(const char *name) const { return access(pathOf(name).data(), F_OK) == 0; }

  bool open(const char *name, NpyArray &array) const {
    if (!has(name))
      return fail(SPCC_FILE_ERROR, "found no %s.npy, which scipy.sparse.save_npz writes", name);
    Source source(progress);
    return (source.open(pathOf(name).data()) && array.read(source)) || failWithin("%s.npy: ", name);
  }

  bool load(const char *name, spcc_element element, Member &member) const {
    if (!open(name, member))
      return false;
    member.values = member.takeAs(element);
    return member.values || failWithin("%s.npy: ", name);
  }

  static bool check(bool isValid, const char *name) {
    return isValid || fail(SPCC_FILE_ERROR, "%s.npy does not agree with the other arrays", name);
  }

  bool add(const uint64_t *point, int64_t valueIndex) {
    for (size_t d = 0; d < sizes.size(); ++d)
      if (point[d] >= static_cast<uint64_t>(sizes[d]))
        return fail(SPCC_FILE_ERROR,
                    "the coordinate %" PRId64 " is out of range: dimension %zu has size %" PRId64,
                    static_cast<int64_t>(point[d]), d, sizes[d]);
    int64_t bytes = info(type.element).bytes;
    // There is room for all of the data.
    std::memcpy(table.append(point), advance(data.values.data(), valueIndex * bytes), bytes);
    return true;
  }

  bool readEntries(const NpyArray &format) {
    if (format.isString("coo"))
      return readCoordinates();
    if (format.isString("csr") || format.isString("bsr") || format.isString("csc"))
      return readCompressed(format.isString("csc"));
    if (format.isString("dia"))
      return readDiagonals();
    return fail(SPCC_FILE_ERROR, "format.npy names none of csr, csc, coo, bsr and dia");
  }

  bool readCoordinates() {
    int64_t count = data.size(), rank = sizes.size();
    // A matrix has "row" and "col"; "coords" has all dimensions, one after another.
    Member first, second;
    bool isSplit = !has("coords");
    if (isSplit
            ? !load("row", SPCC_I64, first) || !load("col", SPCC_I64, second) ||
                  !check(rank == 2 && first.size() == count && second.size() == count, "row")
            : !load("coords", SPCC_I64, first) || !check(first.size() == rank * count, "coords"))
      return false;
    std::array<uint64_t, SPCC_MAX_RANK> point{};
    for (int64_t i = 0; i < count; ++i) {
      for (int64_t d = 0; d < rank; ++d)
        point[d] = isSplit && d == 1 ? second[i] : first[d * count + i];
      if (!add(point.data(), i))
        return false;
    }
    return true;
  }

  /// CSR is BSR with 1x1 blocks, and a vector is its one row.
  bool readCompressed(bool byColumns) {
    Member positions, indices;
    if (!load("indptr", SPCC_I64, positions) || !load("indices", SPCC_I64, indices) ||
        !check(sizes.size() <= 2, "shape"))
      return false;
    bool hasBlocks = data.shape().size() == 3, isVector = sizes.size() == 1;
    int64_t height = hasBlocks ? data.shape()[1] : 1, width = hasBlocks ? data.shape()[2] : 1;
    int64_t lines = positions.size() - 1, blockCells = 0;
    if (!check(!__builtin_mul_overflow(height, width, &blockCells) && blockCells > 0 &&
                   data.size() / blockCells == indices.size(),
               "data") ||
        !check(lines == (isVector ? 1 : sizes[byColumns]) / height && positions[0] == 0 &&
                   std::ranges::is_sorted(std::span(positions.values.data<int64_t>(), lines + 1)) &&
                   positions[lines] <= indices.size(),
               "indptr"))
      return false;
    for (int64_t line = 0; line < lines; ++line)
      for (int64_t cell = positions[line] * blockCells; cell < positions[line + 1] * blockCells;
           ++cell) {
        int64_t start = 0;
        if (!check(!__builtin_mul_overflow(indices[cell / blockCells], width, &start), "indices"))
          return false;
        std::array<uint64_t, 2> point{};
        point[0] = line * height + cell % blockCells / width;
        point[1] = static_cast<uint64_t>(start) + cell % width;
        if (byColumns || isVector)
          std::swap(point[0], point[1]);
        if (!add(point.data(), cell))
          return false;
      }
    return true;
  }

  /// data[k][j] is the cell of column j on the diagonal offsets[k], if there is one.
  bool readDiagonals() {
    Member offsets;
    if (!load("offsets", SPCC_I64, offsets) ||
        !check(sizes.size() == 2 && data.shape().size() == 2 && data.shape()[0] == offsets.size(),
               "offsets"))
      return false;
    int64_t length = data.shape()[1];
    for (int64_t i = 0; i < data.size(); ++i) {
      uint64_t column = i % length, row = column - offsets[i / length];
      bool isInside = std::cmp_less(row, sizes[0]) && std::cmp_less(column, sizes[1]);
      if (isInside && !add(std::array{row, column}.data(), i))
        return false;
    }
    return true;
  }

  const char *folder;
  const Type &type;
  Progress *progress;
  Member data;
  std::span<const int64_t> sizes;
  EntryTable table;
};

} // namespace

TensorPtr readNpzFolder(const char *folder, const Type &type, Progress *progress) {
  return NpzReader(folder, type, progress).read();
}

} // namespace spcc::rt
