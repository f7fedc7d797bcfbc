#include "runtime/call/Inserter.h"

namespace spcc::rt {

Inserter::Inserter(RunBuilder &builder, int64_t chunk)
    : Tensor(builder.type(), builder.type().shape), builder(builder), chunk(chunk),
      run(builder.runs[chunk]), rowLengths(builder.rowLengths, builder.rowLengthWidth()),
      rowSize(levelSize(levelsOf(type).back(), sizes())), cellBytes(valueBytes()) {
  role = Role::Inserter;
}

bool Inserter::append(const uint64_t *point, const void *value) {
  hasLostEntries = hasLostEntries || !reserve(1);
  if (hasLostEntries)
    return false;
  int last = type.level_count - 1;
  uint64_t row = 0;
  for (const spcc_level &level : levelsOf(type).first(last))
    row = row * sizes()[level.dimension] + point[level.dimension];
  rowLengths.set(row, rowLengths[row] + 1);
  nextCoordinates().set(0, point[type.levels[last].dimension]);
  withValueType(type.element, [&]<typename Value>(Value) {
    static_cast<Value *>(run.values)[run.size++] = *static_cast<const Value *>(value);
  });
  return true;
}

Builder *spcc_rt_share_rows(Context *context, spcc_tensor *tensor, int64_t chunks, int64_t result) {
  tensor->role = Role::Inserting;
  return tensor->sharedRows =
             spcc_rt_begin_rows(context, &tensor->type, tensor->sizes(), chunks, result);
}

spcc_tensor *spcc_rt_inserter(Builder *builder, int64_t chunk) {
  auto &self = *static_cast<RunBuilder *>(builder);
  Array memory = self.allocateInTask(1, sizeof(Inserter));
  if (!memory)
    return nullptr;
  return self.runs[chunk].inserter = new (memory.detach()->data()) Inserter(self, chunk);
}

} // namespace spcc::rt
