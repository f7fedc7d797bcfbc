#include "passes/sparsify/loops/schedule/Schedule.h"

#include "passes/sparsify/kernel/Combiner.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::loops {

/// The shortest reduction that repays the sum across lanes at its end.
constexpr int64_t kShortestVectorReduction = 8;

int64_t knownExtent(Value variable) {
  return getConstantIntValue(extentOf(variable)).value_or(std::numeric_limits<int32_t>::max());
}

unsigned vectorsFor(Value variable, unsigned width, unsigned most) {
  // Tiles of like size, as a small last one would wait for its few accumulators.
  uint64_t all = std::max<uint64_t>(llvm::divideCeil(knownExtent(variable), width), 1);
  return llvm::divideCeil(all, llvm::divideCeil(all, most));
}

Schedule::Schedule(TileBuilder &builder, ComputeOp kernel, CpuAttr cpu)
    : kernel(kernel), cpu(cpu), accesses(builder, kernel), drivers(kernel, accesses, dependencies),
      kernelOrder(kernel.getVariables()) {
  builder.cpu = cpu;
  if (kernel->hasAttr(kRareAttr))
    return;
  scheduleLoops();
  for (const Access *access : accesses.within(kernel))
    tileGroups(*access);
}

void Schedule::scheduleLoops() {
  kernel.walk([&](ReduceOp reduce) { scheduleReduction(reduce); });
  if (!kernelOrder.empty())
    scheduleKernel();
}

const Access *Schedule::flatAccess(Nest nest) const {
  const Access *access = accesses.of(nest.where().getDefiningOp<StoredOp>());
  if (!access || hasBlocks(formatOf(access->pattern.getType())) ||
      !llvm::equal(access->coordinates, nest.variables()))
    return nullptr;
  auto needsNoCoordinate = [&](Operation *user) {
    return accesses.of(user) == access || (isa<StoreOp>(user) && sharedPattern(kernel));
  };
  for (Value variable : nest.variables())
    if (!llvm::all_of(variable.getUsers(), needsNoCoordinate))
      return nullptr;
  return access;
}

bool Schedule::usesMap(const Access &access) const {
  Value variable = access.coordinates.back();
  if (kernel->hasAttr(kNoScratchAttr) || !isVariable(variable) ||
      !drivers.hasInvariantFiber(access, variable))
    return false;
  const Cover &cover = drivers.of(variable);
  return !cover.has(&access) && !cover.isRange() &&
         tensorTypeOf(access.pattern).getDimSize(access.steps.back().dimension) <=
             kLongestWorkspace;
}

SmallVector<ReadOp> Schedule::rowReads(Value variable) const {
  SmallVector<ReadOp> reads;
  for (Operation *user : variable.getUsers()) {
    auto read = dyn_cast<ReadOp>(user);
    if (!read || isSparse(read.getTensor()) || read.getCoordinates().size() < 2 ||
        read.getCoordinates().front() != variable)
      continue;
    Value last = read.getCoordinates().back();
    if (llvm::all_of(read.getCoordinates(), isVariable) && last != variable &&
        (!slicing || last != slicing->row) && unrolling(last).width > 1 &&
        drivers.of(last).drivers.empty())
      reads.push_back(read);
  }
  return reads;
}

Value Schedule::columnBytes(TileBuilder &builder, Value variable) const {
  Value total = builder.index(0);
  for (Operation *user : variable.getUsers())
    if (auto read = dyn_cast<ReadOp>(user);
        read && !isSparse(read.getTensor()) && read.getCoordinates().size() == 1)
      total = builder.add(total, builder.index(TileBuilder::byteSize(read.getType())));
  for (ReadOp read : panels.laneVariable ? panels.reads : rowReads(variable)) {
    Value cells = builder.product(ArrayRef(builder.sizes(read.getTensor())).drop_front());
    if (panels.laneVariable)
      cells = builder.index(unrolling(panels.laneVariable).steps());
    total = builder.add(
        total, builder.multiply(cells, builder.index(TileBuilder::byteSize(read.getType()))));
  }
  return total;
}

static bool isLaneWise(Operation &op) {
  auto isComplex = [](Type type) { return isa<ComplexType>(type); };
  if (llvm::any_of(op.getOperandTypes(), isComplex) || llvm::any_of(op.getResultTypes(), isComplex))
    return false;
  return op.hasTrait<OpTrait::Elementwise>() || op.hasTrait<OpTrait::IsTerminator>() ||
         isa<arith::ConstantOp, StrideOp, UnstrideOp, RegroupOp, BandOp, ReadOp, StoredOp, ReduceOp,
             scf::IfOp>(op);
}

bool Schedule::canWiden(Operation *op, Value variable, const Access *driver) {
  if (!isLaneWise(*op))
    return false;
  if (const Access *access = accesses.of(op))
    return isSliced(access) ||
           (driver &&
            (access == driver || (usesMap(*access) && access->coordinates.back() == variable)));
  if (auto read = dyn_cast<ReadOp>(op))
    return !read.getGuarded() || cpu.getHasMaskedMemory();
  if (auto branch = dyn_cast<scf::IfOp>(op))
    return !dependencies.has(branch.getCondition(), variable);
  auto reduce = dyn_cast<ReduceOp>(op);
  if (!reduce)
    return true;
  for (Value inner : reduce.getVariables())
    for (Driver source : drivers.of(inner).drivers)
      if (source.band && dependencies.has(source.band, variable))
        return false;
  return !dependencies.of(reduce.getExtents()).contains(variable) &&
         llvm::all_of(reduce.getCombiner().getOps(), isLaneWise);
}

bool Schedule::canWiden(Nest nest, Value variable, const Access *driver) {
  WalkResult result = nest.body().walk([&](Operation *op) {
    bool blocks = dependencies.of(op).contains(variable) && !canWiden(op, variable, driver);
    return blocks ? WalkResult::interrupt() : WalkResult::advance();
  });
  return !result.wasInterrupted() && llvm::all_of(nest->getRegion(1).getOps(), isLaneWise);
}

unsigned Schedule::countReads(Operation *root, Value variable, Motion motion) {
  unsigned count = 0;
  root->walk([&](ReadOp read) {
    count +=
        !isSparse(read.getTensor()) &&
        dependencies.motion(Reference{read.getTensor(), read.getCoordinates()}, variable) == motion;
  });
  return count;
}

SmallVector<ReduceOp> Schedule::reductionsOver(Operation *root, Value variable) {
  SmallVector<ReduceOp> found;
  root->walk([&](ReduceOp reduce) {
    if (reduce != root && !reduce->hasAttr(kRareAttr) && dependencies.of(reduce).contains(variable))
      found.push_back(reduce);
  });
  return found;
}

unsigned Schedule::laneCount(Nest nest, Value variable) {
  unsigned widest = 32;
  nest.body().walk([&](Operation *op) {
    if (dependencies.of(op).contains(variable))
      for (Type type : op->getResultTypes())
        if ((type.isF64() || type.isInteger(64)) && isa<ReadOp, ReduceOp>(op))
          widest = 64;
  });
  return std::min<uint64_t>(cpu.getVectorBits() / widest,
                            llvm::PowerOf2Ceil(std::max<int64_t>(knownExtent(variable), 1)));
}

void Schedule::scheduleKernel() {
  Value variable = kernelOrder.back();
  if (isSparse(kernel.getResult(0))) {
    if (sharedPattern(kernel))
      scheduleEntries(kernel);
    return;
  }
  // Two lanes must never store to one cell.
  bool storesApart = llvm::any_of(kernel.getStore().getCoordinates(), [&](Value coordinate) {
    return dependencies.motion(coordinate, variable) == Motion::Consecutive;
  });
  if (!storesApart || !drivers.of(variable).isRange() || !canWiden(kernel, variable))
    return;

  SmallVector<ReduceOp> reductions = reductionsOver(kernel, variable);
  for (ReduceOp reduce : reductions) {
    // Lanes that would gather are better spent along the reduction.
    if (countReads(reduce, variable, Motion::Other) == 0 || reduce.getVariables().empty())
      continue;
    Value inner = reduce.getVariables().back();
    if (knownExtent(inner) >= kShortestVectorReduction && Monoid::of(reduce.getCombiner()) &&
        countReads(reduce, inner, Motion::Other) == 0)
      return;
  }
  unsigned width = laneCount(kernel, variable);
  if (width == 1)
    return;
  unsigned accumulators = reductions.empty() ? 1 : std::max(8 / reductions.size(), size_t{2});
  // A scatter's short row needs no loop, and what stays the same in it then stays in registers.
  if (!kernel.isMap() && reductions.empty() && knownExtent(variable) <= 8 * int64_t{width})
    accumulators = 8;
  if (!getConstantIntValue(extentOf(variable)))
    accumulators = std::min(accumulators, kChains);
  unrollings[variable] = {.vectors = vectorsFor(variable, width, accumulators), .width = width};
  // Loops that a condition drives keep their order, and each row its own range.
  if (llvm::any_of(kernelOrder, [&](Value any) { return !drivers.of(any).drivers.empty(); }))
    return;
  if (reductions.empty() && kernel.isMap())
    return tileTranspose(variable);
  jamRows(variable);

  if (accesses.size() != 0 || !kernel.isMap())
    return;
  packSharedReads(variable);
  streamRows();
}

void Schedule::scheduleReduction(ReduceOp reduce) {
  if (reduce.getVariables().empty() || !Monoid::of(reduce.getCombiner()))
    return;
  Value variable = reduce.getVariables().back();
  if (flatAccess(reduce) || !drivers.of(variable).isRange()) {
    scheduleEntries(reduce);
    return;
  }
  if (knownExtent(variable) < kShortestVectorReduction / 2 || !canWiden(reduce, variable) ||
      countReads(reduce, variable, Motion::Other) >
          countReads(reduce, variable, Motion::Consecutive))
    return;
  unsigned width = laneCount(reduce, variable);
  // Each chain costs a step at the end, which only a chain of some length repays.
  unrollings[variable] = {.vectors = vectorsFor(variable, width * kChains, kChains),
                          .width = width};
}

} // namespace spcc::loops
