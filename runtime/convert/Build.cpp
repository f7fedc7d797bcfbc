#include "runtime/convert/Entries.h"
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

bool fillsByRows(const Type &type) { return type.level_count > 1 && isRows(type); }

bool needsWideIndices(const Type &type, int64_t count) {
  auto isLarge = [](auto size) { return size > UINT32_MAX; };
  double rows = 1;
  if (fillsByRows(type))
    for (const spcc_level &level : levelsOf(type).first(type.level_count - 1))
      rows *= static_cast<double>(levelSize(level, type.shape));
  return isLarge(count) || isLarge(rows) || hasWideSizes(type);
}

/// Fills a draft with arrays that loops can be typed for, then gives `tensor` its own kind.
bool fill(Tensor &tensor, const Entries &entries, const Tensor *donor) {
  Type type = tensor.type;
  std::array<spcc_level, kMaxLevels> levels;
  for (int level = 0; level < type.level_count; ++level) {
    levels[level] = type.levels[level];
    levels[level].flags |= SPCC_SOA;
  }
  type.levels = levels.data();
  bool isWide = type.coordinate_width == 64 || needsWideIndices(type, entries.count);
  type.position_width = type.coordinate_width = isWide ? 64 : 32;

  Tensor draft(type, type.shape);
  Donors donors = {haveSameFormat(type, tensor.type) ? donor : nullptr, donor};
  if (!(fillsByRows(type) ? fillRows : fillLevels)(draft, entries, donors))
    return false;
  tensor.shareArray(Tensor::kValues, draft);
  return recodePattern(tensor, draft, donor);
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
  bool dropsZeros = std::ranges::any_of(
      levelsOf(type), [](const spcc_level &level) { return level.kind == SPCC_TWO_OF_FOUR; });
  if (!tensor || !(dropsZeros ? fillWithoutZeros : fill)(*tensor, entries, donor))
    return nullptr;
  return tensor;
}

} // namespace spcc::rt
