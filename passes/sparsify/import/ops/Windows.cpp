// Ops that slide a window over a tensor. The tensor is padded first, by a map
// of its own, so that the window never leaves it.
#include "passes/sparsify/import/ops/Lines.h"
#include "passes/sparsify/import/ops/Lowerings.h"
#include "passes/sparsify/import/ops/Padding.h"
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

/// A `reduce_window` that folds every prefix, or every suffix, of one dimension.
struct Scan {
  int64_t dimension;
  bool isReversed;
};

std::optional<Scan> scanOf(hlo::ReduceWindowOp op) {
  // Up to here a reduction is as fast, and it folds a suffix from its start.
  constexpr int64_t kShortWindow = 16;
  auto isOne = [](int64_t number) { return number == 1; };
  if (!llvm::all_of(op.getWindowStrides(), isOne) || !llvm::all_of(op.getBaseDilations(), isOne) ||
      !llvm::all_of(op.getWindowDilations(), isOne))
    return std::nullopt;
  std::optional<Scan> scan;
  for (auto [d, size, window, low, high] :
       llvm::enumerate(hlo::shapeOf(op.getInputs().front()), op.getWindowDimensions(),
                       op.getPaddingLow(), op.getPaddingHigh())) {
    if (window == 1 && low == 0 && high == 0)
      continue;
    if (scan || ShapedType::isDynamic(size) || window < size || std::min(low, high) != 0 ||
        std::max(low, high) != window - 1 || (low == 0 && window <= kShortWindow))
      return std::nullopt;
    scan = Scan{static_cast<int64_t>(d), low == 0};
  }
  return scan;
}

Values lowerScan(Importer &b, hlo::ReduceWindowOp op, Scan scan) {
  Values inputs = b.imported(op.getInputs());
  Values sizes = b.commonShape(inputs);
  Lines lines(b, sizes, scan.dimension);
  lines.addResults(inputs, sizes);
  return lines.build(/*cost=*/4, [&](Value, ValueRange results) {
    Value last = b.subtract(lines.length(), b.index(1));
    b.forLoop(b.index(0), lines.length(), b.index(1), b.imported(op.getInitValues()),
              [&](Value step, ValueRange running) {
                Values point = lines.point(scan.isReversed ? b.subtract(last, step) : step);
                Values elements = b.allAt(inputs, point);
                Values next = scan.isReversed
                                  ? b.inlineScalarRegion(op.getBody(), elements, running)
                                  : b.inlineScalarRegion(op.getBody(), running, elements);
                lines.write(next, results, point);
                return next;
              });
  });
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
  if (std::optional scan = scanOf(op))
    return lowerScan(b, op, *scan);
  SmallVector<Padding> paddings;
  for (auto [low, high, dilation] :
       llvm::zip_equal(op.getPaddingLow(), op.getPaddingHigh(), op.getBaseDilations()))
    paddings.push_back(paddingOf(b, low, high, dilation));
  Values inputs = b.imported(op.getInputs());
  Values inits = b.imported(op.getInitValues());
  for (auto [input, init] : llvm::zip_equal(inputs, inits))
    input = padIfNeeded(b, input, init, paddings);

  Values window = b.indices(op.getWindowDimensions());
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
