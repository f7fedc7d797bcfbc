// Questions about an spcc_tensor_type.
#pragma once

#include "spcc/types.h"

#include <array>
#include <span>

namespace spcc::rt {

using Type = spcc_tensor_type;

/// Each dimension has one level, or two if it is in blocks.
constexpr int kMaxLevels = 2 * SPCC_MAX_RANK;

/// More than any memory holds, and few enough that their bytes can be counted.
constexpr int64_t kMaxCells = int64_t{1} << 56;

inline std::span<const spcc_level> levelsOf(const Type &type) {
  return {type.levels, static_cast<size_t>(type.level_count)};
}
inline bool isSparse(const Type &type) { return type.level_count != 0; }
inline bool hasPositions(const spcc_level &level) {
  return level.kind == SPCC_COMPRESSED || level.kind == SPCC_LOOSE_COMPRESSED;
}

/// The dense, row-major type of the same element and shape.
inline Type denseType(const Type &type) {
  return {type.element, type.rank, type.shape, 0, nullptr, 0, 0};
}

/// The number of coordinates that a level has.
int64_t levelSize(const spcc_level &level, const int64_t *sizes);

/// The part of its dimension's coordinate that a level holds.
template <typename Index> Index levelCoordinate(const spcc_level &level, Index coordinate) {
  if (level.part == SPCC_WHOLE)
    return coordinate;
  Index blockSize = level.block_size;
  return level.part == SPCC_BLOCK ? coordinate / blockSize : coordinate % blockSize;
}

/// What one step of a level adds to the coordinate of its dimension.
inline uint64_t weight(const spcc_level &level) {
  return level.part == SPCC_BLOCK ? level.block_size : 1;
}

/// The length of a level's positions.
int64_t positionCount(const spcc_level &level, int64_t parents);

/// How many children each parent has in a level without positions.
int64_t fixedChildren(const spcc_level &level, const int64_t *sizes);

/// The levels whose coordinates are in one array: a level with positions and the
/// singleton levels after it that are not SPCC_SOA, or else one level alone.
struct Interleaving {
  int first;
  int count;
};
Interleaving interleaving(const Type &type, int level);

/// One past the levels that tell `level`'s entries apart: itself, and the
/// singleton levels that follow it while it and they are not unique.
int keyEnd(const Type &type, int level);

/// Whether the levels are the same, though their arrays may differ in width or interleaving.
bool haveSameLevels(const Type &a, const Type &b);

/// Whether the arrays of one serve as those of the other.
bool haveSameFormat(const Type &a, const Type &b);

/// Whether all levels are dense but the last, which is compressed, as in CSR.
bool isRows(const Type &type);

/// Whether a size takes more than 32 bits.
bool hasWideSizes(const Type &type);

/// Whether a block reaches past the shape.
bool hasOverhang(const Type &type, const int64_t *sizes);

/// Fails unless a type that a user wrote is well formed.
bool checkType(const Type *type);

/// Fails unless `actual` has the element, the rank and the static sizes of `expected`.
bool checkMatches(const Type &expected, const Type &actual);

/// Multiplies a count of cells, or fails because no memory could hold them.
bool multiplyCells(int64_t &cells, int64_t factor);

/// For messages: "4x?xf32".
std::array<char, 256> describe(const Type &type);

/// For messages: "(3, 14)".
std::array<char, 256> describe(const uint64_t *point, int rank);

} // namespace spcc::rt
