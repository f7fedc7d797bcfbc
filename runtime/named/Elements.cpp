// The named entry points that move one entry, or one row, at a time.
#include "runtime/call/Inserter.h"
#include "runtime/convert/Expansion.h"
#include "runtime/named/Objects.h"
#include "runtime/support/SortCoordinates.h"
#include "runtime/tensor/Cursor.h"

#include <algorithm>
#include <optional>

namespace spcc::rt {

bool checkValueType(const Tensor &tensor, spcc_element element) {
  spcc_element own = tensor.type.element;
  return (own == SPCC_BOOL ? SPCC_I8 : info(own).signless) == element ||
         fail(SPCC_INVALID_ARGUMENT, "the values are %s, but this function is for %s",
              info(own).name, info(element).name);
}

static bool hasRole(const Tensor *tensor, Role role) {
  return tensor && isAligned(tensor, kSlack) && tensor->role == role;
}

bool checkTensorOrInserting(const Tensor *tensor) {
  return hasRole(tensor, Role::Inserting) || checkHandle(tensor);
}

TensorPtr buildPending(Tensor &source, const Type &format) {
  if (source.hasLostEntries) {
    fail(SPCC_OUT_OF_MEMORY, "out of memory: an entry could not be added");
    return nullptr;
  }
  return build(format, source.sizes(), pendingEntries(source).entries());
}

namespace {

/// The element that a function is for; none for the tensor's own.
using Wanted = std::optional<spcc_element>;

bool checkAccess(const Tensor &tensor, Wanted element, const uint64_t *point, const void *value) {
  return (!element || checkValueType(tensor, *element)) &&
         (tensor.type.rank == 0 || checkNotNull(point, "the array of coordinates")) &&
         checkNotNull(value, "the value");
}

bool append(Tensor &tensor, const uint64_t *point, const void *value) {
  if (!checkInside(tensor.type, point))
    return false;
  if (tensor.hasLostEntries)
    return fail(SPCC_OUT_OF_MEMORY, "out of memory: an earlier entry could not be added");
  tensor.hasLostEntries = !pendingEntries(tensor).append(point, value);
  return !tensor.hasLostEntries;
}

/// The first insertion puts what the tensor has in the list that will replace it.
bool beginInserting(Tensor *tensor) {
  if (!checkTensorOrInserting(tensor))
    return false;
  if (tensor->role == Role::Inserting)
    return true;
  if (tensor->isFrozen || tensor->type.rank == 0)
    return fail(SPCC_INVALID_ARGUMENT, "a tensor that is frozen or has rank 0 takes no insertions");
  tensor->role = Role::Inserting;
  Expansion expansion(*tensor);
  auto *list = tensor->attach<EntryList>(tensor->type.rank, tensor->type.element);
  const Entries *entries = list ? expansion.expand() : nullptr;
  tensor->hasLostEntries = !entries || !list->appendNonzeros(*entries);
  return !tensor->hasLostEntries;
}

bool getNext(void *iterator, uint64_t *point, void *value, Wanted element) {
  auto *self = static_cast<Tensor *>(iterator);
  if (!checkHandle(self, Role::Iterator) || !checkAccess(*self, element, point, value))
    return false;
  Cursor &cursor = *self->attachment.data<Cursor>();
  if (!cursor.next())
    return false;
  std::copy_n(cursor.coordinates(), self->type.rank, point);
  std::memcpy(value, cursor.value(), self->valueBytes());
  return true;
}

spcc_status addElt(void *coo, const uint64_t *point, const void *value, Wanted element) {
  auto *self = static_cast<Tensor *>(coo);
  return toStatus(checkHandle(self, Role::Coo) && checkAccess(*self, element, point, value) &&
                  append(*self, point, value));
}

spcc_status lexInsert(void *tensor, const uint64_t *point, const void *value, Wanted element) {
  auto *self = static_cast<Tensor *>(tensor);
  if (hasRole(self, Role::Inserter))
    return toStatus(static_cast<Inserter *>(self)->append(point, value));
  return toStatus(beginInserting(self) && checkAccess(*self, element, point, value) &&
                  append(*self, point, value));
}

/// A row of values, spread out by their coordinates.
struct SpreadRow {
  void *values;
  bool *filled;
  uint64_t *added;
  uint64_t count;
};

bool sortAdded(SpreadRow row) {
  std::span added(row.added, row.count);
  if (std::ranges::max(added) > UINT32_MAX) {
    std::ranges::sort(added);
    return true;
  }
  Array narrow = Array::of<uint32_t>(std::ssize(added) + kRowSlack);
  if (!narrow)
    return false;
  std::ranges::copy(added, narrow.data<uint32_t>());
  sortCoordinates(narrow.data<uint32_t>(), std::ssize(added));
  std::copy_n(narrow.data<uint32_t>(), added.size(), added.begin());
  return true;
}

spcc_status expInsert(void *tensor, const uint64_t *start, SpreadRow row, Wanted element) {
  auto *self = static_cast<Tensor *>(tensor);
  if (row.count == 0)
    return toStatus(checkTensorOrInserting(self));
  if (!beginInserting(self) || !checkAccess(*self, element, start, row.values) ||
      !checkNotNull(row.filled, "filled") || !checkNotNull(row.added, "added"))
    return toStatus(false);
  const Type &type = self->type;
  int dimension = isSparse(type) ? levelsOf(type).back().dimension : type.rank - 1;
  std::array<uint64_t, SPCC_MAX_RANK> point;
  std::copy_n(start, type.rank, point.begin());
  if (!sortAdded(row)) {
    self->hasLostEntries = true;
    return toStatus(false);
  }
  point[dimension] = row.added[row.count - 1];
  if (!checkInside(type, point.data()))
    return toStatus(false);

  bool succeeded = true;
  for (uint64_t coordinate : std::span(row.added, row.count)) {
    void *value = advance(row.values, coordinate * self->valueBytes());
    point[dimension] = coordinate;
    succeeded = succeeded && append(*self, point.data(), value);
    std::memset(value, 0, self->valueBytes());
    row.filled[coordinate] = false;
  }
  return toStatus(succeeded);
}

} // namespace
} // namespace spcc::rt

using namespace spcc::rt;

spcc_status endLexInsert(void *tensor) {
  auto *self = static_cast<Tensor *>(tensor);
  if (!checkTensorOrInserting(self))
    return toStatus(false);
  if (self->role == Role::Tensor)
    return SPCC_OK;
  auto *rows = static_cast<RunBuilder *>(std::exchange(self->sharedRows, nullptr));
  TensorPtr built = rows ? rows->finish(nullptr) : buildPending(*self, self->type);
  if (rows)
    rows->destroy();
  self->dropAttachment();
  self->hasLostEntries = false;
  self->role = Role::Tensor;
  if (built)
    self->moveFrom(*built);
  return toStatus(built != nullptr);
}

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define SPCC_DEFINE_ENTRY_POINTS(NAME, T)                                                          \
  bool getNext##NAME(void *iterator, uint64_t *coordinates, T *value) {                            \
    return getNext(iterator, coordinates, value, SPCC_##NAME);                                     \
  }                                                                                                \
  spcc_status addElt##NAME(void *coo, const uint64_t *coordinates, T value) {                      \
    return addElt(coo, coordinates, &value, SPCC_##NAME);                                          \
  }                                                                                                \
  spcc_status lexInsert##NAME(void *tensor, const uint64_t *coordinates, T value) {                \
    return lexInsert(tensor, coordinates, &value, SPCC_##NAME);                                    \
  }                                                                                                \
  spcc_status expInsert##NAME(void *tensor, const uint64_t *coordinates, T *values, bool *filled,  \
                              uint64_t *added, uint64_t count) {                                   \
    return expInsert(tensor, coordinates, {values, filled, added, count}, SPCC_##NAME);            \
  }
SPCC_FOR_EACH_VALUE(SPCC_DEFINE_ENTRY_POINTS)
// NOLINTEND(bugprone-macro-parentheses)

bool getNextAny(void *iterator, uint64_t *coordinates, void *value) {
  return getNext(iterator, coordinates, value, {});
}

spcc_status addEltAny(void *coo, const uint64_t *coordinates, const void *value) {
  return addElt(coo, coordinates, value, {});
}

spcc_status lexInsertAny(void *tensor, const uint64_t *coordinates, const void *value) {
  return lexInsert(tensor, coordinates, value, {});
}

spcc_status expInsertAny(void *tensor, const uint64_t *coordinates, void *values, bool *filled,
                         uint64_t *added, uint64_t count) {
  return expInsert(tensor, coordinates, {values, filled, added, count}, {});
}
