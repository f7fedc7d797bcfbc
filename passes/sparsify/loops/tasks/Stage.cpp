#include "passes/sparsify/loops/tasks/Stage.h"

#include "passes/sparsify/loops/tasks/Threads.h"
#include "passes/sparsify/loops/tasks/WholeReductions.h"
#include "runtime/Abi.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::loops {

Stage::Stage(TileBuilder &builder, ComputeOp kernel, MakeSink makeSink)
    : plain(builder, kernel,
            kernel->getParentOfType<func::FuncOp>()->getAttrOfType<CpuAttr>(kCpuAttr)),
      sink(makeSink(plain)), builder(builder) {
  if (plain.accesses.size() != 0 && !sliced.emplace(builder, kernel, plain.cpu).slice())
    sliced.reset();
}

Value Stage::affordsScratch() {
  constexpr int64_t kAlwaysAffordable = 1 << 22;
  constexpr int64_t kCellsPerEntry = 16;
  auto accesses = plain.accesses.within(plain.kernel);
  Value longest = sink->workspaceLength();
  for (const Access *access : accesses)
    if (plain.usesMap(*access)) {
      Value length = builder.size(access->pattern, access->steps.back().dimension);
      longest = longest ? builder.maximum(longest, length) : length;
    }
  if (!longest || getConstantIntValue(longest).value_or(kLongestWorkspace) <= kAlwaysAffordable)
    return nullptr;
  Value entries = builder.index(kAlwaysAffordable / kCellsPerEntry);
  for (const Access *access : accesses)
    entries = builder.add(entries, builder.make<ValueCountOp>(access->pattern));
  return builder.less(longest,
                      builder.minimum(builder.multiply(entries, builder.index(kCellsPerEntry)),
                                      builder.index(INT32_MAX)));
}

Values Stage::runAlone() {
  wholeReductions = reduceWholeTensors(builder, plain);
  Value shared = sink->sharedVariable();
  Value chunks =
      shared ? chunksFor(builder, plain, plain.kernel, sink->costOfChunk()) : builder.index(1);
  sink->prepare(chunks);
  requestSlices(chunks, builder.index(rt::kEntriesPerRow));
  inParallel(builder, chunks, [&](Value chunk, Value worker) {
    build(chunk, worker, [&] { return shareOf(builder, plain, shared, chunk, chunks); });
  });
  Values results = sink->finish();
  builder.ifThen(builder.less(builder.index(1), chunks), [&] {
    if (ComputeOp completion = sink->buildCompletion()) {
      runInto(builder, completion, results);
      completion.erase();
    }
  });
  return results;
}

void runInto(TileBuilder &builder, ComputeOp kernel, ValueRange results) {
  Stage(builder, kernel, [&](Schedule &schedule) {
    return createArraySink(builder, schedule, results);
  }).runAlone();
}

void Stage::requestSlices(Value blocks, Value rowWork) {
  if (!sliced)
    return;
  Schedule &schedule = *sliced;
  const Slicing &slicing = *schedule.slicing;
  const Access &access = *slicing.accesses.front();
  Value columnBytes = schedule.columnBytes(builder, access.coordinates.back());
  auto dimension = [&](size_t step) { return static_cast<int32_t>(access.steps[step].dimension); };
  auto rows = FormatAttr::get(
      builder.getContext(), {Level(SPCC_DENSE, dimension(0)), Level(SPCC_COMPRESSED, dimension(1))},
      32, slicing.coordinateWidth);
  bool maySplitRows =
      slicing.resumable || (sharedPattern(schedule.kernel) && schedule.accesses.size() == 1);
  slices = builder.call("spcc_rt_slices", builder.pointerType(),
                        {builder.make<HandleOp>(access.pattern),
                         builder.descriptor(tensorTypeOf(access.pattern).cloneWithEncoding(rows)),
                         builder.index(schedule.unrolling(slicing.row).steps()), columnBytes,
                         builder.boolean(maySplitRows), blocks, rowWork});
}

void Stage::build(Value block, Value worker, function_ref<Share()> share) {
  auto run = [&](Schedule &schedule, Share part) {
    Generator generator(builder, schedule, worker, part, slices);
    for (auto [result, value] : wholeReductions)
      generator.bind(result, value);
    sink->beginChunk(generator, block);
    generator.iterate(schedule.kernel, schedule.order().take_front(sink->rowDepth()), [&] {
      sink->beginRow(generator);
      generator.iterate(schedule.kernel, schedule.order().drop_front(sink->rowDepth()),
                        [&] { sink->store(generator); });
      sink->endRow(generator);
    });
    sink->endChunk();
    return Values();
  };
  builder.ifElse(
      sliced ? builder.isNotNull(slices) : builder.boolean(false),
      [&] { return sliced ? run(*sliced, sliceShare(builder, slices, block)) : Values(); },
      [&] { return run(plain, share()); });
}

} // namespace spcc::loops
