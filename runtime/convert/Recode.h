#pragma once

#include "runtime/tensor/Tensor.h"

namespace spcc::rt {

/// Gives `target` the pattern of `source`, which has the same levels, in its own
/// widths and interleaving. The arrays are shared if they serve and are not borrowed.
bool recodePattern(Tensor &target, const Tensor &source, const Tensor *donor);

/// Fail unless `value` fits the positions, or the coordinates, of `type`.
bool checkPositionFits(const Type &type, uint64_t value);
bool checkCoordinateFits(const Type &type, uint64_t value);

/// Gives each level that has coordinates as many of its `sources` as it has entries. Fails if one
/// does not fit.
bool recodeCoordinates(Tensor &target, const Indices *sources, const Tensor *donor);

} // namespace spcc::rt
