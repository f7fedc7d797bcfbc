#include "passes/sparsify/loops/emit/GroupWalker.h"
#include "passes/sparsify/loops/schedule/Schedule.h"
#include "passes/sparsify/plan/Estimates.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::loops {

bool Schedule::canSlice(const Access &access, Value row) {
  Value column = access.coordinates.back();
  if (access.steps.size() != 2 || access.coordinates.front() != row || !isVariable(column))
    return false;
  Nest nest = Nest::of(column);
  const Cover &cover = drivers.of(column);
  bool isAlone = llvm::none_of(accesses.within(nest.get()), [&](const Access *other) {
    return other != &access && drivers.listingStep(*other, column);
  });
  return cover.soleAccess() == &access && cover.isExact && isAlone && !nest->hasAttr(kRareAttr) &&
         nest.variables().size() == (nest.get() == kernel ? 2 : 1);
}

void Schedule::packWideRows() {
  // Narrow panels leave room for many columns in the first-level cache.
  constexpr int64_t kPanelBytes = 256;

  const Access &access = *slicing->accesses.front();
  Value column = access.coordinates.back();
  if (kernelOrder.size() != 2 || slicing->accesses.size() != 1)
    return;
  auto reads = llvm::filter_to_vector(Nest::of(column).body().getOps<ReadOp>(), [&](ReadOp read) {
    return !isSparse(read.getTensor()) && dependencies.has(read, column) &&
           dependencies.has(read, kernelOrder[1]);
  });
  Unrolling &lanes = unrollings[kernelOrder[1]];
  if (reads.size() != 1 || dependencies.of(reads[0].getResult()).size() != 2 || lanes.width == 1)
    return;
  int64_t bytes = TileBuilder::byteSize(reads[0].getType());
  int64_t rowBytes = getConstantIntValue(extentOf(kernelOrder[1])).value_or(0) * bytes;
  // A panel also saves each entry the divisions that find its row behind a reshape.
  bool isReshaped = llvm::any_of(column.getUsers(), llvm::IsaPred<RegroupOp>);
  bool suitsCache = rowBytes < 2 * kPanelBytes && rowBytes % (lanes.width * bytes) == 0;
  if (!isReshaped &&
      (suitsCache || plan::entryCount(access.pattern) < kEnoughReuse * plan::pointCount(column)))
    return;
  lanes.vectors = std::clamp<int64_t>(kPanelBytes / bytes / lanes.width, 1, lanes.vectors);
  std::swap(kernelOrder[0], kernelOrder[1]);
  panels = {kernelOrder[0], reads};
}

std::optional<Unrolling> Schedule::slotsOfSlice() {
  Value row = slicing->row;
  // What is nested in a step must know that it has a value for each row.
  auto knowsRows = [&](Operation &op) {
    return op.getNumRegions() == 0 || (isa<ReduceOp>(op) && dependencies.of(&op).contains(row));
  };
  bool runTogether = slicing->accesses.size() == accesses.size() && !sharedPattern(kernel) &&
                     canWiden(kernel, row) &&
                     llvm::all_of(slicing->accesses, [&](const Access *access) {
                       Value column = access->coordinates.back();
                       Nest nest = Nest::of(column);
                       return canWiden(nest, column) && llvm::all_of(nest.body(), knowsRows) &&
                              llvm::all_of(reductionsOver(nest.get(), column), [&](ReduceOp inner) {
                                return llvm::all_of(inner.getBody().getOps(), knowsRows);
                              });
                     });
  if (runTogether && kernelOrder.size() == 1 &&
      reductionsOver(kernel, row).size() == slicing->accesses.size()) {
    unsigned width = std::min(laneCount(kernel, row), kGatheredLanes);
    if (width > 1)
      return Unrolling{.vectors = kGatheredLanes / width, .width = width};
  }
  Unrolling lanes = unrolling(kernel.getVariables().back());
  if (runTogether && kernelOrder.size() > 1 && lanes.width > 1)
    return Unrolling{
        .rows = std::bit_floor(std::clamp(cpu.getVectorRegisters() / 2 / lanes.vectors, 1U, 8U))};
  bool readsRows = llvm::any_of(slicing->accesses, [&](const Access *access) {
    return !rowReads(access->coordinates.back()).empty();
  });
  // Short reductions of several entries at once gain nothing from a layout.
  return readsRows && turned.empty() ? std::optional(Unrolling()) : std::nullopt;
}

ReduceOp Schedule::resumableReduction() {
  // A vector of this length stays in the first-level cache.
  constexpr int64_t kShortRow = 4096;
  auto reduce = dyn_cast<ReduceOp>(Nest::of(slicing->accesses.front()->coordinates.back()).get());
  bool canWait = reduce && accesses.size() == 1 && reduce->getParentOp() == kernel &&
                 kernel.getNumResults() == 1 && reduce.getValues().size() == 1 &&
                 reduce.getCount().use_empty() &&
                 reduce.getValues()[0].getType() == getElementTypeOrSelf(kernel.getResult(0)) &&
                 dependencies.of(reduce).size() == kernelOrder.size() &&
                 (kernelOrder.size() > 1 || knownExtent(reduce.getVariables().back()) > kShortRow);
  return canWait ? reduce : nullptr;
}

bool Schedule::slice() {
  auto all = accesses.within(kernel);
  if (all.empty() || kernel->hasAttr(kRareAttr) || kernelOrder.empty() || !kernel.isMap() ||
      flatAccess(kernel) ||
      !(sharedPattern(kernel) || matchPattern(kernel.getStore().getWhere(), m_One())))
    return false;
  Slicing found{kernelOrder.front(), {}};
  for (const Access *access : all)
    if (canSlice(*access, found.row) &&
        (found.accesses.empty() || access->pattern == found.accesses.front()->pattern))
      found.accesses.push_back(access);
  if (found.accesses.empty() || !plan::mayBeFrozen(found.accesses.front()->pattern))
    return false;
  // Rows come in any order, and origins are positions in CSR.
  const Access &first = *found.accesses.front();
  bool needsOrigins = sharedPattern(kernel) || llvm::any_of(all, [&](const Access *access) {
                        return llvm::any_of(access->readTensors,
                                            [&](Value tensor) { return tensor != first.pattern; });
                      });
  bool searchesRows = llvm::any_of(all, [&](const Access *access) {
    return !llvm::is_contained(found.accesses, access) && drivers.listingStep(*access, found.row);
  });
  bool storesElsewhere = sharedPattern(kernel) &&
                         !llvm::is_contained(found.accesses, accesses.of(sharedPattern(kernel)));
  if (searchesRows || storesElsewhere ||
      (needsOrigins && !isRows(formatOf(first.pattern.getType()))))
    return false;

  // Slices can be cut to suit the cache, but only blocks share their loads.
  if (inStep && !inStep->walkers.back()->asGroups()->isBlock()) {
    inStep = nullptr;
    unrollings.clear();
    scheduleLoops();
  }
  if (llvm::any_of(kernelOrder, [&](Value variable) { return unrolling(variable).rows > 1; }))
    return false;

  slicing = found;
  packWideRows();
  std::optional slots = slotsOfSlice();
  if (!slots)
    return false;
  unrollings[found.row] = *slots;
  turned.clear();
  for (const Access *access : found.accesses) {
    Nest nest = Nest::of(access->coordinates.back());
    unrollings.erase(access->coordinates.back());
    if (slots->steps() == 1 && vectorsPerEntry(nest) > 0 &&
        found.accesses.size() == accesses.size() && canWiden(nest, access->coordinates.back()))
      turnReductions(nest);
  }
  if (knownExtent(first.coordinates.back()) <= 1 << 16)
    slicing->coordinateWidth = 16;
  slicing->resumable = resumableReduction();
  return true;
}

} // namespace spcc::loops
