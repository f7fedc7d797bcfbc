// The two ways to give a sparse tensor its arrays from entries. The tensor's
// positions and coordinates have one width, 32 or 64, in which every size and
// count fits, and no level is interleaved.
#pragma once

#include "runtime/convert/Entries.h"

namespace spcc::rt {

/// The tensors whose memory may be reused.
struct Donors {
  const Tensor *pattern;
  const Tensor *values;
};

/// For a format of rows, such as CSR, in 32 bits: one counting pass straight into the arrays.
bool fillRows(Tensor &tensor, const Entries &entries, Donors donors);

/// For any format: a sort, then one level after another.
bool fillLevels(Tensor &tensor, const Entries &entries, Donors donors);

} // namespace spcc::rt
