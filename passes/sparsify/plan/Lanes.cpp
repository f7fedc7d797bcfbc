#include "passes/sparsify/plan/Lanes.h"

#include "passes/sparsify/plan/Estimates.h"
#include "passes/sparsify/plan/Inline.h"
#include "passes/sparsify/plan/Weights.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::plan {

constexpr double kFewestLanes = 4;

/// The usual reads in reductions under `root` that would gather if vectors ran along `lanes`.
static SmallVector<ReadOp> gathers(Operation *root, Value lanes) {
  Dependencies dependencies;
  return llvm::filter_to_vector(collect<ReadOp>(root), [&](ReadOp read) {
    return !isSparse(read.getTensor()) && read->getParentOfType<ReduceOp>() && !isRare(read) &&
           dependencies.motion(Reference{read.getTensor(), read.getCoordinates()}, lanes) ==
               Motion::Other;
  });
}

static bool storesAcrossRows(ComputeOp map, Value variable) {
  return llvm::any_of(map.getStore().getCoordinates().drop_front(dimensionOf(map, variable) + 1),
                      isVariable);
}

/// What the lanes past the end of each row cost, in cells that could be transposed meanwhile.
static double idleCost(ComputeOp map, Value variable) {
  constexpr double kLanes = 8;
  constexpr double kWorkPerCell = 64;
  double extent = std::max(pointCount(variable), 1.0);
  double idle = (std::ceil(extent / kLanes) * kLanes / extent) - 1;
  return idle * pointCount(map.getVariables()) * Estimates().work(map) / kWorkPerCell;
}

Value cheapestLanes(ComputeOp map) {
  constexpr double kGain = 2;
  Value best;
  double least = 0;
  for (Value variable : llvm::reverse(map.getVariables())) {
    if (isFollowed(variable) || (best && pointCount(variable) < 2 * kFewestLanes))
      continue;
    double cells = storesAcrossRows(map, variable) ? cellCount(map.getSizes()) : 0;
    cells += idleCost(map, variable);
    for (ReadOp read : gathers(map, variable))
      cells += isConstantView(read) ? 0 : cellCount(read.getTensor().getType());
    if (!best || kGain * cells < least)
      std::tie(best, least) = std::pair(variable, cells);
  }
  return best;
}

static bool repaysTransposing(ReadOp read) {
  constexpr double kEnoughReuse = 4;
  if (isConstantView(read))
    return true;
  double points = 1;
  for (Operation *op = read->getParentOp(); op; op = op->getParentOp())
    if (isa<ComputeOp, ReduceOp>(op))
      points *= pointCount(Nest(op).variables()) * Estimates().density(Nest(op).where());
  return points >= kEnoughReuse * cellCount(read.getTensor().getType());
}

bool hasOwnLanes(ComputeOp map) {
  Value lanes = cheapestLanes(map);
  return lanes && llvm::all_of(gathers(map, lanes), repaysTransposing);
}

/// The variable that vectors will run along in a reduction, or null.
static Value lanesIn(ComputeOp kernel, ReduceOp reduce) {
  auto last = [](ValueRange variables) -> Value {
    bool suits = !variables.empty() && !isFollowed(variables.back()) &&
                 pointCount(variables.back()) >= kFewestLanes;
    return suits ? variables.back() : nullptr;
  };
  Value outer = isSparse(kernel.getResult(0)) ? nullptr : last(kernel.getVariables());
  return outer && Dependencies().of(reduce).contains(outer) &&
                 llvm::all_of(gathers(reduce, outer), repaysTransposing)
             ? outer
             : last(reduce.getVariables());
}

static Values toBack(Values values, size_t position) {
  std::rotate(values.begin() + position, values.begin() + position + 1, values.end());
  return values;
}

static void transposeOperand(ComputeOp kernel, ReadOp read, Value lanes) {
  if (isConstantView(read)) {
    Values variables = inLoopOrder(Dependencies().of(read.getResult()));
    return layOutInPlace(read, toBack(variables, llvm::find(variables, lanes) - variables.begin()));
  }
  Builder builder(kernel.getLoc(), kernel);
  Value tensor = read.getTensor();
  Values coordinates = read.getCoordinates();
  Value *along = llvm::find_if(coordinates, [&](Value coordinate) {
    return Dependencies().motion(coordinate, lanes) == Motion::Consecutive;
  });
  if (along != coordinates.end()) {
    size_t dimension = along - coordinates.begin();
    auto element = [&](ValueRange variables) {
      Values cell(variables);
      std::rotate(cell.begin() + dimension, cell.end() - 1, cell.end());
      return Values{builder.read(tensor, cell)};
    };
    tensor = builder.map(toBack(builder.sizes(tensor), dimension), element).getResult(0);
    coordinates = toBack(coordinates, dimension);
  } else {
    // No dimension is the vectors' own, as behind a reshape: the loops give the new shape.
    coordinates = inMemoryOrder(read.getResult());
    if (pointCount(coordinates) > cellCount(tensor.getType()) ||
        llvm::any_of(sliceOf(read.getCoordinates()), Reference::of))
      return;
    coordinates = toBack(coordinates, llvm::find(coordinates, lanes) - coordinates.begin());
    tensor = tabulate(builder, kernel, coordinates, read);
  }
  read.getTensorMutable().assign(tensor);
  read.getCoordinatesMutable().assign(coordinates);
}

void transposeOperands(ComputeOp kernel) {
  for (ReduceOp reduce : collect<ReduceOp>(kernel))
    if (Value lanes = lanesIn(kernel, reduce))
      for (ReadOp read : gathers(reduce, lanes))
        if (read->getParentOfType<ReduceOp>() == reduce && repaysTransposing(read))
          transposeOperand(kernel, read, lanes);
  eraseDeadCode(kernel);
}

void transposeResult(ComputeOp kernel) {
  // Fewer cache lines than this can all be open for stores at once.
  constexpr double kManyLines = 32;
  Value result = kernel.getResult(0);
  if (!kernel.isMap() || kernel.getNumResults() != 1 || isSparse(result) ||
      kernel.getVariables().empty() || !hasReduction(kernel))
    return;
  Value lanes = kernel.getVariables().back();
  if (!storesAcrossRows(kernel, lanes) || isFollowed(lanes) || pointCount(lanes) < kManyLines)
    return;
  size_t dimension = dimensionOf(kernel, lanes);
  Builder builder(kernel.getLoc(), kernel);
  builder.setInsertionPointAfter(kernel);
  ComputeOp original = builder.map(kernel.getSizes(), [&](ValueRange cell) {
    return Values{builder.make<ReadOp>(result, toBack(cell, dimension))};
  });
  original.getResult(0).setType(result.getType());
  result.replaceUsesWithIf(original.getResult(0),
                           [&](OpOperand &use) { return !original->isAncestor(use.getOwner()); });
  kernel.getSizesMutable().assign(toBack(kernel.getSizes(), dimension));
  StoreOp store = kernel.getStore();
  store.getCoordinatesMutable().assign(toBack(store.getCoordinates(), dimension));
  result.setType(Builder::tensorType(kernel.getSizes(), getElementTypeOrSelf(result)));
  // A product reads either way round, and transposes again if that pays.
  for (Operation *user : llvm::to_vector(original->getUsers()))
    if (auto read = dyn_cast<ReadOp>(user); read && !read.getGuarded() && isInPlainKernel(read) &&
                                            read->getParentOfType<ReduceOp>() &&
                                            !breaksReshape(original, read))
      inlineAt(read);
}

} // namespace spcc::plan
