#include "passes/sparsify/plan/Layouts.h"

#include "passes/sparsify/kernel/Formats.h"
#include "passes/sparsify/plan/LoopOrder.h"
#include "passes/sparsify/plan/SparseValues.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::plan {

static Values loopsAround(Operation *op) {
  Values loops;
  for (Operation *outer = op->getParentOp(); outer; outer = outer->getParentOp())
    if (isa<ComputeOp, ReduceOp>(outer))
      loops.insert(loops.begin(), Nest(outer).variables().begin(), Nest(outer).variables().end());
  return loops;
}

/// A dynamic dimension may be as long as the widest operand allows.
static FormatAttr asWideAsOperands(FormatAttr format, RankedTensorType type, ComputeOp kernel) {
  bool isWide = !type.hasStaticShape() && llvm::any_of(sparseReferences(kernel), [](Operation *op) {
    return formatOf(op->getOperand(0).getType()).getCoordinateWidth() == 64;
  });
  return isWide ? FormatAttr::get(type.getContext(), format.getLevels(), 64, 64) : format;
}

void convertOperands(ComputeOp kernel) {
  Builder builder(kernel.getLoc(), kernel);
  Dependencies dependencies;
  DenseMap<std::pair<Value, Type>, Value> converted;
  for (Operation *reference : sparseReferences(kernel)) {
    Values loops = loopsAround(reference);
    if (suitsFormat(dependencies, reference, loops))
      continue;
    Value tensor = reference->getOperand(0);
    RankedTensorType type = tensorTypeOf(tensor);
    SmallVector<unsigned> order =
        visitingOrder(dependencies, reference->getOperands().drop_front(), loops);
    type = type.cloneWithEncoding(
        asWideAsOperands(usualFormat(type, order, entryCount(tensor)), type, kernel));
    Value &copy = converted[{tensor, type}];
    if (auto constant = tensor.getDefiningOp<ConstantOp>(); constant && !copy) {
      copy = builder.clone(*constant)->getResult(0);
      copy.setType(type);
    } else if (!copy) {
      copy = builder.make<ConvertOp>(type, tensor);
    }
    reference->setOperand(0, copy);
  }
}

/// The variable that vectors will run along at this read, or null.
static Value laneVariable(ComputeOp kernel, ReduceOp reduce) {
  constexpr double kShortest = 4;
  auto suits = [](ValueRange variables) {
    return !variables.empty() && !isFollowed(variables.back()) &&
           pointCount(variables.back()) >= kShortest;
  };
  if (!isSparse(kernel.getResult(0)) && suits(kernel.getVariables()) &&
      Dependencies().of(reduce).contains(kernel.getVariables().back()))
    return kernel.getVariables().back();
  return suits(reduce.getVariables()) ? reduce.getVariables().back() : nullptr;
}

static double timesRead(ReadOp read) {
  double points = 1;
  for (Operation *op = read->getParentOp(); op; op = op->getParentOp())
    if (isa<ComputeOp, ReduceOp>(op))
      points *= pointCount(Nest(op).variables()) * Estimates().density(Nest(op).where());
  return points / std::max(cellCount(read.getTensor().getType()), 1.0);
}

void transposeOperands(ComputeOp kernel) {
  constexpr double kEnoughReuse = 4;
  Builder builder(kernel.getLoc(), kernel);
  for (ReadOp read : collect<ReadOp>(kernel)) {
    auto reduce = read->getParentOfType<ReduceOp>();
    Value tensor = read.getTensor();
    Value lanes = reduce && !isSparse(tensor) ? laneVariable(kernel, reduce) : nullptr;
    Values coordinates = read.getCoordinates();
    auto followsLanes = [&](Value coordinate) {
      return lanes && Dependencies().motion(coordinate, lanes) == Motion::Consecutive;
    };
    size_t dimension = llvm::find_if(coordinates, followsLanes) - coordinates.begin();
    if (dimension == coordinates.size() || isRare(read) || timesRead(read) < kEnoughReuse ||
        Dependencies().motion(Reference{tensor, coordinates}, lanes) != Motion::Other)
      continue;
    auto toBack = [&](Values values) {
      std::rotate(values.begin() + dimension, values.begin() + dimension + 1, values.end());
      return values;
    };
    ComputeOp transposed = builder.map(toBack(builder.sizes(tensor)), [&](ValueRange variables) {
      Values cell(variables);
      std::rotate(cell.begin() + dimension, cell.end() - 1, cell.end());
      return Values{builder.read(tensor, cell)};
    });
    read.getTensorMutable().assign(transposed.getResult(0));
    read.getCoordinatesMutable().assign(toBack(coordinates));
  }
}

/// The operand's levels, given to the result's dimensions.
static FormatAttr sharedFormat(ComputeOp map, StoredOp pattern) {
  FormatAttr format = formatOf(pattern.getTensor().getType());
  SmallVector<Level> levels(format.getLevels());
  OperandRange own = map.getStore().getCoordinates();
  for (Level &level : levels)
    level.dimension = static_cast<int32_t>(
        llvm::find(own, pattern.getCoordinates()[level.dimension]) - own.begin());
  return FormatAttr::get(map.getContext(), levels, format.getPositionWidth(),
                         format.getCoordinateWidth());
}

void chooseResultFormat(ComputeOp kernel) {
  Value result = kernel.getResult(0);
  if (!isSparse(result))
    return;
  RankedTensorType type = tensorTypeOf(result);
  Dependencies dependencies;
  SmallVector<unsigned> order =
      visitingOrder(dependencies, kernel.getStore().getCoordinates(), kernel.getVariables());
  FormatAttr format = asWideAsOperands(usualFormat(type, order, entryCount(result)), type, kernel);

  // Building the wanted format at once saves a conversion, unless it costs a workspace.
  FormatAttr wanted = wantedFormat(result);
  bool isUnique = kernel.isMap() || kernel->hasAttr(kUniqueAttr);
  if (StoredOp pattern = sharedPattern(kernel))
    format = sharedFormat(kernel, pattern);
  else if (wanted && wanted.getCoordinateWidth() >= format.getCoordinateWidth() &&
           (isUnique || !isRows(format) || !fillsRowsInOrder(kernel, order) ||
            (isRows(wanted) && dimensionOrder(wanted) == order)))
    format = wanted;
  result.setType(type.cloneWithEncoding(format));
}

} // namespace spcc::plan
