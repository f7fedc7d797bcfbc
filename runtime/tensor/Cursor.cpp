#include "runtime/tensor/Cursor.h"

namespace spcc::rt {

Cursor::Cursor(const Tensor &tensor)
    : tensor(tensor), mayOverhang(hasOverhang(tensor.type, tensor.sizes())) {
  for (int level = 0; level < tensor.type.level_count; ++level)
    places[level] = {};
  if (isSparse(tensor.type))
    enter(0);
}

void Cursor::enter(int64_t parent) {
  auto [begin, end] = tensor.children(depth, parent);
  places[depth] = {begin, begin - 1, end, places[depth].term};
}

bool Cursor::next() {
  while (nextStored())
    if (!mayOverhang || isInside())
      return true;
  return false;
}

bool Cursor::nextStored() {
  if (!isSparse(tensor.type))
    return nextCell();
  while (depth >= 0) {
    Place &place = places[depth];
    if (++place.current >= place.end) {
      --depth;
      continue;
    }
    readCoordinate(depth);
    if (depth + 1 == tensor.type.level_count) {
      position = place.current;
      return true;
    }
    ++depth;
    enter(place.current);
  }
  return false;
}

bool Cursor::nextCell() {
  if (position + 1 >= tensor.spec.valueCount)
    return false;
  if (++position > 0)
    stepRowMajor(point.data(), tensor.sizes(), tensor.type.rank);
  return true;
}

void Cursor::readCoordinate(int level) {
  const spcc_level &format = tensor.type.levels[level];
  Place &place = places[level];
  uint64_t term = format.kind == SPCC_DENSE ? place.current - place.begin
                                            : tensor.coordinates(level)[place.current];
  term *= weight(format);
  point[format.dimension] += term - std::exchange(place.term, term);
}

bool Cursor::isInside() const {
  for (int i = 0; i < tensor.type.rank; ++i)
    if (point[i] >= static_cast<uint64_t>(tensor.sizes()[i]))
      return false;
  return true;
}

bool isOverhangZero(const Tensor &tensor) {
  if (hasOverhang(tensor.type, tensor.sizes()))
    for (Cursor cursor(tensor); cursor.nextStored();)
      if (!cursor.isInside() && !isZero(tensor.type.element, cursor.value()))
        return false;
  return true;
}

void zeroOverhang(Tensor &tensor) {
  if (hasOverhang(tensor.type, tensor.sizes()))
    for (Cursor cursor(tensor); cursor.nextStored();)
      if (!cursor.isInside())
        std::memset(const_cast<void *>(cursor.value()), 0, tensor.valueBytes());
}

} // namespace spcc::rt
