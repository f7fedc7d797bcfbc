#include "passes/sparsify/loops/sinks/Sink.h"

#include "passes/sparsify/loops/sinks/ArraySink.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::loops {

std::unique_ptr<Sink> createArraySink(TileBuilder &builder, Schedule &schedule,
                                      ValueRange results) {
  auto whole = std::make_unique<ArraySink>(builder, schedule, results);
  std::unique_ptr<Sink> inParts =
      whole->sharedVariable() ? nullptr : createPartialSink(builder, schedule, results);
  return inParts ? std::move(inParts) : std::move(whole);
}

std::unique_ptr<Sink> createSink(TileBuilder &builder, Schedule &schedule, Storage storage,
                                 SymbolTable &symbols) {
  ComputeOp kernel = schedule.kernel;
  return isSparse(kernel.getResult(0)) && !sharedPattern(kernel)
             ? createEntrySink(builder, kernel, storage, symbols)
             : createArraySink(builder, schedule);
}

} // namespace spcc::loops
