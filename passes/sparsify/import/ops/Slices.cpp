// Ops that take a part of a tensor, or make it a part of a larger one.
#include "passes/sparsify/import/ops/Lowerings.h"
#include "passes/sparsify/import/ops/Padding.h"

using namespace mlir;

namespace spcc::import {
namespace {

Value slice(Importer &b, Value operand, ValueRange starts, ValueRange sizes, ValueRange steps) {
  Values own = b.shape(operand);
  return b.tabulateOne(sizes, [&](ValueRange point) {
    Values source;
    for (auto [d, variable] : llvm::enumerate(point))
      source.push_back(strided(b, variable, sizes[d], own[d], starts[d], steps[d]));
    return b.at(operand, source);
  });
}

Value sliceBetween(Importer &b, Value operand, ValueRange starts, ValueRange limits,
                   ValueRange steps) {
  Values sizes;
  for (auto [d, size] : llvm::enumerate(b.shape(operand))) {
    Value one = b.index(1);
    Value isInside =
        b.both(b.inRange(limits[d], b.add(size, one)), b.inRange(starts[d], b.add(limits[d], one)));
    b.require(b.both(isInside, b.less(b.index(0), steps[d])),
              "[{0}:{1}:{2}] is no slice of dimension " + Twine(d) + ", whose size is {3}",
              {starts[d], limits[d], steps[d], size});
    Value span = b.subtract(limits[d], starts[d]);
    sizes.push_back(b.divide(b.add(span, b.subtract(steps[d], one)), steps[d]));
  }
  return slice(b, operand, starts, sizes, steps);
}

Value paddedSize(Importer &b, Value size, const Padding &padding) {
  return b.add(dilatedSize(b, size, padding.step), b.add(padding.low, padding.high));
}

bool addsNothing(const Padding &padding) {
  auto crops = [](Value edge) { return getConstantIntValue(edge).value_or(1) <= 0; };
  return crops(padding.low) && crops(padding.high) && isConstantIntValue(padding.step, 1);
}

Value markAsPlacing(Importer &b, Value tensor) {
  if (auto map = tensor.getDefiningOp<kernel::ComputeOp>())
    map->setAttr(kernel::kPlacesAttr, b.getUnitAttr());
  return tensor;
}

bool onlySurrounds(const Padding &padding) {
  return getConstantIntValue(padding.low) >= 0 && getConstantIntValue(padding.high) >= 0 &&
         isConstantIntValue(padding.step, 1);
}

Value padChecked(Importer &b, Value operand, Value filler, ValueRange lows, ValueRange highs,
                 ValueRange interiors) {
  SmallVector<Padding> paddings;
  for (auto [d, size] : llvm::enumerate(b.shape(operand))) {
    paddings.push_back({lows[d], highs[d], b.add(interiors[d], b.index(1))});
    Value padded = paddedSize(b, size, paddings.back());
    b.require(b.less(b.index(-1), b.minimum(padded, interiors[d])),
              "dimension " + Twine(d) +
                  " has interior padding {0} and a padded size of {1}; neither may be negative",
              {interiors[d], padded});
  }
  Value padded = pad(b, operand, filler, paddings);
  return llvm::all_of(paddings, onlySurrounds) ? markAsPlacing(b, padded) : padded;
}

Value concatenate(Importer &b, ValueRange inputs, int64_t axis) {
  struct Part {
    Value tensor;
    Value offset;
    Value size;
  };
  Values sizes = b.sizes(inputs.front());
  sizes[axis] = b.index(0);
  SmallVector<Part> parts;
  for (Value input : inputs) {
    Values own = b.sizes(input);
    for (int64_t d : hlo::otherDimensions(std::ssize(own), axis))
      sizes[d] = b.agree(sizes[d], own[d], "the operands' sizes in dimension " + Twine(d));
    if (!isConstantIntValue(own[axis], 0))
      parts.push_back({input, sizes[axis], own[axis]});
    sizes[axis] = b.add(sizes[axis], own[axis]);
  }
  if (parts.size() <= 1)
    return parts.empty() ? inputs.front() : parts.front().tensor;
  Value joined = b.tabulateOne(sizes, [&](ValueRange point) {
    Value result;
    for (const Part &part : llvm::reverse(parts)) {
      Values source(point);
      source[axis] = b.fold<kernel::UnstrideOp>(point[axis], part.offset, b.index(1));
      Value element = b.read(part.tensor, source, /*guarded=*/true);
      result = result ? b.select(b.inRange(source[axis], part.size), element, result) : element;
    }
    return result;
  });
  return markAsPlacing(b, joined);
}

} // namespace

Value dilatedSize(Importer &b, Value size, Value step) {
  if (isConstantIntValue(step, 1))
    return size;
  Value one = b.index(1);
  return b.maximum(b.add(b.multiply(b.subtract(size, one), step), one), b.index(0));
}

Value pad(Importer &b, Value operand, Value filler, ArrayRef<Padding> paddings) {
  Values own = b.shape(operand);
  Values sizes;
  for (auto [size, padding] : llvm::zip_equal(own, paddings)) {
    Value padded = paddedSize(b, size, padding);
    sizes.push_back(padded == size ? size : b.maximum(padded, b.index(0)));
  }
  return b.tabulateOne(sizes, [&](ValueRange point) {
    Values source;
    Value isInside = b.boolean(true);
    for (auto [d, padding] : llvm::enumerate(paddings)) {
      if (addsNothing(padding)) {
        Value start = b.subtract(b.index(0), padding.low);
        source.push_back(strided(b, point[d], sizes[d], own[d], start, padding.step));
      } else {
        source.push_back(b.fold<kernel::UnstrideOp>(point[d], padding.low, padding.step));
        isInside = b.both(isInside, b.inRange(source.back(), own[d]));
      }
    }
    if (llvm::all_of(paddings, addsNothing))
      return b.at(operand, source);
    return b.select(isInside, b.read(operand, source, /*guarded=*/true), filler);
  });
}

Values lower(Importer &b, hlo::SliceOp op) {
  return {sliceBetween(b, b.imported(op.getOperand()), b.indices(op.getStartIndices()),
                       b.indices(op.getLimitIndices()), b.indices(op.getStrides()))};
}

Values lower(Importer &b, hlo::RealDynamicSliceOp op) {
  return {sliceBetween(b, b.imported(op.getOperand()), listOperand(b, op.getStartIndices()),
                       listOperand(b, op.getLimitIndices()), listOperand(b, op.getStrides()))};
}

Values lower(Importer &b, hlo::DynamicSliceOp op) {
  Value operand = b.imported(op.getOperand());
  Values sizes = b.indices(op.getSliceSizes());
  Values starts = sliceStarts(b, op.getStartIndices(), sizes, b.shape(operand));
  return {slice(b, operand, starts, sizes, Values(sizes.size(), b.index(1)))};
}

Values lower(Importer &b, hlo::PadOp op) {
  return {padChecked(b, b.imported(op.getOperand()), b.imported(op.getPaddingValue()),
                     b.indices(op.getEdgePaddingLow()), b.indices(op.getEdgePaddingHigh()),
                     b.indices(op.getInteriorPadding()))};
}

Values lower(Importer &b, hlo::DynamicPadOp op) {
  return {padChecked(b, b.imported(op.getOperand()), b.imported(op.getPaddingValue()),
                     listOperand(b, op.getEdgePaddingLow()),
                     listOperand(b, op.getEdgePaddingHigh()),
                     listOperand(b, op.getInteriorPadding()))};
}

Values lower(Importer &b, hlo::ConcatenateOp op) {
  // Each element looks at every input, so many are joined in rounds.
  constexpr size_t kMostInputs = 8;
  Values inputs = b.imported(op.getInputs());
  while (inputs.size() > 1) {
    Values joined;
    for (ArrayRef<Value> rest = inputs; !rest.empty();
         rest = rest.drop_front(std::min(kMostInputs, rest.size())))
      joined.push_back(concatenate(b, rest.take_front(kMostInputs), op.getDimension()));
    inputs = joined;
  }
  return inputs;
}

} // namespace spcc::import
