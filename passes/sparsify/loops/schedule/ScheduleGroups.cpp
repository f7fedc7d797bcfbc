#include "passes/sparsify/loops/emit/GroupWalker.h"
#include "passes/sparsify/loops/schedule/Schedule.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::loops {

// The rows of a block share what they load. Those of a 2:4 matrix find most of it in the
// first-level cache. Either way their sums do not wait for each other.
void Schedule::tileGroups(const Access &access) {
  GroupWalker *groups = access.walkers.back()->asGroups();
  size_t depth = access.steps.size();
  auto isTaken = [&](Value variable) {
    return unrolling(variable).rows > 1 || !drivers.of(variable).drivers.empty();
  };
  if (!groups || depth < 2 || !access.steps[depth - 2].isFull() || !kernel.isMap() ||
      isSparse(kernel.getResult(0)) || llvm::any_of(kernelOrder, isTaken))
    return;
  Value row = access.coordinates[depth - 2];
  Value column = access.coordinates.back();
  if (!llvm::is_contained(kernelOrder, row) || !isVariable(column) ||
      dependencies.of(ArrayRef(access.coordinates).drop_back(2)).contains(row))
    return;
  Nest nest = Nest::of(column);
  if (drivers.of(column).soleAccess() != &access || !drivers.of(column).isExact ||
      !canWiden(Nest(kernel), row, &access) || !canWiden(nest, column, &access) ||
      llvm::any_of(nest.body(), [](Operation &op) { return op.getNumRegions() != 0; }))
    return;

  unsigned room = cpu.getVectorRegisters() * 3 / 4;
  unsigned &vectors = unrollings[kernelOrder.back()].vectors;
  // A 2:4 row finds its own coordinate at each step, which takes more vectors to repay.
  unsigned leastVectors = std::min(vectors, groups->isBlock() ? 3U : 4U);
  unsigned mostRows = std::min(room / leastVectors, groups->isBlock() ? 8U : 4U);
  unsigned rows = std::min<int64_t>(knownExtent(row), mostRows);
  while (rows > 1 && !groups->keepsStep(rows))
    --rows;
  if (rows <= 1)
    return;
  vectors = llvm::divideCeil(vectors, llvm::divideCeil(vectors, room / rows));
  unrollings[row] = {.rows = rows};
  inStep = &access;
}

} // namespace spcc::loops
