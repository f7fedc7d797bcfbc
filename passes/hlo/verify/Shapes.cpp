// Ops that move elements without looking at them.
#include "passes/hlo/verify/Check.h"

#include "passes/hlo/Limits.h"

#include "llvm/ADT/DynamicAPInt.h"

using namespace mlir;

namespace spcc::hlo {
namespace {

/// The result of an op that moves the elements of its first operand.
bool checkResult(Operation *op, ListRef shape) {
  return Check(op).type("the result", op->getResult(0), shape, elementOf(op->getOperand(0)));
}

List unknownShape(int64_t rank) { return List(rank, ShapedType::kDynamic); }

bool checkBroadcast(Operation *op, ListRef dimensions) {
  Check check(op);
  ListRef from = shapeOf(op->getOperand(0));
  ListRef to = shapeOf(op->getResult(0));
  auto fits = [&](int64_t size, int64_t dimension) {
    return check.that(size == 1 || agree(size, to[dimension]), "cannot broadcast size ", size,
                      " to size ", to[dimension], " in dimension ", dimension);
  };
  return checkResult(op, to) && check.list("broadcast_dimensions", dimensions, from.size()) &&
         check.dimensions("broadcast_dimensions", dimensions, to.size()) &&
         llvm::all_of_zip(from, dimensions, fits);
}

bool checkReshape(Operation *op) {
  RankedTensorType from = typeOf(op->getOperand(0));
  RankedTensorType to = typeOf(op->getResult(0));
  // A sparse tensor may have more than 2^64 cells.
  auto cells = [](RankedTensorType type) {
    llvm::DynamicAPInt product(1);
    for (int64_t size : type.getShape())
      product *= size;
    return product;
  };
  return checkResult(op, to.getShape()) &&
         Check(op).that(!from.hasStaticShape() || !to.hasStaticShape() || cells(from) == cells(to),
                        "shapes ", Bracketed{from.getShape()}, " and ", Bracketed{to.getShape()},
                        " have different numbers of elements");
}

bool checkPaddingValue(Operation *op) {
  return Check(op).type("padding_value", op->getOperand(1), {}, elementOf(op->getOperand(0)));
}

} // namespace

LogicalResult BroadcastInDimOp::verify() {
  return success(Check(*this).staticShape("the result", getResult()) &&
                 checkBroadcast(*this, getBroadcastDimensions()));
}

LogicalResult DynamicBroadcastInDimOp::verify() {
  Check check(*this);
  return success(
      check.listOperand("output_dimensions", getOutputDimensions(), getType().getRank()) &&
      check.dimensions("known_nonexpanding_dimensions", getKnownNonexpandingDimensions(),
                       rankOf(getOperand())) &&
      checkBroadcast(*this, getBroadcastDimensions()));
}

LogicalResult ReshapeOp::verify() {
  return success(Check(*this).staticShape("the result", getResult()) && checkReshape(*this));
}

LogicalResult DynamicReshapeOp::verify() {
  return success(Check(*this).listOperand("output_shape", getOutputShape(), getType().getRank()) &&
                 checkReshape(*this));
}

LogicalResult TransposeOp::verify() {
  Check check(*this);
  ListRef shape = shapeOf(getOperand());
  return success(check.list("permutation", getPermutation(), shape.size()) &&
                 check.dimensions("permutation", getPermutation(), shape.size()) &&
                 checkResult(*this, pick(shape, getPermutation())));
}

LogicalResult ReverseOp::verify() {
  return success(Check(*this).dimensions("dimensions", getDimensions(), rankOf(getOperand())) &&
                 checkResult(*this, shapeOf(getOperand())));
}

LogicalResult SliceOp::verify() {
  Check check(*this);
  ListRef from = shapeOf(getOperand());
  if (!check.list("start_indices", getStartIndices(), from.size(), 0) ||
      !check.list("limit_indices", getLimitIndices(), from.size(), 0) ||
      !check.list("strides", getStrides(), from.size(), 1))
    return failure();
  List shape;
  for (auto [size, start, limit, stride] :
       llvm::zip(from, getStartIndices(), getLimitIndices(), getStrides())) {
    if (!check.that(start <= limit && (!isStatic(size) || limit <= size), "the range ", start, ":",
                    limit, " does not fit dimension ", shape.size(), " of ", Bracketed{from}))
      return failure();
    shape.push_back(llvm::divideCeilSigned(limit - start, stride));
  }
  return success(checkResult(*this, shape));
}

LogicalResult RealDynamicSliceOp::verify() {
  Check check(*this);
  int64_t rank = rankOf(getOperand());
  return success(check.listOperand("start_indices", getStartIndices(), rank) &&
                 check.listOperand("limit_indices", getLimitIndices(), rank) &&
                 check.listOperand("strides", getStrides(), rank) &&
                 checkResult(*this, unknownShape(rank)));
}

LogicalResult PadOp::verify() {
  Check check(*this);
  ListRef from = shapeOf(getOperand());
  if (!checkPaddingValue(*this) ||
      !check.list("edge_padding_low", getEdgePaddingLow(), from.size()) ||
      !check.list("edge_padding_high", getEdgePaddingHigh(), from.size()) ||
      !check.list("interior_padding", getInteriorPadding(), from.size(), 0))
    return failure();
  List shape;
  for (auto [size, low, high, interior] :
       llvm::zip(from, getEdgePaddingLow(), getEdgePaddingHigh(), getInteriorPadding())) {
    int64_t padded = paddedSize(size, low, high, interior);
    if (!check.that(!isStatic(padded) || (padded >= 0 && padded <= kMaxSize),
                    "the padding gives dimension ", shape.size(), " the size ", padded))
      return failure();
    shape.push_back(padded);
  }
  return success(checkResult(*this, shape));
}

LogicalResult DynamicPadOp::verify() {
  Check check(*this);
  int64_t rank = rankOf(getOperand());
  return success(checkPaddingValue(*this) &&
                 check.listOperand("edge_padding_low", getEdgePaddingLow(), rank) &&
                 check.listOperand("edge_padding_high", getEdgePaddingHigh(), rank) &&
                 check.listOperand("interior_padding", getInteriorPadding(), rank) &&
                 checkResult(*this, unknownShape(rank)));
}

LogicalResult ConcatenateOp::verify() {
  Check check(*this);
  int64_t along = getDimension();
  if (!check.that(!getInputs().empty(), "there are no inputs") ||
      !check.dimension("dimension", along, getType().getRank()))
    return failure();
  List shape(getType().getShape());
  shape[along] = ShapedType::kDynamic;
  int64_t total = 0;
  for (Value input : getInputs()) {
    if (!check.type("each input", input, shape, getType().getElementType()))
      return failure();
    for (int64_t dimension : otherDimensions(shape.size(), along))
      shape[dimension] = std::max(shape[dimension], shapeOf(input)[dimension]);
    int64_t size = shapeOf(input)[along];
    total = isStatic(size) ? paddedSize(total, 0, size, 0) : size;
  }
  shape[along] = total;
  return success(checkResult(*this, shape));
}

LogicalResult GetDimensionSizeOp::verify() {
  Check check(*this);
  Type element = getType().getElementType();
  return success(
      check.dimension("dimension", getDimension(), rankOf(getOperand())) &&
      check.type("the result", getResult(), {},
                 element.isSignlessInteger(64) ? element : IntegerType::get(getContext(), 32)));
}

} // namespace spcc::hlo
