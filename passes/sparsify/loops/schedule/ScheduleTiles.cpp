// Tiles of several rows for kernels whose lanes are settled, and how dense operands reach them.
#include "passes/sparsify/loops/schedule/Schedule.h"
#include "passes/sparsify/plan/Estimates.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::loops {

void Schedule::streamRows() {
  constexpr int64_t kLongRow = 2 << 10;
  constexpr int64_t kLargeTensor = 512 << 10;
  kernel.walk([&](ReadOp read) {
    OperandRange cell = read.getCoordinates();
    if (cell.size() < 2 || !llvm::all_of(cell, isVariable) || unrolling(cell.end()[-2]).rows == 1 ||
        !isa<ReduceOp>(read->getParentOp()) ||
        !llvm::equal(Nest(read->getParentOp()).variables(), cell.take_back()))
      return;
    int64_t bytes = TileBuilder::byteSize(read.getType());
    if (knownExtent(cell.back()) <= kLongRow / bytes &&
        plan::cellCount(read.getTensor().getType()) * static_cast<double>(bytes) >= kLargeTensor)
      streamed = read;
  });
}

void Schedule::tileTranspose(Value laneVariable) {
  unsigned side = std::min(unrolling(laneVariable).width, kGatheredLanes);
  if (countReads(kernel, laneVariable, Motion::Other) == 0)
    return;
  for (Value row : ArrayRef(kernelOrder).drop_back())
    if (knownExtent(row) >= side && canWiden(kernel, row) &&
        countReads(kernel, row, Motion::Consecutive) != 0) {
      unrollings[laneVariable] = {.width = side};
      unrollings[row] = {.rows = side};
      return;
    }
}

void Schedule::packSharedReads(Value laneVariable) {
  constexpr double kSmallOperand = 64 << 10;
  constexpr double kLargestPanel = 2 << 20;
  auto isRepeatedBy = [&](ReadOp read, Value variable) {
    return !dependencies.has(read, variable);
  };
  auto isWorthPacking = [&](ReadOp read) {
    if (!dependencies.has(read, laneVariable) || !isa<ReduceOp>(read->getParentOp()) ||
        read->getParentOp()->getParentOp() != kernel ||
        llvm::any_of(dependencies.of(read.getResult()),
                     [&](Value used) { return unrolling(used).rows > 1; }))
      return false;
    double reuse = 1;
    // The lanes that it goes through before it comes back to the first.
    double lanesBetween = 1;
    for (Value variable : kernelOrder)
      if (isRepeatedBy(read, variable))
        reuse *= static_cast<double>(knownExtent(variable));
      else if (reuse > 1)
        lanesBetween *= static_cast<double>(knownExtent(variable));
    auto laneBytes = static_cast<double>(TileBuilder::byteSize(read.getType()));
    for (Value variable : Nest(read->getParentOp()).variables()) {
      if (!drivers.of(variable).drivers.empty() ||
          kernel.getBody().isAncestor(extentOf(variable).getParentRegion()))
        return false;
      laneBytes *= static_cast<double>(getConstantIntValue(extentOf(variable)).value_or(1024));
    }
    Unrolling lanes = unrolling(laneVariable);
    bool isFineInPlace =
        !read.getGuarded() &&
        dependencies.motion(Reference{read.getTensor(), read.getCoordinates()}, laneVariable) ==
            Motion::Consecutive &&
        (lanesBetween <= lanes.steps() || laneBytes * lanesBetween <= kSmallOperand);
    return reuse >= kEnoughReuse && !isFineInPlace && laneBytes * lanes.steps() <= kLargestPanel;
  };
  kernel.walk([&](ReadOp read) {
    auto isAlike = [&](Value variable) {
      return isRepeatedBy(read, variable) == isRepeatedBy(panels.reads.front(), variable);
    };
    if (isWorthPacking(read) && (panels.reads.empty() || llvm::all_of(kernelOrder, isAlike)))
      panels.reads.push_back(read);
  });
  if (panels.reads.empty())
    return;
  panels.laneVariable = laneVariable;
  llvm::SmallSetVector<Value, 8> order;
  for (Value variable : kernelOrder)
    if (!isRepeatedBy(panels.reads.front(), variable))
      order.insert(variable);
  order.insert_range(kernelOrder);
  kernelOrder.assign(order.begin(), order.end());
}

void Schedule::jamRows(Value laneVariable) {
  // Rows are worth their registers if they share the vectors that they load, or the entries.
  auto share = [&](Value row, bool isEntry) {
    bool isShared = false;
    for (ReduceOp reduce : reductionsOver(kernel, laneVariable))
      reduce.walk([&](ReadOp read) {
        isShared |= (isEntry ? isSparse(read.getTensor()) : dependencies.has(read, laneVariable)) &&
                    !dependencies.has(read, row) && dependencies.of(reduce).contains(row);
      });
    // Rows that store apart may store in any order.
    return isShared && canWiden(kernel, row) &&
           llvm::is_contained(kernel.getStore().getCoordinates(), row);
  };
  constexpr unsigned kMostRows = 8;
  unsigned &vectors = unrollings[laneVariable].vectors;
  for (bool isEntry : {false, true})
    for (Value row : llvm::reverse(ArrayRef(kernelOrder).drop_back())) {
      if (!share(row, isEntry))
        continue;
      vectors = isEntry ? vectors : std::min(vectors, cpu.getVectorRegisters() / 8);
      unsigned rows = std::clamp(cpu.getVectorRegisters() * 3 / 4 / vectors, 1U, kMostRows);
      unrollings[row] = {.rows = vectorsFor(row, 1, rows)};
      return;
    }
}

} // namespace spcc::loops
