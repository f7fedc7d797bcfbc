#include "runtime/call/RunBuilder.h"

#include "runtime/call/Inserter.h"
#include "runtime/convert/Entries.h"
#include "runtime/convert/Recode.h"
#include "runtime/support/Parallel.h"

#include <numeric>

namespace spcc::rt {
namespace {

uint64_t mix(uint64_t hash, uint64_t word) { return (hash ^ word) * 0x9e3779b97f4a7c15; }
uint64_t address(const void *pointer) { return reinterpret_cast<uintptr_t>(pointer); }

/// Each builder of a call has the next place, and each function starts elsewhere.
RunHistory &nextHistory(Context &context) {
  auto &histories = context.workspace.histories;
  uint64_t start = mix(0, address(&context.function)) >> 32;
  return histories[(start + context.buildersBegun++) % histories.size()];
}

/// Takes over a run's reference to one of its arrays.
Array take(void *&data) {
  return Array(data ? Buffer::holding(std::exchange(data, nullptr)) : nullptr);
}

} // namespace

RunBuilder::RunBuilder(Context &context, Kind kind, TensorPtr made, int64_t chunks, Donors donors)
    : Builder{}, context(context), next(std::exchange(context.builders, this)), kind(kind),
      tensor(std::move(made)), chunks(chunks), donors(donors),
      pointBytes(kind == Kind::Rows ? tensor->type.coordinate_width / 8
                                    : tensor->type.rank * sizeof(uint64_t)),
      valueBytes(tensor->valueBytes()), history(nextHistory(context)) {
  historyKey = std::accumulate(tensor->sizes(), tensor->sizes() + tensor->type.rank,
                               mix(mix(address(&context.function), chunks), pointBytes), mix);
}

RunBuilder *RunBuilder::begin(Context &context, Kind kind, const Type &type, const int64_t *sizes,
                              int64_t chunks, Donors donors) {
  TensorPtr tensor = Tensor::make(type, sizes);
  Array memory = tensor ? Array::of<RunBuilder>(1) : Array();
  if (!memory)
    return nullptr;
  auto *builder = new (memory.detach()->data())
      RunBuilder(context, kind, std::move(tensor), std::max<int64_t>(chunks, 1), donors);
  return (kind == Kind::List || builder->prepareRows()) && builder->prepareRuns() ? builder
                                                                                  : nullptr;
}

void RunBuilder::destroy() {
  RunBuilder **link = &context.builders;
  while (*link != this)
    link = &(*link)->next;
  *link = next;
  for (Run &run : std::span(runs, runs ? chunks : 0)) {
    setArrays(run, {}, {});
    if (run.inserter)
      destroyInBuffer(static_cast<Inserter *>(run.inserter));
  }
  destroyInBuffer(this);
}

int32_t RunBuilder::rowLengthWidth() const {
  return std::max({32, tensor->type.position_width, tensor->type.coordinate_width});
}

/// The lengths are written after a zero, so that summing them leaves the positions.
bool RunBuilder::prepareRows() {
  int last = lastLevel();
  // Generated code would wrap a coordinate unseen, so the whole level must fit.
  int64_t size = levelSize(tensor->type.levels[last], tensor->sizes());
  if (size > 0 && !checkCoordinateFits(tensor->type, size - 1))
    return false;
  for (int level = 0; level < last; ++level)
    if (!countFixedEntries(*tensor, level))
      return false;
  int index = Tensor::positionsOf(last);
  int64_t itemBytes = rowLengthWidth() / 8;
  positionStorage =
      reuseOrAllocate(itemBytes == tensor->itemBytes(index) ? donors.pattern : nullptr, index,
                      tensor->arrayLength(index), itemBytes);
  if (!positionStorage)
    return false;
  zeroBytes(positionStorage.data(), tensor->arrayLength(index) * itemBytes);
  rowLengths = advance(positionStorage.data(), itemBytes);
  return true;
}

bool RunBuilder::prepareRuns() {
  // A run is aligned more strictly than a buffer, whose slack makes up the difference.
  static_assert(alignof(Run) <= 2 * kSlack);
  runStorage = Array::of<Run>(chunks);
  if (!runStorage)
    return false;
  runs = static_cast<Run *>(
      advance(runStorage.data(), isAligned(runStorage.data(), alignof(Run)) ? 0 : kSlack));
  std::uninitialized_value_construct_n(runs, chunks);

  bool isKnown = history.key == historyKey && history.capacities.capacity() >= 8 * chunks;
  for (int64_t chunk = 0; chunk < (isKnown ? chunks : 1); ++chunk) {
    int64_t capacity = isKnown ? history.capacities.data<int64_t>()[chunk] : 0;
    Donors from = chunk == 0 && kind == Kind::Rows ? donors : Donors{};
    if (capacity == 0 && chunk != 0)
      continue;
    setArrays(
        runs[chunk],
        reuseOrAllocate(from.pattern, Tensor::coordinatesOf(lastLevel()), capacity, pointBytes),
        reuseOrAllocate(from.values, Tensor::kValues, capacity, valueBytes));
    if (!runs[chunk].coordinates || !runs[chunk].values) {
      history.key = 0;
      return false;
    }
  }
  return true;
}

void RunBuilder::setArrays(Run &run, Array coordinates, Array values) const {
  take(run.coordinates);
  take(run.values);
  run.capacity = std::min(coordinates.capacity() / pointBytes, values.capacity() / valueBytes);
  run.coordinates = coordinates.data();
  run.values = values.data();
  coordinates.detach();
  values.detach();
}

bool RunBuilder::grow(int64_t chunk, int64_t capacity) {
  Run &run = runs[chunk];
  if (capacity <= run.capacity)
    return true;
  capacity = std::max(capacity, run.capacity + run.capacity / 2);
  PoolScope pooled(&context.workspace.pool);

  pthread_mutex_lock(&poolLock);
  Array coordinates = Array::allocate(capacity, pointBytes);
  Array values = coordinates ? Array::allocate(capacity, valueBytes) : Array();
  if (!values)
    coordinates = {};
  pthread_mutex_unlock(&poolLock);
  if (!values)
    return false;

  if (run.size > 0) {
    std::memcpy(coordinates.data(), run.coordinates, run.size * pointBytes);
    std::memcpy(values.data(), run.values, run.size * valueBytes);
  }
  pthread_mutex_lock(&poolLock);
  setArrays(run, std::move(coordinates), std::move(values));
  pthread_mutex_unlock(&poolLock);
  return true;
}

Array RunBuilder::allocateInTask(int64_t count, int64_t itemBytes) {
  PoolScope pooled(&context.workspace.pool);
  pthread_mutex_lock(&poolLock);
  Array array = Array::allocate(count, itemBytes);
  pthread_mutex_unlock(&poolLock);
  return array;
}

bool RunBuilder::joinRuns() {
  int64_t total = 0;
  for (const Run &run : std::span(runs, chunks)) {
    if (run.inserter && run.inserter->hasLostEntries)
      return fail(SPCC_OUT_OF_MEMORY, "out of memory: an entry could not be added");
    total += run.size;
  }
  if (!grow(0, total))
    return false;
  Run &first = runs[0];
  // Each thread copies an equal share of the later runs' entries.
  forEachRange(total - first.size, [&](int64_t begin, int64_t end) {
    int64_t offset = 0;
    for (const Run &run : std::span(runs + 1, chunks - 1)) {
      int64_t from = std::max(begin, offset);
      int64_t count = std::min(end, offset + run.size) - from;
      auto copy = [&](void *target, const void *source, int64_t itemBytes) {
        std::memcpy(advance(target, (first.size + from) * itemBytes),
                    advance(source, (from - offset) * itemBytes), count * itemBytes);
      };
      if (count > 0) {
        copy(first.coordinates, run.coordinates, pointBytes);
        copy(first.values, run.values, valueBytes);
      }
      offset += run.size;
    }
  });
  first.size = total;
  return true;
}

bool RunBuilder::remember() {
  history.key = historyKey;
  if (history.capacities.capacity() < 8 * chunks) {
    PoolScope unpooled(nullptr);
    history.capacities = Array::of<int64_t>(chunks);
    if (!history.capacities)
      return false;
  }
  for (int64_t chunk = 0; chunk < chunks; ++chunk)
    history.capacities.data<int64_t>()[chunk] = runs[chunk].capacity;
  return true;
}

bool RunBuilder::finishRows() {
  int last = lastLevel();
  tensor->spec.valueCount = tensor->spec.levels[last].entryCount = runs[0].size;
  if (!checkPositionFits(tensor->type, runs[0].size))
    return false;
  tensor->setArray(Tensor::coordinatesOf(last), take(runs[0].coordinates));
  tensor->setArray(Tensor::kValues, take(runs[0].values));

  int index = Tensor::positionsOf(last);
  int64_t length = tensor->arrayLength(index);
  withIndexType(rowLengthWidth(), [&]<typename Index>(Index) {
    auto *positions = positionStorage.data<Index>();
    std::partial_sum(positions, positions + length, positions);
  });
  if (rowLengthWidth() == tensor->type.position_width) {
    tensor->setArray(index, std::move(positionStorage));
    return true;
  }
  if (!tensor->allocateArray(index, donors.pattern))
    return false;
  copyIndices(tensor->positions(last), {positionStorage.data(), rowLengthWidth()}, length);
  return true;
}

TensorPtr RunBuilder::finish(Combine combine) {
  if (!joinRuns() || !remember())
    return nullptr;
  if (kind == Kind::Rows)
    return finishRows() ? std::move(tensor) : nullptr;
  Entries entries =
      Entries::interleaved(runs[0].size, tensor->type.rank,
                           static_cast<uint64_t *>(runs[0].coordinates), runs[0].values);
  entries.combine = combine;
  return build(tensor->type, tensor->sizes(), entries, donors.values);
}

Builder *spcc_rt_begin_rows(Context *context, const spcc_tensor_type *type, const int64_t *sizes,
                            int64_t chunks, int64_t result) {
  const Tensor *donor = context->donor(result);
  return RunBuilder::begin(*context, RunBuilder::Kind::Rows, *type, sizes, chunks, {donor, donor});
}

Builder *spcc_rt_begin_list(Context *context, const spcc_tensor_type *type, const int64_t *sizes,
                            int64_t chunks, int64_t result) {
  const Tensor *donor = context->donor(result);
  return RunBuilder::begin(*context, RunBuilder::Kind::List, *type, sizes, chunks, {donor, donor});
}

bool spcc_rt_grow(Builder *builder, int64_t chunk, int64_t capacity) {
  return static_cast<RunBuilder *>(builder)->grow(chunk, capacity);
}

spcc_tensor *spcc_rt_finish(Builder *builder, Combine combine) {
  auto *self = static_cast<RunBuilder *>(builder);
  Tensor *tensor = self->context.own(self->finish(combine));
  self->destroy();
  return tensor;
}

} // namespace spcc::rt
