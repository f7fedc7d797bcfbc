#include "passes/sparsify/import/scalar/Scalar.h"

using namespace mlir;

namespace spcc::import {

using hlo::Kind;

Type signless(Type element) {
  if (!element.isUnsignedInteger())
    return element;
  return IntegerType::get(element.getContext(), element.getIntOrFloatBitWidth());
}

Type accumulatorOf(Type element) {
  return isa<Float16Type, BFloat16Type>(element) ? Float32Type::get(element.getContext()) : element;
}

Value compute(kernel::Builder &b, Kind kind, Type element, ValueRange operands) {
  if (kind == Kind::Select)
    return b.select(operands[0], operands[1], operands[2]);
  if (kind == Kind::Clamp) {
    Value raised = compute(b, Kind::Maximum, element, {operands[1], operands[0]});
    return compute(b, Kind::Minimum, element, {raised, operands[2]});
  }
  if (isa<ComplexType>(element))
    return computeComplex(b, kind, operands);
  if (isa<FloatType>(element))
    return computeFloat(b, kind, operands);
  return computeInteger(b, kind, !hlo::isIn(element, hlo::SignedIntegers), operands);
}

Value callInDouble(kernel::Builder &b, StringRef function, ValueRange operands, bool keepsZero) {
  Type type = operands.front().getType();
  Type wide = isa<ComplexType>(type) ? Type(ComplexType::get(b.getF64Type())) : b.getF64Type();
  auto arguments =
      llvm::map_to_vector(operands, [&](Value operand) { return convert(b, operand, type, wide); });
  return convert(b, b.fold<kernel::FunctionOp>(wide, function, arguments, keepsZero), wide, type);
}

} // namespace spcc::import
