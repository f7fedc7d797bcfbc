#pragma once

#include "runtime/call/Context.h"
#include "runtime/convert/Fill.h"

#include <pthread.h>

namespace spcc::rt {

/// The runtime's side of a Builder. The first run grows to hold all the entries;
/// for rows, its arrays then become the tensor's.
class RunBuilder : public Builder {
public:
  enum class Kind : uint8_t { Rows, List };

  static RunBuilder *begin(Context &context, Kind kind, const Type &type, const int64_t *sizes,
                           int64_t chunks, Donors donors);
  bool grow(int64_t chunk, int64_t capacity);
  /// From the call's pool, to which it must not go back before the tasks have ended.
  Array allocateInTask(int64_t count, int64_t itemBytes);
  TensorPtr finish(Combine combine);

  const Type &type() const { return tensor->type; }
  int32_t rowLengthWidth() const;

  /// Frees the builder and takes it off its context's list.
  void destroy();

  Context &context;

private:
  RunBuilder(Context &context, Kind kind, TensorPtr made, int64_t chunks, Donors donors);

  int lastLevel() const { return tensor->type.level_count - 1; }
  bool prepareRows();
  bool prepareRuns();
  void setArrays(Run &run, Array coordinates, Array values) const;
  bool joinRuns();
  bool remember();
  bool finishRows();

  RunBuilder *next;
  Kind kind;
  TensorPtr tensor;
  int64_t chunks;
  Donors donors;
  /// Of one entry's coordinates, and of its value.
  int64_t pointBytes, valueBytes;
  RunHistory &history;
  uint64_t historyKey = 0;
  Array runStorage, positionStorage;
  /// Tasks share the context's pool under this.
  pthread_mutex_t poolLock = PTHREAD_MUTEX_INITIALIZER;
};

} // namespace spcc::rt
