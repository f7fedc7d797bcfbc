#include "runtime/convert/Recode.h"

namespace spcc::rt {
namespace {

bool checkFits(const char *noun, uint64_t value, const char *option, int32_t width) {
  return value <= largestIndex(width) ||
         fail(SPCC_OUT_OF_RANGE,
              "%s %lu does not fit %s = %d, whose largest is %lu; state a wider %s", noun, value,
              option, width, largestIndex(width), option);
}

bool recodeLevel(Tensor &target, const Tensor &source, int level, const Tensor *donor) {
  const spcc_level &format = target.type.levels[level];
  int64_t count = target.spec.levels[level].entryCount = source.entryCount(level);
  if (hasPositions(format)) {
    int index = Tensor::positionsOf(level);
    if (!checkPositionFits(target.type, count) || !target.allocateArray(index, donor))
      return false;
    copyIndices(target.positions(level), source.positions(level), target.arrayLength(index));
  }
  return format.kind == SPCC_DENSE ||
         recodeCoordinates(target, level, source.coordinates(level), count, donor);
}

} // namespace

bool recodeCoordinates(Tensor &target, int level, Indices source, int64_t count,
                       const Tensor *donor) {
  target.spec.levels[level].entryCount = count;
  if (std::cmp_greater(levelSize(target.type.levels[level], target.sizes()),
                       largestIndex(target.type.coordinate_width)) &&
      !checkCoordinateFits(target.type, maximum(source, count)))
    return false;
  if (int index = Tensor::coordinatesOf(level);
      target.needsArray(index) && !target.allocateArray(index, donor))
    return false;
  copyIndices(target.coordinates(level), source, count);
  return true;
}

bool checkPositionFits(const Type &type, uint64_t value) {
  return checkFits("position", value, "posWidth", type.position_width);
}

bool checkCoordinateFits(const Type &type, uint64_t value) {
  return checkFits("coordinate", value, "crdWidth", type.coordinate_width);
}

bool recodePattern(Tensor &target, const Tensor &source, const Tensor *donor) {
  if (haveSameFormat(target.type, source.type) && !source.borrowsPattern()) {
    target.sharePattern(source);
    return true;
  }
  target.spec.valueCount = source.spec.valueCount;
  for (int level = 0; level < target.type.level_count; ++level)
    if (!recodeLevel(target, source, level, donor))
      return false;
  return true;
}

} // namespace spcc::rt
