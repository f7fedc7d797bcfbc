#include "runtime/tensor/Tensor.h"

#include "runtime/support/Parallel.h"

using namespace spcc::rt;

void TensorDeleter::operator()(Tensor *tensor) const { destroyInBuffer(tensor); }

TensorPtr Tensor::make(const Type &type, const int64_t *sizes) {
  for (int i = 0; i < type.rank; ++i)
    if (sizes[i] < 0) {
      fail(SPCC_INVALID_ARGUMENT, "dimension %d has size %ld, but needs one of 0 or more", i,
           sizes[i]);
      return nullptr;
    }
  Array memory = Array::of<Tensor>(1);
  return TensorPtr(memory ? new (memory.detach()->data()) Tensor(type, sizes) : nullptr);
}

Tensor::spcc_tensor(const Type &type, const int64_t *sizes) { setType(type, sizes); }

Tensor::~spcc_tensor() {
  dropAttachment();
  dropCache();
  releaseArrays();
}

void Tensor::setType(const Type &newType, const int64_t *newSizes) {
  type = newType;
  type.shape = sizeStorage.data();
  type.levels = levelStorage.data();
  spec = {nullptr, 0, sizeStorage.data(), arrayStorage.data()};
  owners[kValues] = nullptr;
  reshape(newSizes, newType.rank);
  for (int level = 0; level < newType.level_count; ++level) {
    levelStorage[level] = newType.levels[level];
    strides[level] = interleaving(newType, level).count;
    arrayStorage[level] = {};
    owners[positionsOf(level)] = owners[coordinatesOf(level)] = nullptr;
  }
}

void Tensor::reshape(const int64_t *newSizes, int32_t rank) {
  type.rank = rank;
  for (int i = 0; i < rank; ++i)
    sizeStorage[i] = newSizes[i];
}

void Tensor::releaseArrays() {
  for (int index = 0; index < arrayCount(); ++index)
    Array released(std::exchange(owners[index], nullptr));
}

void Tensor::dropCache() {
  for (Tensor *copy = cache.load(std::memory_order_acquire); copy;)
    TensorPtr dropped(std::exchange(copy, copy->next));
  cache.store(nullptr, std::memory_order_relaxed);
}

void Tensor::dropAttachment() {
  if (attachment)
    destroyAttachment(attachment.data());
  attachment = {};
}

Tensor::Range Tensor::children(int level, int64_t parent) const {
  const spcc_level &format = levelStorage[level];
  if (!hasPositions(format)) {
    int64_t count = fixedChildren(format, sizes());
    return {parent * count, (parent + 1) * count};
  }
  int64_t i = format.kind == SPCC_COMPRESSED ? parent : 2 * parent;
  return {static_cast<int64_t>(positions(level)[i]), static_cast<int64_t>(positions(level)[i + 1])};
}

void *Tensor::array(int index) const {
  if (index == kValues)
    return spec.values;
  int level = (index - 1) / 2;
  if (index == positionsOf(level))
    return arrayStorage[level].positions;
  return isInterleaved(level) ? nullptr : arrayStorage[level].coordinates;
}

bool Tensor::needsArray(int index) const {
  if (index == kValues)
    return true;
  int level = (index - 1) / 2;
  if (index == positionsOf(level))
    return hasPositions(levelStorage[level]);
  return levelStorage[level].kind != SPCC_DENSE && !isInterleaved(level);
}

int64_t Tensor::arrayLength(int index) const {
  if (index == kValues)
    return spec.valueCount;
  int level = (index - 1) / 2;
  if (index == positionsOf(level))
    return positionCount(levelStorage[level], parentCount(level));
  return needsArray(index) ? entryCount(level) * strides[level] : 0;
}

int64_t Tensor::itemBytes(int index) const {
  if (index == kValues)
    return valueBytes();
  return (index % 2 == 1 ? type.position_width : type.coordinate_width) / 8;
}

void Tensor::point(int index, void *data) {
  int level = (index - 1) / 2;
  if (index == kValues)
    spec.values = data;
  else if (index == positionsOf(level))
    arrayStorage[level].positions = data;
  else if (data)
    for (int i = 0; i < strides[level]; ++i)
      arrayStorage[level + i].coordinates = advance(data, i * itemBytes(index));
}

void Tensor::setArray(int index, Array array) {
  point(index, array.data());
  Array replaced(std::exchange(owners[index], array.detach()));
}

void Tensor::borrowArray(int index, const void *data) {
  alignas(kSlack) static constexpr Bytes<kMaxLevels * sizeof(uint64_t)> kNothing{};
  setArray(index, {});
  point(index, const_cast<void *>(data ? data : &kNothing));
}

void Tensor::shareArray(int index, const Tensor &source) {
  if (source.isBorrowed(index))
    borrowArray(index, source.array(index));
  else
    setArray(index, Array::share(source.owners[index]));
}

void Tensor::sharePattern(const Tensor &source) {
  spec.valueCount = source.spec.valueCount;
  order = source.order;
  for (int level = 0; level < type.level_count; ++level)
    arrayStorage[level].entryCount = source.entryCount(level);
  for (int index = kValues + 1; index < arrayCount(); ++index)
    if (source.array(index))
      shareArray(index, source);
}

bool Tensor::borrowsPattern() const {
  for (int index = kValues + 1; index < arrayCount(); ++index)
    if (isBorrowed(index))
      return true;
  return false;
}

bool Tensor::allocateArray(int index, const Tensor *donor) {
  return allocateArray(index, donor, arrayLength(index));
}

bool Tensor::allocateArray(int index, const Tensor *donor, int64_t length) {
  setArray(index, reuseOrAllocate(donor, index, length, itemBytes(index)));
  return owners[index];
}

bool Tensor::copyArray(int index, const Tensor *donor) {
  Array copy = reuseOrAllocate(donor, index, arrayLength(index), itemBytes(index));
  if (!copy)
    return false;
  copyBytes(copy.data(), array(index), arrayLength(index) * itemBytes(index));
  setArray(index, std::move(copy));
  return true;
}

bool Tensor::copyPattern(const Tensor *donor) {
  for (int index = kValues + 1; index < arrayCount(); ++index)
    if (array(index) && !copyArray(index, donor))
      return false;
  return true;
}

bool Tensor::overlaps(const void *begin, int64_t bytes) const {
  for (int index = 0; index < arrayCount(); ++index)
    if (const void *data = array(index))
      if (overlap(data, arrayLength(index) * itemBytes(index), begin, bytes))
        return true;
  return false;
}

void Tensor::moveFrom(Tensor &source) {
  dropCache();
  releaseArrays();
  setType(source.type, source.sizes());
  spec.values = source.spec.values;
  spec.valueCount = source.spec.valueCount;
  order = source.order;
  isFrozen = false;
  for (int level = 0; level < type.level_count; ++level)
    arrayStorage[level] = source.arrayStorage[level];
  for (int index = 0; index < arrayCount(); ++index)
    owners[index] = std::exchange(source.owners[index], nullptr);
}

void Tensor::clear() {
  // A pattern is shared as a whole, and then nothing has overwritten it.
  auto *end = owners.begin() + arrayCount();
  auto *first = std::find_if(owners.begin() + 1, end, std::identity());
  if (first != end && !(*first)->isShared()) {
    for (int level = 0; level < type.level_count; ++level) {
      const spcc_level &format = levelStorage[level];
      int64_t children = hasPositions(format) ? 0 : fixedChildren(format, sizes());
      spec.valueCount = arrayStorage[level].entryCount = parentCount(level) * children;
      int positions = positionsOf(level);
      zeroBytes(array(positions), arrayLength(positions) * itemBytes(positions));
      for (int64_t i = 0; format.kind != SPCC_DENSE && i < entryCount(level); ++i)
        coordinates(level).set(i, format.kind == SPCC_TWO_OF_FOUR ? i % 2 : 0);
    }
  }
  zeroBytes(spec.values, spec.valueCount * valueBytes());
}

namespace spcc::rt {

Array reuseOrAllocate(const Tensor *donor, int index, int64_t count, int64_t itemBytes) {
  Buffer *buffer = donor && index < donor->arrayCount() ? donor->owner(index) : nullptr;
  int64_t bytes = 0;
  if (buffer && !buffer->isShared() && !__builtin_mul_overflow(count, itemBytes, &bytes) &&
      bytes <= buffer->capacity)
    return Array::share(buffer);
  return Array::allocate(count, itemBytes);
}

bool countCells(Tensor &dense) {
  std::span<const int64_t> sizes(dense.sizes(), dense.type.rank);
  dense.spec.valueCount = std::ranges::find(sizes, 0) == sizes.end() ? 1 : 0;
  return std::ranges::all_of(
      sizes, [&](int64_t size) { return multiplyCells(dense.spec.valueCount, size); });
}

bool countFixedEntries(Tensor &tensor, int level) {
  int64_t &count = tensor.spec.levels[level].entryCount;
  count = tensor.parentCount(level);
  return multiplyCells(count, fixedChildren(tensor.type.levels[level], tensor.sizes()));
}

TensorPtr makeDense(const Type &type, const int64_t *sizes, const Tensor *donor) {
  TensorPtr tensor = Tensor::make(denseType(type), sizes);
  if (!tensor)
    return nullptr;
  if (countCells(*tensor) && tensor->allocateArray(Tensor::kValues, donor))
    return tensor;
  failWithin("a dense %s tensor: ", describe(tensor->type).data());
  return nullptr;
}

TensorPtr share(const Tensor &source) {
  TensorPtr tensor = Tensor::make(source.type, source.sizes());
  if (tensor) {
    tensor->sharePattern(source);
    tensor->shareArray(Tensor::kValues, source);
  }
  return tensor;
}

bool checkHandle(const Tensor *tensor, Role role) {
  auto nameOf = [](Role role) {
    switch (role) {
    case Role::Tensor:
      return "a tensor";
    case Role::Inserting:
      return "a tensor that awaits endLexInsert";
    case Role::Inserter:
      return "a thread's share of an insertion";
    case Role::Coo:
      return "a COO list";
    case Role::Iterator:
      return "an iterator";
    case Role::Freed:
      return "already freed";
    }
    return "not one that the runtime made";
  };
  if (!checkNotNull(tensor, "the handle"))
    return false;
  if (!isAligned(tensor, kSlack))
    return fail(SPCC_INVALID_ARGUMENT, "the handle is %s", nameOf(static_cast<Role>(0)));
  return tensor->role == role || fail(SPCC_INVALID_ARGUMENT, "the handle is %s, but must be %s",
                                      nameOf(tensor->role), nameOf(role));
}

spcc_status deliver(TensorPtr tensor, Tensor **output) {
  if (!tensor || !checkNotNull(static_cast<void *>(output), "the place for the new tensor"))
    return toStatus(false);
  *output = tensor.release();
  return SPCC_OK;
}

} // namespace spcc::rt
