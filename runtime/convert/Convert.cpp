#include "runtime/convert/Convert.h"

#include "runtime/convert/Expansion.h"
#include "runtime/convert/Recode.h"

#include <algorithm>

namespace spcc::rt {

/// Whether `type` is COO, in the order in which `source` already has its entries.
static bool listsInOrder(const Tensor &source, const Type &type) {
  auto follows = [](const spcc_level &own, const spcc_level &other) {
    return own.dimension == other.dimension && own.part == SPCC_WHOLE && other.part == SPCC_WHOLE;
  };
  return source.order == Order::Canonical && type.level_count > 1 &&
         type.levels[0].kind == SPCC_COMPRESSED && keyEnd(type, 0) == type.level_count &&
         std::ranges::equal(levelsOf(type), levelsOf(source.type), follows);
}

static TensorPtr buildList(const Type &type, const int64_t *sizes, const Entries &entries,
                           const Tensor *donor) {
  TensorPtr list = Tensor::make(type, sizes);
  if (!list || !checkPositionFits(type, entries.count) ||
      !list->allocateArray(Tensor::positionsOf(0), donor))
    return nullptr;
  list->positions(0).set(0, 0);
  list->positions(0).set(1, entries.count);
  list->spec.valueCount = entries.count;
  for (int level = 0; level < type.level_count; ++level)
    if (!recodeCoordinates(*list, level, entries.coordinates[type.levels[level].dimension],
                           entries.count, donor))
      return nullptr;
  list->borrowArray(Tensor::kValues, entries.values);
  return list->copyArray(Tensor::kValues, donor) ? std::move(list) : nullptr;
}

TensorPtr convert(const Tensor &source, const Type &format, const Tensor *donor) {
  Type type = format;
  type.element = source.type.element;
  if (source.order != Order::Canonical || !haveSameLevels(source.type, type)) {
    Expansion expansion(source);
    const Entries *entries = expansion.expand();
    auto *method = listsInOrder(source, type) ? buildList : build;
    return entries ? method(type, source.sizes(), *entries, donor) : nullptr;
  }
  TensorPtr tensor = Tensor::make(type, source.sizes());
  if (!tensor || !recodePattern(*tensor, source, donor))
    return nullptr;
  tensor->borrowArray(Tensor::kValues, source.spec.values);
  return tensor->copyArray(Tensor::kValues, donor) ? std::move(tensor) : nullptr;
}

} // namespace spcc::rt
