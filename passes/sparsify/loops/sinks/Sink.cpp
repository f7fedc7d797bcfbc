#include "passes/sparsify/loops/sinks/Sink.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::loops {

std::unique_ptr<Sink> createSink(TileBuilder &builder, Schedule &schedule, Storage storage,
                                 SymbolTable &symbols) {
  ComputeOp kernel = schedule.kernel;
  return isSparse(kernel.getResult(0)) && !sharedPattern(kernel)
             ? createEntrySink(builder, kernel, storage, symbols)
             : createArraySink(builder, schedule);
}

} // namespace spcc::loops
