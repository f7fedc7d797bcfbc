#include "passes/sparsify/import/scalar/Real.h"
#include "passes/sparsify/import/scalar/Scalar.h"

#include <cmath>

using namespace mlir;

namespace spcc::import {
namespace {

using kernel::Builder;

bool isSigned(Type type) { return hlo::isIn(type, hlo::SignedIntegers); }

Value floatToInteger(Builder &b, Value value, Type to) {
  Type type = signless(to);
  int width = static_cast<int>(type.getIntOrFloatBitWidth());
  Real x(b, castFloat(b, value, accumulatorOf(value.getType())));
  // Both are exact in f32, unlike the highest integer.
  double limit = std::ldexp(1.0, isSigned(to) ? width - 1 : width);
  double lowest = isSigned(to) ? -limit : 0;
  Real inside = x.constant(0).unless(x.below(limit), x).unless(x.below(lowest), lowest);
  Value truncated =
      isSigned(to) ? b.fold<arith::FPToSIOp>(type, inside) : b.fold<arith::FPToUIOp>(type, inside);
  Value highest = b.number(type, isSigned(to) ? llvm::maxIntN(width) : -1);
  return b.select(computeFloat(b, hlo::Kind::Ge, {x, x.constant(limit)}), highest, truncated);
}

Value integerToFloat(Builder &b, Value value, Type from, Type to) {
  Type wide = accumulatorOf(to);
  Value result =
      isSigned(from) ? b.fold<arith::SIToFPOp>(wide, value) : b.fold<arith::UIToFPOp>(wide, value);
  return castFloat(b, result, to);
}

Value integerToInteger(Builder &b, Value value, Type from, Type to) {
  Type type = signless(to);
  if (type == value.getType())
    return value;
  if (to.getIntOrFloatBitWidth() < from.getIntOrFloatBitWidth())
    return b.fold<arith::TruncIOp>(type, value);
  return isSigned(from) ? b.fold<arith::ExtSIOp>(type, value) : b.fold<arith::ExtUIOp>(type, value);
}

} // namespace

Value convert(Builder &b, Value value, Type from, Type to) {
  if (from == to)
    return value;
  if (to.isInteger(1))
    return compute(b, hlo::Kind::Ne, from, {value, b.zero(value.getType())});
  kernel::Values parts = partsOf(b, value);
  if (auto complex = dyn_cast<ComplexType>(from))
    from = complex.getElementType();
  if (auto complex = dyn_cast<ComplexType>(to)) {
    Type part = complex.getElementType();
    Value real = convert(b, parts[0], from, part);
    return makeComplex(b, real, parts.size() == 1 ? b.zero(part) : castFloat(b, parts[1], part));
  }
  if (isa<FloatType>(from))
    return isa<FloatType>(to) ? castFloat(b, parts[0], to) : floatToInteger(b, parts[0], to);
  return isa<FloatType>(to) ? integerToFloat(b, value, from, to)
                            : integerToInteger(b, value, from, to);
}

} // namespace spcc::import
