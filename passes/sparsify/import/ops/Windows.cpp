// Ops that slide a window over a tensor. The tensor is padded first, by a map
// of its own, so that the window never leaves it.
#include "passes/sparsify/import/ops/Lowerings.h"
#include "passes/sparsify/import/ops/Padding.h"
#include "passes/sparsify/import/ops/Scans.h"
#include "passes/sparsify/import/ops/Sums.h"

using namespace mlir;

namespace spcc::import {
namespace {

/// A window's movement along one dimension.
struct Slide {
  Slide(Importer &b, Value size, Value window, int64_t stride, int64_t dilation)
      : size(size), window(window), stride(b.index(stride)), dilation(b.index(dilation)) {
    if (isConstantIntValue(window, 1) && stride == 1) {
      positions = size;
      return;
    }
    Value room = b.subtract(size, dilatedSize(b, window, this->dilation));
    positions = b.divide(b.maximum(b.add(room, this->stride), b.index(0)), this->stride);
  }

  Value coordinate(Importer &b, Value position, Value inWindow) const {
    Value offset = b.fold<kernel::StrideOp>(inWindow, b.index(0), dilation);
    return strided(b, position, positions, size, offset, stride);
  }

  Value size;
  Value window;
  Value stride;
  Value dilation;
  /// How many places the window can take.
  Value positions;
};

Padding paddingOf(Importer &b, int64_t low, int64_t high, int64_t dilation) {
  return {b.index(low), b.index(high), b.index(dilation)};
}

Value padIfNeeded(Importer &b, Value tensor, Value filler, ArrayRef<Padding> paddings) {
  bool isNeeded = llvm::any_of(paddings, [](const Padding &padding) {
    return !isZeroInteger(padding.low) || !isZeroInteger(padding.high) ||
           !isOneInteger(padding.step);
  });
  return isNeeded ? pad(b, tensor, filler, paddings) : tensor;
}

/// The loops of a reduction over these sizes: none for a size of 1.
class WindowLoops {
public:
  explicit WindowLoops(ValueRange sizes) : sizes(sizes), looped(dimensionsPastOne(sizes)) {}

  Values extents() const { return pick(sizes, looped); }
  Values point(Importer &b, ValueRange variables) const {
    Values result(sizes.size(), b.index(0));
    place(result, looped, variables);
    return result;
  }

private:
  Values sizes;
  hlo::List looped;
};

} // namespace

Values lower(Importer &b, hlo::ReduceWindowOp op) {
  if (std::optional prefixes = foldPrefixes(b, op))
    return *prefixes;
  SmallVector<Padding> paddings;
  for (auto [low, high, dilation] :
       llvm::zip_equal(op.getPaddingLow(), op.getPaddingHigh(), op.getBaseDilations()))
    paddings.push_back(paddingOf(b, low, high, dilation));
  Values inputs = b.imported(op.getInputs());
  Values inits = b.imported(op.getInitValues());
  for (auto [input, init] : llvm::zip_equal(inputs, inits))
    input = padIfNeeded(b, input, init, paddings);

  Values window = b.indices(op.getWindowDimensions());
  // From the last dimension, which keeps each window's elements in order.
  hlo::List folded = overlapsMuch(op) ? dimensionsPastOne(window) : hlo::List();
  for (int64_t d : llvm::reverse(folded)) {
    inputs = foldWindows(b, op.getBody(), inputs, d, op.getWindowDimensions()[d]);
    window[d] = b.index(1);
  }
  SmallVector<Slide> slides;
  for (auto [d, size] : llvm::enumerate(b.commonShape(inputs)))
    slides.emplace_back(b, size, window[d], op.getWindowStrides()[d], op.getWindowDilations()[d]);
  Values sizes = llvm::map_to_vector(slides, [](const Slide &slide) { return slide.positions; });
  WindowLoops loops(window);
  return b.tabulate(sizes, [&](ValueRange outer) {
    auto terms = [&](ValueRange inner) {
      Values point = loops.point(b, inner);
      for (auto [d, slide] : llvm::enumerate(slides))
        point[d] = slide.coordinate(b, outer[d], point[d]);
      return b.allAt(inputs, point);
    };
    return b.accumulate(loops.extents(), inits, terms, [&](ValueRange earlier, ValueRange later) {
      return b.inlineScalarRegion(op.getBody(), earlier, later);
    });
  });
}

Values lower(Importer &b, hlo::ConvolutionOp op) {
  Value filter = b.imported(op.getRhs());
  Values filterSizes = b.sizes(filter);
  Values window = pick(filterSizes, op.getKernelSpatialDimensions());
  SmallVector<Padding> paddings(filterSizes.size(), paddingOf(b, 0, 0, 1));
  for (auto [s, d] : llvm::enumerate(op.getInputSpatialDimensions()))
    paddings[d] =
        paddingOf(b, op.getPaddingLow()[s], op.getPaddingHigh()[s], op.getLhsDilation()[s]);
  Value input = b.imported(op.getLhs());
  input = padIfNeeded(b, input, b.zero(hlo::elementOf(input)), paddings);
  Values inputSizes = b.sizes(input);

  // The groups split the output's features, and the input's features or its batch.
  Value featureGroups = b.index(op.getFeatureGroupCount());
  Value batchGroups = b.index(op.getBatchGroupCount());
  Value groups = b.multiply(featureGroups, batchGroups);
  auto perGroup = [&](Value size, Value count) {
    b.require(b.equal(b.remainder(size, count), b.index(0)),
              "a size of {0} cannot be split into {1} groups", {size, count});
    return b.divide(size, count);
  };
  Value inputBatch = inputSizes[op.getInputBatchDimension()];
  Value batch = perGroup(inputBatch, batchGroups);
  Value features = filterSizes[op.getKernelOutputFeatureDimension()];
  Value groupFeatures = perGroup(features, groups);
  Value inputChannels = inputSizes[op.getInputFeatureDimension()];
  Value channels = b.agree(filterSizes[op.getKernelInputFeatureDimension()],
                           perGroup(inputChannels, featureGroups),
                           "the kernel's input features and those of a group");

  Values sizes(inputSizes.size());
  sizes[op.getOutputBatchDimension()] = batch;
  sizes[op.getOutputFeatureDimension()] = features;
  SmallVector<Slide> slides;
  for (auto [s, d] : llvm::enumerate(op.getInputSpatialDimensions())) {
    slides.emplace_back(b, inputSizes[d], window[s], op.getWindowStrides()[s],
                        op.getRhsDilation()[s]);
    sizes[op.getOutputSpatialDimensions()[s]] = slides.back().positions;
  }
  window.push_back(channels);
  WindowLoops loops(window);

  return {b.tabulateOne(sizes, [&](ValueRange outer) {
    Value feature = outer[op.getOutputFeatureDimension()];
    Value group = isOneInteger(groups)
                      ? b.index(0)
                      : regroup(b, feature, features, {groups, groupFeatures}).front();
    auto inGroup = [&](Value count, Value coordinate, Value part, Value whole) {
      return isOneInteger(count) ? coordinate
                                 : regroup(b, {group, coordinate}, {count, part}, whole).front();
    };
    auto factors = [&](ValueRange inner) -> Values {
      Values offsets = loops.point(b, inner);
      Values source(sizes.size());
      Values tap(sizes.size());
      source[op.getInputBatchDimension()] =
          inGroup(batchGroups, outer[op.getOutputBatchDimension()], batch, inputBatch);
      source[op.getInputFeatureDimension()] =
          inGroup(featureGroups, offsets.back(), channels, inputChannels);
      tap[op.getKernelInputFeatureDimension()] = offsets.back();
      tap[op.getKernelOutputFeatureDimension()] = feature;
      for (auto [s, slide] : llvm::enumerate(slides)) {
        source[op.getInputSpatialDimensions()[s]] =
            slide.coordinate(b, outer[op.getOutputSpatialDimensions()[s]], offsets[s]);
        if (op.getWindowReversal()[s])
          offsets[s] = b.fold<kernel::StrideOp>(offsets[s], b.subtract(slide.window, b.index(1)),
                                                b.index(-1));
        tap[op.getKernelSpatialDimensions()[s]] = offsets[s];
      }
      return {b.read(input, source), b.read(filter, tap)};
    };
    return sumOfProducts(b, loops.extents(), hlo::elementOf(op.getLhs()),
                         hlo::elementOf(op.getRhs()), hlo::elementOf(op), factors);
  })};
}

} // namespace spcc::import
