#include "runtime/convert/Recode.h"

namespace spcc::rt {
namespace {

bool checkFits(const char *noun, uint64_t value, const char *option, int32_t width) {
  return value <= largestIndex(width) ||
         fail(SPCC_OUT_OF_RANGE,
              "%s %lu does not fit %s = %d, whose largest is %lu; state a wider %s", noun, value,
              option, width, largestIndex(width), option);
}

bool recodePositions(Tensor &target, const Tensor &source, int level, const Tensor *donor) {
  int index = Tensor::positionsOf(level);
  if (!checkPositionFits(target.type, target.entryCount(level)) ||
      !target.allocateArray(index, donor))
    return false;
  copyIndices(target.positions(level), source.positions(level), target.arrayLength(index));
  return true;
}

} // namespace

bool recodeCoordinates(Tensor &target, const Indices *sources, const Tensor *donor) {
  for (int level = 0; level < target.type.level_count; ++level) {
    const spcc_level &format = target.type.levels[level];
    if (format.kind != SPCC_DENSE &&
        std::cmp_greater(levelSize(format, target.sizes()),
                         largestIndex(target.type.coordinate_width)) &&
        !checkCoordinateFits(target.type, maximum(sources[level], target.entryCount(level))))
      return false;
  }
  for (int level = 0; level < target.type.level_count; ++level) {
    int index = Tensor::coordinatesOf(level);
    if (!target.needsArray(index))
      continue;
    if (!target.allocateArray(index, donor))
      return false;
    interleaveIndices(target.coordinates(level), sources + level, target.entryCount(level));
  }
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
  std::array<Indices, kMaxLevels> columns;
  for (int level = 0; level < target.type.level_count; ++level) {
    target.spec.levels[level].entryCount = source.entryCount(level);
    columns[level] = source.coordinates(level);
    if (hasPositions(target.type.levels[level]) && !recodePositions(target, source, level, donor))
      return false;
  }
  return recodeCoordinates(target, columns.data(), donor);
}

} // namespace spcc::rt
