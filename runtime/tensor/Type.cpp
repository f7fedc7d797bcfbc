#include "runtime/tensor/Type.h"

#include "runtime/support/Element.h"
#include "runtime/support/Error.h"

#include <algorithm>
#include <cstdio>

namespace spcc::rt {
namespace {

bool isInterleavedWithPrevious(const spcc_level &level) {
  return level.kind == SPCC_SINGLETON && (level.flags & SPCC_SOA) == 0;
}

bool isSameLevel(const spcc_level &a, const spcc_level &b) {
  return a.kind == b.kind && a.dimension == b.dimension && a.part == b.part &&
         a.block_size == b.block_size && ((a.flags ^ b.flags) & SPCC_NONUNIQUE) == 0;
}

bool isWidth(int32_t width) { return width == 8 || width == 16 || width == 32 || width == 64; }

/// A C caller can put any number in an enumeration.
template <typename Enum> bool isAtMost(const Enum &value, Enum last) {
  uint32_t number = 0;
  std::memcpy(&number, &value, sizeof number);
  return number <= last;
}

bool checkLevel(const spcc_level &level, const Type &type) {
  if (!isAtMost(level.kind, SPCC_TWO_OF_FOUR) || !isAtMost(level.part, SPCC_IN_BLOCK))
    return fail(SPCC_INVALID_ARGUMENT, "its kind or its part is unknown");
  if (level.dimension < 0 || level.dimension >= type.rank)
    return fail(SPCC_INVALID_ARGUMENT, "there is no dimension %d in a tensor of rank %d",
                level.dimension, type.rank);
  if (level.part == SPCC_WHOLE ? level.block_size != 0 : level.block_size <= 0)
    return fail(SPCC_INVALID_ARGUMENT,
                "its block size is %d, but must be 0 for a whole dimension and else positive",
                level.block_size);
  if (level.kind == SPCC_TWO_OF_FOUR && levelSize(level, type.shape) != 4)
    return fail(SPCC_INVALID_ARGUMENT,
                "a 2:4 level must have size 4, as the inside of a block of 4 does");
  return true;
}

bool checkLevelsOfDimension(const Type &type, int dimension) {
  std::array<int, 3> uses{};
  std::array<int32_t, 3> blockSizes{};
  for (const spcc_level &level : levelsOf(type))
    if (level.dimension == dimension) {
      ++uses[level.part];
      blockSizes[level.part] = level.block_size;
    }
  return uses == std::array{1, 0, 0} ||
         (uses == std::array{0, 1, 1} && blockSizes[SPCC_BLOCK] == blockSizes[SPCC_IN_BLOCK]) ||
         fail(SPCC_INVALID_ARGUMENT,
              "dimension %d needs one whole level, or a block level and an in-block level of one "
              "block size",
              dimension);
}

bool checkFormat(const Type &type) {
  if (type.level_count < 0 || type.level_count > kMaxLevels)
    return fail(SPCC_INVALID_ARGUMENT, "a type has %d levels, but the limit is %d",
                type.level_count, kMaxLevels);
  if (!checkNotNull(type.levels, "the type's levels"))
    return false;
  if (!isWidth(type.position_width) || !isWidth(type.coordinate_width))
    return fail(SPCC_INVALID_ARGUMENT,
                "posWidth is %d and crdWidth is %d, but each must be 8, 16, 32 or 64",
                type.position_width, type.coordinate_width);
  for (int level = 0; level < type.level_count; ++level)
    if (!checkLevel(type.levels[level], type))
      return failWithin("level %d: ", level);
  for (int dimension = 0; dimension < type.rank; ++dimension)
    if (!checkLevelsOfDimension(type, dimension))
      return false;
  return true;
}

} // namespace

int64_t levelSize(const spcc_level &level, const int64_t *sizes) {
  int64_t size = sizes[level.dimension];
  if (level.part == SPCC_BLOCK)
    return size / level.block_size + (size % level.block_size != 0);
  return level.part == SPCC_WHOLE ? size : level.block_size;
}

int64_t positionCount(const spcc_level &level, int64_t parents) {
  if (level.kind == SPCC_COMPRESSED)
    return parents + 1;
  return level.kind == SPCC_LOOSE_COMPRESSED ? 2 * parents : 0;
}

int64_t fixedChildren(const spcc_level &level, const int64_t *sizes) {
  if (level.kind == SPCC_DENSE)
    return levelSize(level, sizes);
  return level.kind == SPCC_TWO_OF_FOUR ? 2 : 1;
}

Interleaving interleaving(const Type &type, int level) {
  int first = level;
  while (first > 0 && isInterleavedWithPrevious(type.levels[first]))
    --first;
  if (!hasPositions(type.levels[first]))
    return {level, 1};
  int end = level + 1;
  while (end < type.level_count && isInterleavedWithPrevious(type.levels[end]))
    ++end;
  return {first, end - first};
}

int keyEnd(const Type &type, int level) {
  while (level + 1 < type.level_count && type.levels[level].kind != SPCC_DENSE &&
         (type.levels[level].flags & SPCC_NONUNIQUE) &&
         type.levels[level + 1].kind == SPCC_SINGLETON)
    ++level;
  return level + 1;
}

bool haveSameLevels(const Type &a, const Type &b) {
  return std::ranges::equal(levelsOf(a), levelsOf(b), isSameLevel);
}

bool haveSameFormat(const Type &a, const Type &b) {
  auto isSame = [](const spcc_level &x, const spcc_level &y) {
    return isSameLevel(x, y) && isInterleavedWithPrevious(x) == isInterleavedWithPrevious(y);
  };
  return std::ranges::equal(levelsOf(a), levelsOf(b), isSame) &&
         (!isSparse(a) ||
          (a.position_width == b.position_width && a.coordinate_width == b.coordinate_width));
}

bool isRows(const Type &type) {
  auto levels = levelsOf(type);
  return isSparse(type) && levels.back().kind == SPCC_COMPRESSED &&
         std::all_of(levels.begin(), levels.end() - 1,
                     [](const spcc_level &level) { return level.kind == SPCC_DENSE; });
}

bool hasWideSizes(const Type &type) {
  return std::any_of(type.shape, type.shape + type.rank,
                     [](int64_t size) { return size > UINT32_MAX; });
}

bool hasOverhang(const Type &type, const int64_t *sizes) {
  return std::ranges::any_of(levelsOf(type), [&](const spcc_level &level) {
    return level.part == SPCC_BLOCK && sizes[level.dimension] % level.block_size != 0;
  });
}

bool checkType(const Type *type) {
  if (!checkNotNull(type, "the type"))
    return false;
  if (!isAtMost(type->element, SPCC_C64))
    return fail(SPCC_INVALID_ARGUMENT, "the element type is unknown");
  if (type->rank < 0 || type->rank > SPCC_MAX_RANK)
    return fail(SPCC_INVALID_ARGUMENT, "the rank is %d, but must be from 0 to %d", type->rank,
                SPCC_MAX_RANK);
  if (type->rank > 0 && !checkNotNull(type->shape, "the shape"))
    return false;
  return !isSparse(*type) || checkFormat(*type);
}

bool checkMatches(const Type &expected, const Type &actual) {
  bool matches = expected.element == actual.element && expected.rank == actual.rank;
  for (int i = 0; matches && i < expected.rank; ++i)
    matches = expected.shape[i] == SPCC_DYNAMIC || expected.shape[i] == actual.shape[i];
  return matches || fail(SPCC_INVALID_ARGUMENT, "the tensor is %s, but must be %s",
                         describe(actual).data(), describe(expected).data());
}

bool multiplyCells(int64_t &cells, int64_t factor) {
  int64_t product = 0;
  if (__builtin_mul_overflow(cells, factor, &product) || product > kMaxCells)
    return fail(SPCC_OUT_OF_MEMORY, "out of memory: %ld x %ld cells cannot be stored densely",
                cells, factor);
  cells = product;
  return true;
}

std::array<char, 256> describe(const Type &type) {
  std::array<char, 256> text{};
  size_t length = 0;
  for (int i = 0; i < type.rank && length < text.size() - 40; ++i)
    length += type.shape[i] == SPCC_DYNAMIC
                  ? std::snprintf(&text[length], 3, "?x")
                  : std::snprintf(&text[length], 22, "%ldx", type.shape[i]);
  std::snprintf(&text[length], text.size() - length, "%s", info(type.element).name);
  return text;
}

std::array<char, 256> describe(const uint64_t *point, int rank) {
  std::array<char, 256> text{'('};
  size_t length = 1;
  for (int i = 0; i < rank && length < text.size() - 24; ++i)
    length += std::snprintf(&text[length], 23, "%s%lu", i == 0 ? "" : ", ", point[i]);
  text[length] = ')';
  return text;
}

} // namespace spcc::rt
