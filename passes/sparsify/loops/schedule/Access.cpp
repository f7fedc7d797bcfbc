#include "passes/sparsify/loops/schedule/Access.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::loops {

// Kernels become loops in program order, so a shared pattern shows as an `alloc`.
Value patternOf(Value tensor) {
  while (auto alloc = tensor.getDefiningOp<AllocOp>())
    tensor = alloc.getPattern();
  return tensor;
}

Accesses::Accesses(TileBuilder &builder, ComputeOp kernel) {
  for (Operation *op : sparseReferences(kernel)) {
    Value tensor = op->getOperand(0);
    Values coordinates;
    for (const Step &step : stepsOf(formatOf(tensor.getType())))
      coordinates.push_back(op->getOperand(1 + step.dimension));
    Value pattern = patternOf(tensor);
    auto found = llvm::find_if(all, [&](const Access &access) {
      return access.pattern == pattern && access.coordinates == coordinates;
    });
    Access *access = found == all.end() ? nullptr : &*found;
    if (!access) {
      access = &all.emplace_back(Access{static_cast<unsigned>(all.size()),
                                        pattern,
                                        stepsOf(formatOf(pattern.getType())),
                                        coordinates,
                                        {}});
      for (const Step &step : access->steps)
        access->walkers.push_back(Walker::create(builder, pattern, step));
    }
    if (isa<ReadOp>(op))
      access->readTensors.insert(tensor);
    byReference[op] = access;
  }
}

llvm::SmallSetVector<const Access *, 4> Accesses::within(Operation *root) const {
  llvm::SmallSetVector<const Access *, 4> found;
  for (Operation *op : sparseReferences(root))
    found.insert(of(op));
  return found;
}

} // namespace spcc::loops
