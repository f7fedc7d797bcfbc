#include "passes/sparsify/import/ops/Scans.h"

#include "passes/sparsify/import/ops/Lines.h"

using namespace mlir;

namespace spcc::import {
namespace {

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

} // namespace

std::optional<Values> foldPrefixes(Importer &b, hlo::ReduceWindowOp op) {
  std::optional found = scanOf(op);
  if (!found)
    return std::nullopt;
  Scan scan = *found;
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

bool overlapsMuch(hlo::ReduceWindowOp op) {
  // Below this, vectors make up for the repeated work.
  constexpr double kMuch = 256;
  // A larger operand must be sparse, and its entries are cheaper to follow.
  constexpr double kMostCells = 0x1p31;
  double overlap = 1;
  double cells = 1;
  for (auto [size, positions, window, stride] :
       llvm::zip_equal(hlo::shapeOf(op.getInputs().front()), hlo::shapeOf(op.getResult(0)),
                       op.getWindowDimensions(), op.getWindowStrides())) {
    int64_t sharing = llvm::divideCeilSigned(window, stride);
    overlap *= static_cast<double>(ShapedType::isDynamic(positions) ? sharing
                                                                    : std::min(sharing, positions));
    cells *= static_cast<double>(std::max<int64_t>(size, 1));
  }
  return overlap > kMuch && cells <= kMostCells &&
         llvm::all_of(op.getWindowDilations(), [](int64_t dilation) { return dilation == 1; });
}

/// The method of van Herk, Gil and Werman: cut into blocks as long as a window,
/// each window is a suffix of one block and a prefix of the next.
Values foldWindows(Importer &b, Region &combiner, ValueRange inputs, int64_t dimension,
                   int64_t window) {
  Values sizes = b.commonShape(inputs);
  Value one = b.index(1);
  Value width = b.index(window);
  sizes[dimension] = b.maximum(b.subtract(sizes[dimension], b.index(window - 1)), b.index(0));
  Lines lines(b, sizes, dimension);
  lines.addResults(inputs, sizes);
  return lines.build(/*cost=*/12, [&](Value, ValueRange results) {
    auto elements = [&](Value position) { return b.allAt(inputs, lines.point(position)); };
    b.forLoop(b.index(0), lines.length(), width, {}, [&](Value start, ValueRange) {
      Value last = b.add(start, b.index(window - 1));
      Value end = b.minimum(b.add(start, width), lines.length());
      auto keep = [&](Value position, ValueRange suffix) {
        b.ifThen(b.less(position, end),
                 [&] { lines.write(suffix, results, lines.point(position)); });
        return Values(suffix);
      };
      b.forLoop(one, width, one, keep(last, elements(last)), [&](Value step, ValueRange suffix) {
        Value position = b.subtract(last, step);
        return keep(position, b.inlineScalarRegion(combiner, elements(position), suffix));
      });
      // The last prefix is one element too long, and is not used.
      auto lastOfWindow = [&](Value position) {
        return elements(b.add(b.minimum(position, b.subtract(end, one)), b.index(window - 1)));
      };
      Value second = b.add(start, one);
      b.forLoop(second, end, one, lastOfWindow(second), [&](Value position, ValueRange prefix) {
        Values point = lines.point(position);
        lines.write(b.inlineScalarRegion(combiner, lines.load(results, point), prefix), results,
                    point);
        return b.inlineScalarRegion(combiner, prefix, lastOfWindow(b.add(position, one)));
      });
      return Values();
    });
  });
}

} // namespace spcc::import
