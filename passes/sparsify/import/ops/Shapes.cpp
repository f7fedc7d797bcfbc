// Ops that show all of a tensor's elements in another shape or order.
#include "passes/sparsify/import/ops/Lowerings.h"

using namespace mlir;

namespace spcc::import {
namespace {

/// A dynamic size may turn out to be 1 and expand, unless `isKept` says that it does not.
Value broadcast(Importer &b, Value operand, Values sizes, ArrayRef<int64_t> dimensions,
                function_ref<bool(int64_t)> isKept) {
  Values own = b.shape(operand);
  // By operand dimension: 0 where it expands, 1 where it does not.
  Values steps;
  for (auto [source, target] : llvm::enumerate(dimensions)) {
    Value &size = sizes[target];
    if (isSame(own[source], size)) {
      steps.push_back(b.index(1));
    } else if (isConstantIntValue(own[source], 1)) {
      steps.push_back(b.index(0));
    } else if (getConstantIntValue(own[source]) || isKept(source)) {
      size =
          b.agree(own[source], size, "the sizes of dimension " + Twine(source) + " and its image");
      steps.push_back(b.index(1));
    } else {
      Value expands = b.equal(own[source], b.index(1));
      b.require(b.either(expands, b.equal(own[source], size)),
                "dimension " + Twine(source) + " has size {0}, but must have size 1 or {1}",
                {own[source], size});
      steps.push_back(b.select(expands, b.index(0), b.index(1)));
    }
  }
  return b.tabulateOne(sizes, [&](ValueRange point) {
    Values source = pick(point, dimensions);
    for (auto [coordinate, step] : llvm::zip(source, steps))
      coordinate = b.multiply(coordinate, step);
    return b.at(operand, source);
  });
}

Value reshapeChecked(Importer &b, Value operand, ValueRange sizes) {
  b.agree(b.product(b.shape(operand)), b.product(sizes), "the numbers of elements");
  return reshape(b, operand, sizes);
}

} // namespace

Values lower(Importer &b, hlo::BroadcastInDimOp op) {
  Value operand = b.imported(op.getOperand());
  ArrayRef<int64_t> dimensions = op.getBroadcastDimensions();
  Values sizes = b.indices(hlo::shapeOf(op));
  for (auto [size, target] : llvm::zip(b.shape(operand), dimensions))
    if (op.getType().isDynamicDim(target))
      sizes[target] = size;
  return {broadcast(b, operand, sizes, dimensions, [](int64_t) { return false; })};
}

Values lower(Importer &b, hlo::DynamicBroadcastInDimOp op) {
  return {broadcast(b, b.imported(op.getOperand()), shapeOperand(b, op.getOutputDimensions()),
                    op.getBroadcastDimensions(), [&](int64_t dimension) {
                      return llvm::is_contained(op.getKnownNonexpandingDimensions(), dimension);
                    })};
}

Values lower(Importer &b, hlo::ReshapeOp op) {
  return {reshapeChecked(b, b.imported(op.getOperand()), b.indices(hlo::shapeOf(op)))};
}

Values lower(Importer &b, hlo::DynamicReshapeOp op) {
  return {reshapeChecked(b, b.imported(op.getOperand()), shapeOperand(b, op.getOutputShape()))};
}

Values lower(Importer &b, hlo::TransposeOp op) {
  Value operand = b.imported(op.getOperand());
  return {b.tabulateOne(pick(b.shape(operand), op.getPermutation()), [&](ValueRange point) {
    Values source(point.size());
    place(source, op.getPermutation(), point);
    return b.at(operand, source);
  })};
}

Values lower(Importer &b, hlo::ReverseOp op) {
  Value operand = b.imported(op.getOperand());
  Values sizes = b.shape(operand);
  Values lasts =
      llvm::map_to_vector(sizes, [&](Value size) { return b.subtract(size, b.index(1)); });
  return {b.tabulateOne(sizes, [&](ValueRange point) {
    Values source(point);
    for (int64_t dimension : op.getDimensions())
      source[dimension] = b.fold<kernel::StrideOp>(point[dimension], lasts[dimension], b.index(-1));
    return b.at(operand, source);
  })};
}

Values lower(Importer &b, hlo::GetDimensionSizeOp op) {
  Value size = b.size(b.imported(op.getOperand()), op.getDimension());
  Type type = signless(hlo::elementOf(op));
  if (type.isInteger(32))
    b.require(b.less(size, b.index(int64_t{INT32_MAX} + 1)), "the size {0} does not fit i32", size);
  return {b.fold<arith::IndexCastOp>(type, size)};
}

} // namespace spcc::import
