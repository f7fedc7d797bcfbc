#include "passes/rewrite/Builder.h"

using namespace mlir;
using namespace spcc::hlo;

namespace spcc::rewrite {

Value Builder::number(Type element, double value) {
  RankedTensorType type = scalarOf(element);
  Attribute scalar;
  if (auto complex = dyn_cast<ComplexType>(element))
    scalar = getArrayAttr(
        {getFloatAttr(complex.getElementType(), value), getFloatAttr(complex.getElementType(), 0)});
  else if (isa<FloatType>(element))
    scalar = getFloatAttr(element, value);
  else
    scalar = getIntegerAttr(element, static_cast<int64_t>(value));
  return make<ConstantOp>(type, DenseElementsAttr::get(type, scalar));
}

Value Builder::numberLike(Value tensor, double value) { return number(elementOf(tensor), value); }

Value Builder::integer(int64_t value) {
  RankedTensorType type = scalarOf(getI64Type());
  return make<ConstantOp>(type, DenseElementsAttr::get(type, value));
}

Values Builder::integers(ListRef values) {
  return llvm::map_to_vector(values, [&](int64_t value) { return integer(value); });
}

Value Builder::size(Value tensor, int64_t dimension) {
  if (int64_t size = shapeOf(tensor)[dimension]; isStatic(size))
    return integer(size);
  return make<GetDimensionSizeOp>(scalarOf(getI64Type()), tensor, dimension);
}

Values Builder::sizes(Value tensor) {
  return llvm::map_to_vector(llvm::seq(rankOf(tensor)),
                             [&](int64_t dimension) { return size(tensor, dimension); });
}

Value Builder::vectorOf(ValueRange sizes) {
  auto type = RankedTensorType::get(static_cast<int64_t>(sizes.size()), getI64Type());
  if (RankedTensorType known = tensorType(sizes, getI64Type()); known.hasStaticShape())
    return make<ConstantOp>(type, getI64TensorAttr(known.getShape()));
  Values parts;
  for (Value size : sizes)
    parts.push_back(make<ReshapeOp>(type.clone(1), size));
  return make<ConcatenateOp>(type, parts, 0);
}

Values Builder::sizesIn(Value vector) {
  if (std::optional known = knownIntegers(vector))
    return integers(*known);
  return llvm::map_to_vector(elementsOf(vector),
                             [&](Value size) { return convert(size, getI64Type()); });
}

Values Builder::elementsOf(Value vector) {
  return llvm::map_to_vector(llvm::seq(shapeOf(vector).front()), [&](int64_t index) {
    return reshape(slice(vector, 0, integer(index), integer(1)), {});
  });
}

RankedTensorType Builder::tensorType(ValueRange sizes, Type element) {
  List shape = llvm::map_to_vector(sizes, [](Value size) {
    std::optional known = knownIntegers(size);
    return known && known->front() >= 0 ? known->front() : ShapedType::kDynamic;
  });
  return RankedTensorType::get(shape, element);
}

Value Builder::apply(Kind kind, ValueRange operands, bool totalOrder) {
  Value widest = *llvm::max_element(
      operands, [](Value left, Value right) { return rankOf(left) < rankOf(right); });
  Values inputs = llvm::map_to_vector(operands, [&](Value operand) {
    return rankOf(operand) == 0 && rankOf(widest) > 0 ? broadcast(operand, sizes(widest)) : operand;
  });
  auto type = RankedTensorType::get(shapeOf(widest), resultElement(kind, elementOf(inputs.back())));
  return make<ElementwiseOp>(type, kind, inputs, totalOrder);
}

Value Builder::add(Value left, Value right) { return apply(Kind::Add, {left, right}); }
Value Builder::subtract(Value left, Value right) { return apply(Kind::Subtract, {left, right}); }
Value Builder::multiply(Value left, Value right) { return apply(Kind::Multiply, {left, right}); }
Value Builder::divide(Value left, Value right) { return apply(Kind::Divide, {left, right}); }

Value Builder::select(Value condition, Value ifTrue, Value ifFalse) {
  return apply(Kind::Select, {condition, ifTrue, ifFalse});
}

Value Builder::convert(Value tensor, Type element) {
  if (elementOf(tensor) == element)
    return tensor;
  return make<ElementwiseOp>(typeOf(tensor).clone(element), Kind::Convert, tensor);
}

Value Builder::iota(ValueRange sizes, Type element, int64_t dimension) {
  return make<DynamicIotaOp>(tensorType(sizes, element), vectorOf(sizes), dimension);
}

Value Builder::broadcast(Value tensor, ValueRange sizes, ListRef dimensions, bool mayExpand) {
  List kept;
  for (auto [dimension, size] : llvm::enumerate(shapeOf(tensor)))
    if (!mayExpand && !isStatic(size))
      kept.push_back(dimension);
  return make<DynamicBroadcastInDimOp>(tensorType(sizes, elementOf(tensor)), tensor,
                                       vectorOf(sizes), dimensions, kept);
}

Value Builder::reshape(Value tensor, ValueRange sizes) {
  return make<DynamicReshapeOp>(tensorType(sizes, elementOf(tensor)), tensor, vectorOf(sizes));
}

Value Builder::transpose(Value tensor, ListRef permutation) {
  if (llvm::is_sorted(permutation))
    return tensor;
  auto type = RankedTensorType::get(pick(shapeOf(tensor), permutation), elementOf(tensor));
  return make<TransposeOp>(type, tensor, permutation);
}

Value Builder::slice(Value tensor, int64_t dimension, Value start, Value length) {
  Values starts(rankOf(tensor), integer(0));
  Values limits = sizes(tensor);
  limits[dimension] = length;
  RankedTensorType type = tensorType(limits, elementOf(tensor));
  starts[dimension] = start;
  std::optional knownStart = knownIntegers(start);
  if (!knownStart && type.hasStaticShape())
    return make<DynamicSliceOp>(type, tensor, starts, type.getShape());
  limits[dimension] = knownStart && isStatic(type.getDimSize(dimension))
                          ? integer(knownStart->front() + type.getDimSize(dimension))
                          : add(start, length);
  Value startVector = vectorOf(starts);
  Value limitVector = vectorOf(limits);
  return make<RealDynamicSliceOp>(type, tensor, startVector, limitVector,
                                  vectorOf(Values(starts.size(), integer(1))));
}

Value Builder::stack(ValueRange tensors, int64_t dimension) {
  Values shape = sizes(tensors.front());
  shape.insert(shape.begin() + dimension, integer(1));
  Values parts = llvm::map_to_vector(tensors, [&](Value tensor) {
    return broadcast(tensor, shape, otherDimensions(shape.size(), dimension));
  });
  shape[dimension] = integer(tensors.size());
  return make<ConcatenateOp>(tensorType(shape, elementOf(tensors.front())), parts, dimension);
}

Value Builder::reduce(Value tensor, Value init, ListRef dimensions, Kind kind) {
  List shape = pick(shapeOf(tensor), otherDimensions(rankOf(tensor), dimensions));
  Type type = RankedTensorType::get(shape, elementOf(tensor));
  auto reduction = make<ReduceOp>(type, tensor, init, dimensions);
  fillCombiner(reduction.getBody(), elementOf(tensor), kind);
  return reduction.getResult(0);
}

Value Builder::sum(Value tensor, ListRef dimensions) {
  return reduce(tensor, numberLike(tensor, 0), dimensions, Kind::Add);
}

Value Builder::dot(const DotSide &lhs, const DotSide &rhs, Type element) {
  auto freeSizes = [](const DotSide &side) {
    return pick(shapeOf(side.tensor),
                otherDimensions(rankOf(side.tensor), side.batching, side.contracting));
  };
  List shape = join({pick(shapeOf(lhs.tensor), lhs.batching), freeSizes(lhs), freeSizes(rhs)});
  return make<DotGeneralOp>(RankedTensorType::get(shape, element), lhs.tensor, rhs.tensor,
                            lhs.batching, rhs.batching, lhs.contracting, rhs.contracting);
}

void Builder::fill(Region &region, TypeRange arguments, function_ref<Values(ValueRange)> body) {
  InsertionGuard guard(*this);
  Block *block =
      createBlock(&region, {}, arguments, SmallVector<Location>(arguments.size(), getLoc()));
  make<ReturnOp>(body(block->getArguments()));
}

void Builder::fillCombiner(Region &region, Type element, Kind kind) {
  fill(region, {scalarOf(element), scalarOf(element)},
       [&](ValueRange pair) { return Values{apply(kind, pair)}; });
}

} // namespace spcc::rewrite
