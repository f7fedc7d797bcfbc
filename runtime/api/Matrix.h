#pragma once

#include "runtime/support/Error.h"
#include "runtime/tensor/Type.h"

#include <algorithm>
#include <limits>

namespace spcc::rt {

/// The formats that the C API has names for.
using MatrixLevels = std::array<spcc_level, 2>;
constexpr MatrixLevels kCsr = {
    {{SPCC_DENSE, 0, 0, SPCC_WHOLE, 0}, {SPCC_COMPRESSED, 1, 0, SPCC_WHOLE, 0}}};
constexpr MatrixLevels kCsc = {
    {{SPCC_DENSE, 1, 0, SPCC_WHOLE, 0}, {SPCC_COMPRESSED, 0, 0, SPCC_WHOLE, 0}}};
constexpr MatrixLevels kCoo = {{{SPCC_COMPRESSED, 0, SPCC_NONUNIQUE, SPCC_WHOLE, 0},
                                {SPCC_SINGLETON, 1, SPCC_SOA, SPCC_WHOLE, 0}}};

template <typename Index>
Type matrixType(spcc_element element, const int64_t *shape, const MatrixLevels &levels) {
  return {element, 2, shape, 2, levels.data(), 8 * sizeof(Index), 8 * sizeof(Index)};
}

/// The API's indices are signed and a tensor's are not, so neither may use the top bit.
template <typename Index> bool checkSignedIndices(const int64_t *shape, int64_t count) {
  return std::max({shape[0], shape[1], count}) <= std::numeric_limits<Index>::max() ||
         fail(SPCC_OUT_OF_RANGE, "a %ldx%ld matrix with %ld entries needs 64-bit indices", shape[0],
              shape[1], count);
}

} // namespace spcc::rt
