// Ops that make or change elements, and control flow.
#include "passes/hlo/verify/Check.h"

using namespace mlir;

namespace spcc::hlo {
namespace {

int64_t bitsOf(Value tensor) {
  if (auto complex = dyn_cast<ComplexType>(elementOf(tensor)))
    return int64_t{2} * complex.getElementType().getIntOrFloatBitWidth();
  return elementOf(tensor).getIntOrFloatBitWidth();
}

/// Whether an operand may have rank 0 where the others do not.
bool mayBeScalar(Kind kind, size_t operand) {
  return (kind == Kind::Select && operand == 0) || (kind == Kind::Clamp && operand != 1);
}

bool checkBranches(Operation *op) {
  return llvm::all_of(op->getRegions(), [&](Region &branch) {
    return Check(op).region("a branch", branch, {}, op->getResultTypes());
  });
}

} // namespace

LogicalResult ConstantOp::verify() {
  Check check(*this);
  ShapedType type = getValue().getShapedType();
  return success(check.staticShape("the result", getResult()) &&
                 check.type("the result", getResult(), type.getShape(), type.getElementType()));
}

LogicalResult IotaOp::verify() {
  Check check(*this);
  return success(check.staticShape("the result", getResult()) &&
                 check.elementIn("the result", getResult(), Numbers) &&
                 check.dimension("iota_dimension", getIotaDimension(), getType().getRank()));
}

LogicalResult DynamicIotaOp::verify() {
  Check check(*this);
  return success(check.listOperand("output_shape", getOutputShape(), getType().getRank()) &&
                 check.elementIn("the result", getResult(), Numbers) &&
                 check.dimension("iota_dimension", getIotaDimension(), getType().getRank()));
}

LogicalResult ElementwiseOp::verify() {
  Check check(*this);
  const KindInfo &info = infoOf(getKind());
  if (!check.count("operands", getInputs().size(), info.operands) ||
      !check.elementIn("the operand", getInputs().back(), info.elements))
    return failure();
  Type element = elementOf(getInputs().back());
  SmallVector<Value> shaped;
  for (auto [position, input] : llvm::enumerate(getInputs())) {
    bool isCondition = info.kind == Kind::Select && position == 0;
    if (!(isCondition ? check.elementIn("the condition", input, Booleans)
                      : check.element("each operand", input, element)))
      return failure();
    if (rankOf(input) > 0 || !mayBeScalar(info.kind, position))
      shaped.push_back(input);
  }
  List shape;
  return success(check.that(info.kind != Kind::Complex || element.isF32() || element.isF64(),
                            "the parts must be f32 or f64, not ", element) &&
                 check.oneShape("operands", shaped, shape) &&
                 check.shape("the result", getResult(), shape) &&
                 (info.result == ResultRule::Any ||
                  check.element("the result", getResult(), resultElement(info.kind, element))));
}

LogicalResult ReducePrecisionOp::verify() {
  Check check(*this);
  return success(check.elementIn("the operand", getOperand(), Floats) &&
                 check.types("the result", getType(), getOperand().getType()) &&
                 check.that(getExponentBits() >= 1 && getMantissaBits() >= 0, "the format e",
                            getExponentBits(), "m", getMantissaBits(),
                            " needs at least 1 exponent bit and 0 mantissa bits"));
}

LogicalResult BitcastConvertOp::verify() {
  Check check(*this);
  if (!check.elementIn("the operand", getOperand(), AnyElement) ||
      !check.that(isIn(getType(), Complexes) == isIn(getOperand().getType(), Complexes),
                  "cannot cast between real and complex elements"))
    return failure();
  int64_t from = bitsOf(getOperand());
  int64_t to = bitsOf(getResult());
  if (from < to)
    return success(
        check.shape("the operand", getOperand(), join({getType().getShape(), to / from})));
  ListRef shape = shapeOf(getOperand());
  return success(
      check.shape("the result", getResult(), from == to ? List(shape) : join({shape, from / to})));
}

LogicalResult MapOp::verifyRegions() {
  Check check(*this);
  List shape;
  return success(
      check.oneShape("inputs", getInputs(), shape) &&
      check.shape("the result", getResult(), shape) &&
      check.region("the body", getBody(), scalarsOf(getInputs()), scalarsOf(getResult())));
}

LogicalResult IfOp::verifyRegions() {
  return success(Check(*this).type("pred", getPred(), {}, IntegerType::get(getContext(), 1)) &&
                 checkBranches(*this));
}

LogicalResult CaseOp::verifyRegions() {
  Check check(*this);
  return success(check.type("index", getIndex(), {}, IntegerType::get(getContext(), 32)) &&
                 check.that(!getBranches().empty(), "there are no branches") &&
                 checkBranches(*this));
}

LogicalResult WhileOp::verifyRegions() {
  Check check(*this);
  TypeRange carried = getInits().getTypes();
  return success(
      check.types("the results", getResultTypes(), carried) &&
      check.region("cond", getCond(), carried, scalarOf(IntegerType::get(getContext(), 1))) &&
      check.region("the body", getBody(), carried, carried));
}

} // namespace spcc::hlo
