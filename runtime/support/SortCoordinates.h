#pragma once

#include "runtime/Abi.h"

namespace spcc::rt {

/// The coordinates are aligned like a buffer, and kRowSlack more may be overwritten.
void sortCoordinates(uint32_t *coordinates, int64_t count);

} // namespace spcc::rt
