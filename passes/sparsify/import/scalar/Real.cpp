#include "passes/sparsify/import/scalar/Real.h"

#include <limits>

using namespace mlir;

namespace spcc::import {

Real Real::constant(double number) const {
  TypedAttr attribute = builder->getFloatAttr(getElementTypeOrSelf(value), number);
  if (auto vector = dyn_cast<VectorType>(getType()))
    attribute = DenseElementsAttr::get(vector, attribute);
  return {*builder, builder->make<arith::ConstantOp>(attribute)};
}

Value Real::compare(Predicate predicate, Value other) const {
  return builder->fold<arith::CmpFOp>(predicate, value, other);
}

Value Real::isFinite() const { return abs().below(std::numeric_limits<double>::infinity()); }

Value Real::bits() const {
  Type integer = builder->getIntegerType(getElementTypeOrSelf(value).getIntOrFloatBitWidth());
  return builder->fold<arith::BitcastOp>(withElement(getType(), integer), value);
}

Real Real::withBits(Value bits) const {
  return {*builder, builder->fold<arith::BitcastOp>(getType(), bits)};
}

Type withElement(Type type, Type element) {
  auto vector = dyn_cast<VectorType>(type);
  return vector ? vector.clone(element) : element;
}

Value castFloat(kernel::Builder &b, Value value, Type element) {
  Type source = getElementTypeOrSelf(value);
  if (source == element)
    return value;
  unsigned from = source.getIntOrFloatBitWidth();
  unsigned to = element.getIntOrFloatBitWidth();
  Type type = withElement(value.getType(), element);
  if (from < to)
    return b.fold<arith::ExtFOp>(type, value);
  if (from > to)
    return b.fold<arith::TruncFOp>(type, value);
  return castFloat(b, castFloat(b, value, b.getF32Type()), element);
}

} // namespace spcc::import
