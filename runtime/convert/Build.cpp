#include "runtime/convert/Expansion.h"
#include "runtime/convert/Fill.h"
#include "runtime/convert/Recode.h"
#include "runtime/support/Parallel.h"

namespace spcc::rt {
namespace {

template <typename Value> void scatterIntoCells(Tensor &dense, const Entries &entries) {
  auto *cells = static_cast<Value *>(dense.spec.values);
  const auto *values = static_cast<const Value *>(entries.values);
  // Repeated entries must be combined in order.
  int64_t chunks = entries.combine ? 1 : chunksFor(entries.count);
  forEachShare(entries.count, chunks, [&](int64_t, int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) {
      int64_t offset = 0;
      for (int dimension = 0; dimension < dense.type.rank; ++dimension)
        offset = offset * dense.sizes()[dimension] + entries.coordinates[dimension][i];
      // Adding to the first zero would lose the sign of a negative one.
      if (entries.combine && !isZero(cells[offset], UINT64_MAX))
        entries.combine(&cells[offset], &values[i]);
      else
        cells[offset] = values[i];
    }
  });
}

TensorPtr buildDense(const Type &type, const int64_t *sizes, const Entries &entries,
                     const Tensor *donor) {
  TensorPtr tensor = makeDense(type, sizes, donor);
  if (tensor) {
    zeroBytes(tensor->spec.values, tensor->spec.valueCount * tensor->valueBytes());
    withValueType(type.element,
                  [&]<typename Value>(Value) { scatterIntoCells<Value>(*tensor, entries); });
  }
  return tensor;
}

/// Whether the format has more than one row, and few enough to number in 32 bits.
bool suitsFillRows(const Type &type) {
  if (type.level_count == 1 || !isRows(type))
    return false;
  double rows = 1;
  for (const spcc_level &level : levelsOf(type).first(type.level_count - 1))
    rows *= static_cast<double>(levelSize(level, type.shape));
  return rows <= UINT32_MAX;
}

int32_t workingWidth(const Type &type, const Entries &entries) {
  return entries.count > UINT32_MAX || hasWideSizes(type) ? 64 : 32;
}

/// For COO, from entries in its order: they are its arrays as they come.
bool fillList(Tensor &list, const Entries &entries, const Tensor *donor) {
  if (!checkPositionFits(list.type, entries.count) ||
      !list.allocateArray(Tensor::positionsOf(0), donor))
    return false;
  list.positions(0).set(0, 0);
  list.positions(0).set(1, entries.count);
  std::array<Indices, kMaxLevels> columns;
  for (int level = 0; level < list.type.level_count; ++level) {
    list.spec.valueCount = list.spec.levels[level].entryCount = entries.count;
    columns[level] = entries.coordinates[list.type.levels[level].dimension];
  }
  list.borrowArray(Tensor::kValues, entries.values);
  return recodeCoordinates(list, columns.data(), donor) && list.copyArray(Tensor::kValues, donor);
}

/// Fills a draft with arrays that loops can be typed for, then gives `tensor` its own kind.
bool fill(Tensor &tensor, const Entries &entries, const Tensor *donor) {
  Type type = tensor.type;
  if (entries.follow(type) && type.level_count > 1 && type.levels[0].kind == SPCC_COMPRESSED &&
      keyEnd(type, 0) == type.level_count)
    return fillList(tensor, entries, donor);
  std::array<spcc_level, kMaxLevels> levels;
  for (int level = 0; level < type.level_count; ++level) {
    levels[level] = type.levels[level];
    levels[level].flags |= SPCC_SOA;
  }
  type.levels = levels.data();
  type.position_width = type.coordinate_width = workingWidth(type, entries);

  Tensor draft(type, type.shape);
  Donors donors = {haveSameFormat(type, tensor.type) ? donor : nullptr, donor};
  if (!(type.coordinate_width == 32 && suitsFillRows(type) ? fillRows : fillLevels)(draft, entries,
                                                                                    donors))
    return false;
  tensor.shareArray(Tensor::kValues, draft);
  return recodePattern(tensor, draft, donor);
}

/// Whether a matrix that is not to be rows, such as COO or DCSR, sorts fastest as rows.
bool sortsAsRows(const Type &type, const Entries &entries) {
  if (type.rank != 2 || type.level_count != 2 || isRows(type) || entries.follow(type) ||
      type.shape[type.levels[0].dimension] > 2 * entries.count)
    return false;
  Indices rows = entries.coordinates[type.levels[0].dimension];
  return withIndexType(rows.width, [&]<typename Index>(Index) {
    const auto *row = static_cast<const Index *>(rows.data);
    for (int64_t i = 1; i < entries.count; ++i)
      if (row[i * rows.stride] < row[(i - 1) * rows.stride])
        return true;
    return false;
  });
}

bool fillByWayOfRows(Tensor &tensor, const Entries &entries, const Tensor *donor) {
  std::array<spcc_level, 2> levels = {
      {{SPCC_DENSE, tensor.type.levels[0].dimension, 0, SPCC_WHOLE, 0},
       {SPCC_COMPRESSED, tensor.type.levels[1].dimension, 0, SPCC_WHOLE, 0}}};
  int32_t width = workingWidth(tensor.type, entries);
  Tensor rows({tensor.type.element, 2, nullptr, 2, levels.data(), width, width}, tensor.sizes());
  Expansion expansion(rows);
  const Entries *sorted = fill(rows, entries, nullptr) ? expansion.expand() : nullptr;
  return sorted && fill(tensor, *sorted, donor);
}

bool fillWithoutZeros(Tensor &tensor, const Entries &entries, const Tensor *donor) {
  EntryList list(tensor.type.rank, tensor.type.element);
  if (!list.appendNonzeros(entries))
    return false;
  Entries nonzeros = list.entries();
  nonzeros.combine = entries.combine;
  return fill(tensor, nonzeros, donor);
}

} // namespace

TensorPtr build(const Type &type, const int64_t *sizes, const Entries &entries,
                const Tensor *donor) {
  if (!isSparse(type))
    return buildDense(type, sizes, entries, donor);
  TensorPtr tensor = Tensor::make(type, sizes);
  if (!tensor)
    return nullptr;
  bool dropsZeros = std::ranges::any_of(
      levelsOf(type), [](const spcc_level &level) { return level.kind == SPCC_TWO_OF_FOUR; });
  auto *method = dropsZeros ? fillWithoutZeros : fill;
  if (!dropsZeros && sortsAsRows(tensor->type, entries))
    method = fillByWayOfRows;
  return method(*tensor, entries, donor) ? std::move(tensor) : nullptr;
}

} // namespace spcc::rt
