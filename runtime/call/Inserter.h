#pragma once

#include "runtime/call/RunBuilder.h"

namespace spcc::rt {

/// Fills one run of a builder of rows. It has a tensor's header, so that lexInsert can take it.
struct Inserter : Tensor {
  Inserter(RunBuilder &builder, int64_t chunk);

  /// Makes room for this many more entries.
  bool reserve(int64_t count) {
    constexpr int64_t kLeastGrowth = 1024;
    return run.size + count <= run.capacity ||
           builder.grow(chunk, 2 * run.size + count + kLeastGrowth);
  }
  Indices nextCoordinates() const {
    return Indices(run.coordinates, type.coordinate_width).from(run.size);
  }
  /// A failure also fails the builder.
  bool append(const uint64_t *point, const void *value);

  RunBuilder &builder;
  int64_t chunk;
  Run &run;
  Indices rowLengths;
  int64_t rowSize, cellBytes;

  // The rest is for spcc_rt_compress_row.
  static constexpr int64_t kShortRow = 16;
  /// A short row that has yet to be sorted into the run, which has room for it.
  uint32_t waitingCount = 0;
  std::array<uint32_t, kShortRow> waitingCoordinates{};
  Bytes<kShortRow * 16> waitingValues{};
  /// Made for the first row that needs it.
  Array marks;
};

} // namespace spcc::rt
