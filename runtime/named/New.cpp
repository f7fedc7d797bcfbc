// Making, measuring and freeing the objects of the named entry points.
#include "runtime/convert/Convert.h"
#include "runtime/named/Objects.h"
#include "runtime/tensor/Cursor.h"
#include "runtime/tensor/View.h"

using namespace spcc::rt;

namespace {

/// Generated code asks for signless elements, and gets the source's.
bool checkSource(const Type &type, const Tensor *source, Role role = Role::Tensor) {
  if (!checkHandle(source, role))
    return false;
  Type expected = type;
  if (info(source->type.element).signless == info(type.element).signless)
    expected.element = source->type.element;
  return checkMatches(expected, source->type);
}

TensorPtr makeCoo(const Type &type, const int64_t *sizes) {
  TensorPtr coo = Tensor::make(denseType(type), sizes);
  if (!coo || !coo->attach<EntryList>(type.rank, type.element))
    return nullptr;
  coo->role = Role::Coo;
  return coo;
}

TensorPtr toCoo(const Tensor &source) {
  TensorPtr coo = makeCoo(source.type, source.sizes());
  return coo && pendingEntries(*coo).append(source) ? std::move(coo) : nullptr;
}

TensorPtr toIterator(const Tensor &source) {
  TensorPtr iterator = share(source);
  if (!iterator || !iterator->attach<Cursor>(*iterator))
    return nullptr;
  iterator->role = Role::Iterator;
  return iterator;
}

TensorPtr fromFile(const Type &type, const spcc_file &file) {
  Tensor *tensor = nullptr;
  if (file.read)
    file.read(file.path, &type, &tensor);
  else
    fail(SPCC_INVALID_ARGUMENT, "the file's reader is NULL; pass spcc_tensor_read");
  return TensorPtr(tensor);
}

TensorPtr fromView(const Type &type, const TensorPtr &source) {
  return source ? convert(*source, type) : nullptr;
}

TensorPtr make(const Type &type, spcc_action action, void *source) {
  auto *tensor = static_cast<Tensor *>(source);
  const int64_t *sizes = source ? static_cast<const int64_t *>(source) : type.shape;
  const auto *arrays = static_cast<const spcc_packed_arrays *>(source);
  switch (action) {
  case SPCC_EMPTY:
    return build(type, sizes, EntryList(type.rank, type.element).entries());
  case SPCC_EMPTY_COO:
    return makeCoo(type, sizes);
  case SPCC_FROM_FILE:
    return checkNotNull(source, "the file") ? fromFile(type, *static_cast<spcc_file *>(source))
                                            : nullptr;
  case SPCC_FROM_ARRAYS:
    if (!checkNotNull(source, "the source"))
      return nullptr;
    return fromView(type,
                    view(type, type.shape, arrays->levels, arrays->values, arrays->value_count));
  case SPCC_FROM_DENSE:
    return fromView(type, view(denseType(type), type.shape, nullptr, source, kLongEnough));
  case SPCC_FROM_COO:
    return checkSource(type, tensor, Role::Coo) ? buildPending(*tensor, type) : nullptr;
  case SPCC_SPARSE_TO_SPARSE:
    return checkSource(type, tensor) ? convert(*tensor, type) : nullptr;
  case SPCC_TO_DENSE:
    return checkSource(type, tensor) ? convert(*tensor, denseType(type)) : nullptr;
  case SPCC_TO_COO:
    return checkSource(type, tensor) ? toCoo(*tensor) : nullptr;
  case SPCC_TO_ITERATOR:
    return checkSource(type, tensor) ? toIterator(*tensor) : nullptr;
  }
  fail(SPCC_INVALID_ARGUMENT, "there is no action %d", action);
  return nullptr;
}

bool checkLevel(const Tensor *tensor, uint64_t level) {
  return checkHandle(tensor) && checkBelow(level, tensor->type.level_count, "level");
}

} // namespace

void *newSparseTensor(const spcc_tensor_type *type, spcc_action action, void *source) {
  TensorPtr made = checkType(type) ? make(*type, action, source) : nullptr;
  if (made)
    made->type.element = type->element;
  return made.release();
}

void delSparseTensor(void *tensor) { spcc_tensor_free(static_cast<Tensor *>(tensor)); }
void delSparseTensorCOO(void *coo) { delSparseTensor(coo); }
void delSparseTensorIterator(void *iterator) { delSparseTensor(iterator); }

uint64_t sparseDimSize(void *tensor, uint64_t dimension) {
  const auto *self = static_cast<Tensor *>(tensor);
  return checkTensorOrInserting(self) && checkBelow(dimension, self->type.rank, "dimension")
             ? self->sizes()[dimension]
             : 0;
}

uint64_t sparseLvlSize(void *tensor, uint64_t level) {
  const auto *self = static_cast<Tensor *>(tensor);
  return checkTensorOrInserting(self) && checkBelow(level, self->type.level_count, "level")
             ? levelSize(self->type.levels[level], self->sizes())
             : 0;
}

spcc_status sparsePositions(void *tensor, uint64_t level, const void **positions, uint64_t *count) {
  const auto *self = static_cast<Tensor *>(tensor);
  if (!checkLevel(self, level))
    return toStatus(false);
  give(positions, self->positions(level).data);
  give(count, self->arrayLength(Tensor::positionsOf(level)));
  return SPCC_OK;
}

spcc_status sparseCoordinates(void *tensor, uint64_t level, const void **coordinates,
                              uint64_t *count, uint64_t *stride) {
  const auto *self = static_cast<Tensor *>(tensor);
  if (!checkLevel(self, level))
    return toStatus(false);
  Indices indices = self->coordinates(level);
  give(coordinates, indices.data);
  give(count, indices.data ? self->entryCount(level) : 0);
  give(stride, indices.stride);
  return SPCC_OK;
}

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define SPCC_DEFINE_VALUES(NAME, T)                                                                \
  spcc_status sparseValues##NAME(void *tensor, const T **values, uint64_t *count) {                \
    const auto *self = static_cast<Tensor *>(tensor);                                              \
    if (!checkHandle(self) || !checkValueType(*self, SPCC_##NAME))                                 \
      return toStatus(false);                                                                      \
    give(values, self->spec.values);                                                               \
    give(count, self->spec.valueCount);                                                            \
    return SPCC_OK;                                                                                \
  }
SPCC_FOR_EACH_VALUE(SPCC_DEFINE_VALUES)
// NOLINTEND(bugprone-macro-parentheses)
