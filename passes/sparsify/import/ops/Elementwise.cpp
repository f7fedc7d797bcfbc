// Ops that compute each element alone: constants, iotas and elementwise ones.
#include "passes/sparsify/import/ops/Lowerings.h"

#include "passes/sparsify/import/Formats.h"

using namespace mlir;

namespace spcc::import {
namespace {

using hlo::Kind;

Value scalarConstant(Importer &b, Attribute value, Type type) {
  if (auto parts = dyn_cast<ArrayAttr>(value))
    return b.make<complex::ConstantOp>(type, parts);
  if (auto integer = dyn_cast<IntegerAttr>(value))
    value = b.getIntegerAttr(type, integer.getValue());
  return b.make<arith::ConstantOp>(cast<TypedAttr>(value));
}

Value iota(Importer &b, ValueRange sizes, int64_t dimension, Type element) {
  // Floats count in 32 bits where they can, which vectors convert quickly.
  bool isShort = getConstantIntValue(sizes[dimension]).value_or(INT64_MAX) <= INT32_MAX;
  Type counter = isa<IntegerType>(element) ? element : b.getIntegerType(isShort ? 32 : 64);
  return b.tabulateOne(sizes, [&](ValueRange point) {
    Value count = b.fold<arith::IndexCastOp>(signless(counter), point[dimension]);
    return convert(b, count, counter, element);
  });
}

Value computeElement(Importer &b, hlo::ElementwiseOp op, Values operands) {
  Type element = hlo::elementOf(op.getInputs().back());
  if (op.getKind() == Kind::Convert)
    return convert(b, operands.front(), element, hlo::elementOf(op));
  if (op.getTotalOrder()) {
    for (Value &operand : operands)
      operand = totalOrderKey(b, operand);
    element = operands.front().getType();
  }
  return compute(b, op.getKind(), element, operands);
}

unsigned bitWidth(Type element) {
  if (auto complex = dyn_cast<ComplexType>(element))
    return 2 * complex.getElementType().getIntOrFloatBitWidth();
  return element.getIntOrFloatBitWidth();
}

/// The bits of `piece` as bits number `offset` and up of an integer of type `wide`.
Value shiftInto(Importer &b, Value piece, Type wide, int64_t offset) {
  return b.fold<arith::ShLIOp>(b.fold<arith::ExtUIOp>(wide, piece), b.number(wide, offset));
}

Value toBits(Importer &b, Value value) {
  unsigned width = bitWidth(value.getType());
  Type bits = b.getIntegerType(width);
  if (!isa<ComplexType>(value.getType()))
    return value.getType() == bits ? value : b.fold<arith::BitcastOp>(bits, value);
  Values parts = partsOf(b, value);
  return b.either(shiftInto(b, toBits(b, parts[0]), bits, 0),
                  shiftInto(b, toBits(b, parts[1]), bits, width / 2));
}

/// The value whose bits are the lowest of `bits`.
Value fromBits(Importer &b, Value bits, Type type) {
  unsigned width = bitWidth(type);
  if (auto complex = dyn_cast<ComplexType>(type)) {
    Value high = b.fold<arith::ShRUIOp>(bits, b.number(bits.getType(), width / 2));
    Value real = fromBits(b, bits, complex.getElementType());
    return makeComplex(b, real, fromBits(b, high, complex.getElementType()));
  }
  if (width < bitWidth(bits.getType()))
    bits = b.fold<arith::TruncIOp>(b.getIntegerType(width), bits);
  return bits.getType() == type ? bits : b.fold<arith::BitcastOp>(type, bits);
}

/// Applies `body` to the elements of tensors of one shape.
Value mapElements(Importer &b, ValueRange sources, function_ref<Value(Values)> body) {
  Values inputs = b.imported(sources);
  return b.tabulateOne(b.commonShape(inputs),
                       [&](ValueRange point) { return body(b.allAt(inputs, point)); });
}

} // namespace

Values lower(Importer &b, hlo::ConstantOp op) {
  RankedTensorType type = b.storedType(op.getType());
  Type element = type.getElementType();
  ElementsAttr value = op.getValue();
  auto dense = dyn_cast<DenseElementsAttr>(value);
  bool isEmpty = llvm::is_contained(type.getShape(), 0);
  if (isEmpty || type.getRank() == 0 || (dense && dense.isSplat())) {
    Value scalar =
        isEmpty ? b.zero(element) : scalarConstant(b, *value.value_begin<Attribute>(), element);
    return {b.tabulateOne(b.indices(type.getShape()), [&](ValueRange) { return scalar; })};
  }
  if (dense)
    return {b.make<kernel::ConstantOp>(type, dense.bitcast(element))};
  // A `sparse<...>` literal may be far too large to expand, whatever its type says.
  return {b.make<kernel::ConstantOp>(type.getEncoding() ? type : fullyCompressed(type), value)};
}

Values lower(Importer &b, hlo::IotaOp op) {
  return {iota(b, b.indices(hlo::shapeOf(op)), op.getIotaDimension(), hlo::elementOf(op))};
}

Values lower(Importer &b, hlo::DynamicIotaOp op) {
  return {iota(b, shapeOperand(b, op.getOutputShape()), op.getIotaDimension(), hlo::elementOf(op))};
}

Values lower(Importer &b, hlo::ElementwiseOp op) {
  if (op.getKind() != Kind::Convert)
    return {mapElements(b, op.getInputs(), [&](Values elements) {
      return computeElement(b, op, std::move(elements));
    })};
  Value source = op.getInputs().front();
  Value result = b.convertElements(b.imported(source), hlo::elementOf(source), hlo::elementOf(op));
  // This is where zeros become implicit, which changes their product with a NaN.
  if (op.getType().getEncoding() && !hlo::typeOf(source).getEncoding())
    result = b.conform(result, b.storedType(op.getType()));
  return {result};
}

Values lower(Importer &b, hlo::ReducePrecisionOp op) {
  return {mapElements(b, op.getOperand(), [&](const Values &elements) {
    return reducePrecision(b, elements.front(), op.getExponentBits(), op.getMantissaBits());
  })};
}

Values lower(Importer &b, hlo::MapOp op) {
  return {mapElements(b, op.getInputs(), [&](const Values &elements) {
    return b.inlineScalarRegion(op.getBody(), elements).front();
  })};
}

/// A wide element is a last dimension of narrow ones, lowest bits first.
Values lower(Importer &b, hlo::BitcastConvertOp op) {
  Value operand = b.imported(op.getOperand());
  Type element = signless(hlo::elementOf(op));
  int64_t from = bitWidth(hlo::elementOf(op.getOperand()));
  int64_t to = bitWidth(element);
  Values sizes = b.shape(operand);
  if (from > to)
    sizes.push_back(b.index(from / to));
  if (from < to)
    b.agree(sizes.pop_back_val(), b.index(to / from), "the last size and the ratio of the widths");
  return {b.tabulateOne(sizes, [&](ValueRange point) {
    if (from == to)
      return fromBits(b, toBits(b, b.at(operand, point)), element);
    if (from > to) {
      Value bits = toBits(b, b.at(operand, point.drop_back()));
      Value offset =
          b.fold<arith::IndexCastOp>(bits.getType(), b.multiply(point.back(), b.index(to)));
      return fromBits(b, b.fold<arith::ShRUIOp>(bits, offset), element);
    }
    Value bits = b.zero(b.getIntegerType(to));
    for (int64_t piece : llvm::seq(to / from)) {
      Values source(point);
      source.push_back(b.index(piece));
      bits = b.either(bits,
                      shiftInto(b, toBits(b, b.at(operand, source)), bits.getType(), piece * from));
    }
    return fromBits(b, bits, element);
  })};
}

} // namespace spcc::import
