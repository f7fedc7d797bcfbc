#include "passes/sparsify/loops/tasks/RowVisit.h"

#include "passes/sparsify/loops/tasks/Threads.h"
#include "runtime/Abi.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::loops {

/// Fewer rows are in cache anyway.
constexpr int64_t kFewestRows = 1024;
/// Smaller blocks would leave slices too few rows of each length.
constexpr int64_t kBlockRows = 4096;
/// More stages would only make the task slow to compile.
constexpr size_t kMostStages = 12;

static Value rowOf(Stage &stage) { return Nest(stage.plain.kernel).variables().front(); }

static Value patternOf(Stage &stage) {
  auto accesses = stage.plain.accesses.within(stage.plain.kernel);
  return accesses.empty() ? nullptr : accesses.front()->pattern;
}

bool RowVisit::suits(Stage &stage) {
  ComputeOp kernel = stage.plain.kernel;
  if (!kernel.isMap() || kernel.getVariables().empty() ||
      (isSparse(kernel.getResult(0)) && !sharedPattern(kernel)))
    return false;
  auto isByRows = [&](const Access *access) {
    FormatAttr format = formatOf(access->pattern.getType());
    return access->pattern == patternOf(stage) && access->coordinates.front() == rowOf(stage) &&
           access->steps.size() == 2 && isRows(format) && format.getPositionWidth() == 32;
  };
  return knownExtent(rowOf(stage)) >= kFewestRows && stage.sink->sharedVariable() == rowOf(stage) &&
         stage.plain.panels.reads.empty() &&
         (!stage.sliced || stage.sliced->panels.reads.empty()) &&
         llvm::all_of(stage.plain.accesses.within(kernel), isByRows);
}

bool RowVisit::admits(Stage &stage) const {
  if (stages.empty())
    return true;
  if (stages.size() == kMostStages ||
      (pattern && patternOf(stage) && pattern != patternOf(stage)) ||
      !isEqualConstantIntOrValue(extentOf(rowOf(stage)), extentOf(rowOf(*stages.front()))))
    return false;
  WalkResult reads = stage.plain.kernel.walk([&](ReadOp read) {
    const auto *found = rowDimensions.find(read.getTensor());
    return found == rowDimensions.end() || read.getCoordinates()[found->second] == rowOf(stage)
               ? WalkResult::advance()
               : WalkResult::interrupt();
  });
  return !reads.wasInterrupted();
}

void RowVisit::add(std::unique_ptr<Stage> stage) {
  ComputeOp kernel = stage->plain.kernel;
  stage->sink->prepare(nullptr);
  Values results = stage->sink->finish();
  kernel->replaceAllUsesWith(results);
  for (Value result : results)
    rowDimensions[result] = dimensionOf(kernel, rowOf(*stage));
  pattern = pattern ? pattern : patternOf(*stage);
  stages.push_back(std::move(stage));
}

bool RowVisit::isNeededBy(Operation *op) const {
  return !isa<SizeOp>(op) && (op->getNumRegions() != 0 || op->hasTrait<OpTrait::IsTerminator>() ||
                              llvm::any_of(op->getOperands(), [&](Value operand) {
                                return rowDimensions.contains(operand);
                              }));
}

/// What a row costs, in entries.
Value RowVisit::rowWork(ValueRange cycles, Value rows) {
  Value dense = builder.doubleOf(0);
  Value sparse = builder.doubleOf(1);
  for (auto [stage, own] : llvm::zip(stages, cycles)) {
    Value &total = patternOf(*stage) ? sparse : dense;
    total = builder.fold<arith::AddFOp>(total, own);
  }
  Value meanLength =
      builder.divide(builder.make<ValueCountOp>(pattern), builder.maximum(rows, builder.index(1)));
  Value own = builder.index(rt::kEntriesPerRow);
  Value added = builder.fold<arith::MulFOp>(builder.fold<arith::DivFOp>(dense, sparse),
                                            builder.toDouble(builder.add(meanLength, own)));
  return builder.add(own, fromDouble(builder, added, /*most=*/1 << 16));
}

Values RowVisit::passingResults() const {
  auto isInStage = [&](Operation *user) {
    return llvm::any_of(stages, [&](auto &stage) { return stage->plain.kernel->isAncestor(user); });
  };
  Values passing;
  for (auto [result, dimension] : rowDimensions)
    if (dimension == 0 && !isSparse(result) && llvm::all_of(result.getUsers(), isInStage))
      passing.push_back(result);
  return passing;
}

/// Has the loops that were just built keep each row of a tensor so many rows earlier.
static void shiftRows(TileBuilder &builder, Value tensor, Value rows) {
  OpBuilder::InsertionGuard guard(builder);
  for (Operation *user : llvm::filter_to_vector(tensor.getUsers(), llvm::IsaPred<ValuesOp>)) {
    builder.setInsertionPointAfter(user);
    Values lengths = builder.sizes(tensor);
    lengths.front() = builder.subtract(builder.index(0), rows);
    Value array = user->getResult(0);
    Value shifted = builder.at(array, getElementTypeOrSelf(tensor), builder.product(lengths));
    array.replaceAllUsesExcept(shifted, shifted.getDefiningOp());
  }
}

void RowVisit::buildTask() {
  Values passing = passingResults();
  Values cycles = llvm::map_to_vector(
      stages, [&](auto &stage) { return cyclesOf(builder, stage->plain, stage->plain.kernel); });
  Value total = cycles.front();
  for (Value own : llvm::drop_begin(cycles))
    total = builder.fold<arith::AddFOp>(total, own);
  Value chunks = chunksForWork(builder, total, 1);
  Value rows = extentOf(rowOf(*stages.front()));
  Value perChunk = builder.index(1);
  if (stages.size() > 1)
    perChunk = builder.add(
        perChunk, builder.divide(rows, builder.multiply(chunks, builder.index(kBlockRows))));
  Value blocks = builder.multiply(chunks, perChunk);
  Value work = pattern ? rowWork(cycles, rows) : nullptr;
  int64_t step = 1;
  for (auto &stage : stages) {
    stage->requestSlices(blocks, work);
    step = std::max<int64_t>(step, stage->plain.unrolling(rowOf(*stage)).steps());
  }

  auto shareOf = [&](Value block) {
    auto cut = [&](Value part) { return cutRows(builder, pattern, work, part, blocks); };
    return pattern ? between(builder, rows, block, blocks, cut)
                   : evenShare(builder, rows, step, block, blocks);
  };
  auto visit = [&](Value block, Value worker, Value firstRow) {
    Share share = shareOf(block);
    Value earlierRows = builder.subtract(share.begin, firstRow);
    for (auto &stage : stages) {
      builder.setLoc(stage->plain.kernel.getLoc());
      stage->build(block, worker, [&] { return shareOfRows(builder, stage->plain, share); });
    }
    // Each block of a chunk overwrites the last, which is still in cache.
    for (Value result : passing)
      shiftRows(builder, result, earlierRows);
  };
  inParallel(builder, chunks, [&](Value chunk, Value worker) {
    Value first = builder.multiply(chunk, perChunk);
    Value firstRow = passing.empty() ? builder.index(0) : shareOf(first).begin;
    builder.forLoop(first, builder.add(first, perChunk), builder.index(1), {},
                    [&](Value block, ValueRange) {
                      visit(block, worker, firstRow);
                      return Values();
                    });
  });
}

void RowVisit::finish() {
  if (stages.empty())
    return;
  OpBuilder::InsertionGuard guard(builder);
  Location location = builder.getLoc();
  builder.setInsertionPoint(stages.back()->plain.kernel);
  builder.setLoc(stages.front()->plain.kernel.getLoc());
  buildTask();
  builder.setLoc(location);
  for (auto &stage : stages)
    stage->plain.kernel.erase();
  stages.clear();
  rowDimensions.clear();
  pattern = nullptr;
}

} // namespace spcc::loops
