#include "runtime/convert/Cache.h"
#include "runtime/mlir/Interface.h"
#include "runtime/tensor/View.h"

#include <algorithm>
#include <bit>

namespace spcc::rt::mlir {
namespace {

enum class Action : uint32_t { Empty, FromReader, Pack, SortCooInPlace };

/// From MLIR's OverheadType.
int32_t decodeWidth(uint32_t code) { return code == 0 ? 64 : 128 >> code; }

/// From MLIR's LevelType. Its code reads every level's coordinates as contiguous.
spcc_level decodeLevel(uint64_t levelType, uint64_t mapping) {
  constexpr std::array kKinds = {
      SPCC_DENSE,      SPCC_DENSE, SPCC_COMPRESSED, SPCC_SINGLETON, SPCC_LOOSE_COMPRESSED,
      SPCC_TWO_OF_FOUR};
  spcc_level level = decodeMapping(mapping);
  level.kind = kKinds[std::countr_zero(levelType >> 16)];
  level.flags = (levelType & (SPCC_NONUNIQUE | SPCC_NONORDERED)) | SPCC_SOA;
  return level;
}

/// The same format with COO's coordinates in one array, as MLIR packs them.
class Interleaved {
public:
  explicit Interleaved(const Type &original) : type(original) {
    std::ranges::transform(levelsOf(original), levels.begin(), [](spcc_level level) {
      level.flags &= ~SPCC_SOA;
      return level;
    });
    type.levels = levels.data();
  }
  Interleaved(const Interleaved &) = delete;

  Type type;

private:
  std::array<spcc_level, kMaxLevels> levels;
};

/// `buffers` has each level's arrays, then the values.
void *pack(const Type &type, const void *const *buffers) {
  Interleaved packed(type);
  Tensor shape(packed.type, type.shape);
  std::array<spcc_level_arrays, kMaxLevels> levels;
  auto take = [&](int index) { return shape.needsArray(index) ? *buffers++ : nullptr; };
  for (int level = 0; level < type.level_count; ++level)
    levels[level] = {take(Tensor::positionsOf(level)), kLongEnough,
                     take(Tensor::coordinatesOf(level)), kLongEnough};
  TensorPtr source = view(packed.type, type.shape, levels.data(), *buffers, kLongEnough);
  return source ? newSparseTensor(&type, SPCC_SPARSE_TO_SPARSE, source.get()) : nullptr;
}

void insert(void *tensor, const uint64_t *levelPoint, const void *value) {
  if (!tensor)
    return;
  std::array<uint64_t, SPCC_MAX_RANK> point{};
  for (const spcc_level &level : levelsOf(static_cast<Tensor *>(tensor)->type))
    point[level.dimension] += *levelPoint++ * weight(level);
  lexInsertAny(tensor, point.data(), value);
}

template <typename T>
void insertRow(void *tensor, const IndexRef &point, T *values, bool *filled,
               std::span<const uint64_t> added) {
  for (uint64_t coordinate : added) {
    point.data()[point.size - 1] = coordinate;
    insert(tensor, point.data(), &values[coordinate]);
    values[coordinate] = {};
    filled[coordinate] = false;
  }
}

template <typename T> VectorRef<T> arrayOf(const void *tensor, int index) {
  const auto *self = static_cast<const Tensor *>(tensor);
  return self ? VectorRef<T>::of(self->array(index), self->arrayLength(index)) : VectorRef<T>{};
}

const Tensor *interleaved(const void *tensor) {
  const auto *self = static_cast<const Tensor *>(tensor);
  return self ? convertCached(*self, Interleaved(self->type).type) : nullptr;
}

} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses, misc-use-internal-linkage)
extern "C" {

void *_mlir_ciface_newSparseTensor(VectorRef<int64_t> *sizes, IndexRef *, IndexRef *levelTypes,
                                   IndexRef *mappings, IndexRef *, uint32_t positionType,
                                   uint32_t coordinateType, uint32_t valueType, Action action,
                                   void *source) {
  // Insertions are sorted when they end.
  if (action == Action::SortCooInPlace)
    return source;
  std::array<spcc_level, kMaxLevels> levels;
  for (int64_t i = 0; i < std::min<int64_t>(levelTypes->size, kMaxLevels); ++i)
    levels[i] = decodeLevel(levelTypes->data()[i], mappings->data()[i]);
  Type type = {decodeElement(valueType),
               static_cast<int32_t>(sizes->size),
               sizes->data(),
               static_cast<int32_t>(levelTypes->size),
               levels.data(),
               decodeWidth(positionType),
               decodeWidth(coordinateType)};
  if (action == Action::Pack)
    return checkType(&type) ? pack(type, static_cast<const void *const *>(source)) : nullptr;
  if (action == Action::FromReader)
    return source ? newSparseTensor(&type, SPCC_SPARSE_TO_SPARSE, source) : nullptr;
  return newSparseTensor(&type, SPCC_EMPTY, nullptr);
}

#define SPCC_DEFINE_INDEX_ADAPTERS(NAME, T)                                                        \
  void _mlir_ciface_sparsePositions##NAME(VectorRef<T> *result, void *tensor, uint64_t level) {    \
    *result = arrayOf<T>(tensor, Tensor::positionsOf(level));                                      \
  }                                                                                                \
  void _mlir_ciface_sparseCoordinates##NAME(VectorRef<T> *result, void *tensor, uint64_t level) {  \
    *result = arrayOf<T>(tensor, Tensor::coordinatesOf(level));                                    \
  }                                                                                                \
  void _mlir_ciface_sparseCoordinatesBuffer##NAME(VectorRef<T> *result, void *tensor,              \
                                                  uint64_t level) {                                \
    *result = arrayOf<T>(interleaved(tensor), Tensor::coordinatesOf(level));                       \
  }
SPCC_FOR_EACH_INDEX(SPCC_DEFINE_INDEX_ADAPTERS)

#define SPCC_DEFINE_VALUE_ADAPTERS(NAME, T)                                                        \
  void _mlir_ciface_sparseValues##NAME(VectorRef<T> *result, void *tensor) {                       \
    *result = arrayOf<T>(tensor, Tensor::kValues);                                                 \
  }                                                                                                \
  void _mlir_ciface_lexInsert##NAME(void *tensor, IndexRef *point, ScalarRef<T> *value) {          \
    insert(tensor, point->data(), value->data());                                                  \
  }                                                                                                \
  void _mlir_ciface_expInsert##NAME(void *tensor, IndexRef *point, VectorRef<T> *values,           \
                                    VectorRef<bool> *filled, IndexRef *added, uint64_t count) {    \
    insertRow(tensor, *point, values->data(), filled->data(), {added->data(), count});             \
  }
SPCC_FOR_EACH_VALUE(SPCC_DEFINE_VALUE_ADAPTERS)

} // extern "C"
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses, misc-use-internal-linkage)

} // namespace spcc::rt::mlir
