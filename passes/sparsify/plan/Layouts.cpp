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
static FormatAttr asWideAs(FormatAttr format, RankedTensorType type, ValueRange operands) {
  bool isWide = !type.hasStaticShape() && llvm::any_of(operands, [](Value operand) {
    return formatOf(operand.getType()).getCoordinateWidth() == 64;
  });
  return isWide ? FormatAttr::get(type.getContext(), format.getLevels(), 64, 64) : format;
}

static FormatAttr asWideAsOperands(FormatAttr format, RankedTensorType type, ComputeOp kernel) {
  return asWideAs(format, type, llvm::map_to_vector(sparseReferences(kernel), [](Operation *op) {
                    return op->getOperand(0);
                  }));
}

/// Whether a sparse product would search a list of rows for each entry of another operand. Dense
/// rows spare it that, for about the cost of its workspace.
static bool searchesRows(ComputeOp kernel, Operation *reference) {
  auto coordinateOf = [](Operation *op, const Step &step) {
    return step.isFull() ? nullptr : op->getOperand(1 + step.dimension);
  };
  auto stepsFor = [](Operation *op) { return stepsOf(formatOf(op->getOperand(0).getType())); };
  RankedTensorType type = tensorTypeOf(reference->getOperand(0));
  if (kernel.isMap() || kernel->hasAttr(kUniqueAttr) || !isSparse(kernel.getResult(0)) ||
      type.getRank() != 2 || !type.hasStaticShape() ||
      *llvm::max_element(type.getShape()) > kAffordableRows)
    return false;
  Value row = coordinateOf(reference, stepsFor(reference).front());
  return row && row != kernel.getVariables().front() &&
         llvm::any_of(collect<StoredOp>(kernel), [&](StoredOp other) {
           SmallVector<Step> steps = stepsFor(other);
           return !steps.empty() && coordinateOf(other, steps.back()) == row;
         });
}

void convertOperands(ComputeOp kernel) {
  Builder builder(kernel.getLoc(), kernel);
  Dependencies dependencies;
  DenseMap<std::pair<Value, Type>, Value> converted;
  for (Operation *reference : sparseReferences(kernel)) {
    Values loops = loopsAround(reference);
    if (suitsFormat(dependencies, reference, loops) && !searchesRows(kernel, reference))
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

/// The operand's levels, given to the result's dimensions.
static FormatAttr sharedFormat(ComputeOp map, StoredOp pattern) {
  FormatAttr format = formatOf(pattern.getTensor().getType());
  SmallVector<Level> levels(format.getLevels());
  for (Level &level : levels)
    level.dimension =
        static_cast<int32_t>(dimensionOf(map, pattern.getCoordinates()[level.dimension]));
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

void chooseResultFormat(PlaceOp place) {
  RankedTensorType type = place.getType();
  llvm::SmallSetVector<unsigned, 4> order;
  order.insert_range(dimensionOrder(formatOf(place.getParts().front().getType())));
  FormatAttr format = wantedFormat(place);
  if (!format)
    format =
        asWideAs(usualFormat(type, order.getArrayRef(), entryCount(place)), type, place.getParts());
  place.getResult().setType(type.cloneWithEncoding(format));
}

} // namespace spcc::plan
