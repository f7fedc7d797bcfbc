#include "passes/sparsify/plan/Weights.h"

#include "passes/sparsify/plan/Estimates.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::plan {

DenseElementsAttr elementsOf(Value tensor) {
  auto constant = tensor.getDefiningOp<ConstantOp>();
  auto elements = constant ? dyn_cast<DenseElementsAttr>(constant.getValue()) : nullptr;
  return elements && elements.getElementType().isIntOrFloat() ? elements : nullptr;
}

namespace {

/// A row-major offset that is linear in loop variables of static extent.
struct Offset {
  int64_t first = 0;
  DenseMap<Value, int64_t> steps;

  static std::optional<Offset> of(ReadOp read) {
    Offset offset;
    int64_t weight = 1;
    SmallVector<Digit> digits = digitsOf({read.getTensor(), read.getCoordinates()});
    for (const Digit &digit : llvm::reverse(digits)) {
      std::optional size = digit.size ? getConstantIntValue(digit.size)
                                      : tensorTypeOf(read.getTensor()).getDimSize(digit.dimension);
      if (!size || !offset.add(digit.coordinate, weight))
        return std::nullopt;
      weight *= *size;
    }
    return offset;
  }

  bool add(Value index, int64_t weight) {
    if (std::optional constant = getConstantIntValue(index)) {
      first += weight * *constant;
      return true;
    }
    if (isVariable(index)) {
      steps[index] += weight;
      return getConstantIntValue(extentOf(index)) > 0;
    }
    auto stride = index.getDefiningOp<StrideOp>();
    std::optional step = stride ? getConstantIntValue(stride.getStep()) : std::nullopt;
    return step && add(stride.getOffset(), weight) && add(stride.getIndex(), weight * *step);
  }
};

struct Loop {
  int64_t extent;
  int64_t stepBytes;
};

} // namespace

bool isConstantView(ReadOp read) {
  DenseElementsAttr elements = elementsOf(read.getTensor());
  return elements && !elements.isSplat() && !isSparse(read.getTensor()) && !read.getGuarded() &&
         elements.getElementType().getIntOrFloatBitWidth() % 8 == 0 && Offset::of(read) &&
         pointCount(Dependencies().of(read.getResult()).getArrayRef()) <=
             cellCount(elements.getType());
}

static char *copyElements(ArrayRef<Loop> loops, size_t bytes, const char *source, char *target) {
  if (loops.empty())
    return std::copy_n(source, bytes, target);
  auto [extent, stepBytes] = loops.front();
  for (int64_t step = 0; step < extent; ++step)
    target = copyElements(loops.drop_front(), bytes, source + (step * stepBytes), target);
  return target;
}

Value layOut(Builder &builder, ReadOp view, ArrayRef<Values> groups) {
  DenseElementsAttr elements = elementsOf(view.getTensor());
  int64_t bytes = elements.getElementType().getIntOrFloatBitWidth() / 8;
  Offset offset = Offset::of(view).value_or(Offset());
  SmallVector<int64_t> shape;
  SmallVector<Loop> loops;
  for (const Values &group : groups) {
    shape.push_back(std::llround(pointCount(group)));
    for (Value variable : group)
      loops.push_back({std::llround(pointCount(variable)), bytes * offset.steps.lookup(variable)});
  }
  std::vector<char> data(bytes * ShapedType::getNumElements(shape));
  copyElements(loops, bytes, elements.getRawData().data() + (bytes * offset.first), data.data());
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointAfterValue(view.getTensor());
  return ConstantOp::create(
      builder, view.getTensor().getLoc(), RankedTensorType::get(shape, view.getType()),
      DenseElementsAttr::getFromRawBuffer(elements.getType().clone(shape), data));
}

void layOutInPlace(ReadOp view, ValueRange variables) {
  Builder builder(view.getLoc(), view);
  auto groups = llvm::map_to_vector(variables, [](Value variable) { return Values{variable}; });
  view.getTensorMutable().assign(layOut(builder, view, groups));
  view.getCoordinatesMutable().assign(variables);
}

} // namespace spcc::plan
