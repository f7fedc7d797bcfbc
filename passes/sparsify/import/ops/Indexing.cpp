// Ops that read or write where a tensor of indices says.
#include "passes/sparsify/import/ops/Lowerings.h"

using namespace mlir;

namespace spcc::import {
namespace {

/// What gather and scatter share: the dimensions of the gathered result or the
/// scattered updates either move inside a window or choose its start.
struct Windows {
  Value indices;
  Type indexElement;
  int64_t indexVectorDimension;
  /// Of the result or the updates.
  hlo::List windowDimensions;
  hlo::List batchDimensions;
  /// Of the operand: where those window dimensions go, and where an index vector does.
  hlo::List windowTargets;
  ArrayRef<int64_t> indexTargets;
  ArrayRef<int64_t> operandBatching;
  ArrayRef<int64_t> indicesBatching;

  /// The sizes of the indices without their vector dimension.
  Values batchSizes(Importer &b, ValueRange operandSizes) const {
    Values sizes = b.shape(indices);
    for (auto [own, operand] : llvm::zip_equal(indicesBatching, operandBatching))
      sizes[own] = b.agree(sizes[own], operandSizes[operand], "the sizes of a batching dimension");
    if (hasVectorDimension()) {
      b.agree(sizes[indexVectorDimension], b.index(std::ssize(indexTargets)),
              "the length of an index and the number of indexed dimensions");
      sizes.erase(sizes.begin() + indexVectorDimension);
    }
    return sizes;
  }

  /// The operand's coordinates for a point. `adjust` sees each start that is read.
  Values coordinates(Importer &b, ValueRange point, ValueRange extents, ValueRange operandSizes,
                     function_ref<Value(Value start, int64_t dimension)> adjust) const {
    Values result(operandSizes.size(), b.index(0));
    Values where = pick(point, batchDimensions);
    if (hasVectorDimension())
      where.insert(where.begin() + indexVectorDimension, Value());
    for (auto [component, target] : llvm::enumerate(indexTargets)) {
      if (hasVectorDimension())
        where[indexVectorDimension] = b.index(static_cast<int64_t>(component));
      result[target] = adjust(toIndex(b, b.at(indices, where), indexElement), target);
    }
    place(result, operandBatching, pick(where, indicesBatching));
    for (auto [own, target] : llvm::zip_equal(windowDimensions, windowTargets))
      result[target] =
          strided(b, point[own], extents[own], operandSizes[target], result[target], b.index(1));
    return result;
  }

  bool hasVectorDimension() const {
    return isa<TensorType>(indices.getType()) && indexVectorDimension < hlo::rankOf(indices);
  }
};

void requireFit(Importer &b, ValueRange extents, ValueRange sizes) {
  for (auto [d, extent, size] : llvm::enumerate(extents, sizes))
    b.require(b.inRange(extent, b.add(size, b.index(1))),
              "a slice of size {0} does not fit dimension " + Twine(d) + ", whose size is {1}",
              {extent, size});
}

/// Whether a scatter's region only returns the updates.
bool overwrites(Region &region) {
  return llvm::equal(hlo::returnedBy(region),
                     region.getArguments().drop_front(region.getNumArguments() / 2));
}

} // namespace

Values sliceStarts(Importer &b, ValueRange sources, ValueRange extents, ValueRange sizes) {
  requireFit(b, extents, sizes);
  Values starts;
  for (auto [source, extent, size] : llvm::zip_equal(sources, extents, sizes))
    starts.push_back(
        clampStart(b, toIndex(b, b.imported(source), hlo::elementOf(source)), extent, size));
  return starts;
}

Values lower(Importer &b, hlo::DynamicUpdateSliceOp op) {
  Value operand = b.imported(op.getOperand());
  Value update = b.imported(op.getUpdate());
  Values sizes = b.shape(operand);
  Values extents = b.shape(update);
  if (llvm::equal(sizes, extents, isSame))
    return {update};
  Values starts = sliceStarts(b, op.getStartIndices(), extents, sizes);
  auto entry = [&](ValueRange point) {
    Values target;
    for (auto [d, variable] : llvm::enumerate(point))
      target.push_back(strided(b, variable, extents[d], sizes[d], starts[d], b.index(1)));
    return Importer::Entry{{b.at(update, point)}, target};
  };
  return b.scatter(extents, sizes, operand, entry, nullptr).getResults();
}

Values lower(Importer &b, hlo::GatherOp op) {
  Value operand = b.imported(op.getOperand());
  Values sizes = b.shape(operand);
  Windows windows{b.imported(op.getStartIndices()),
                  hlo::elementOf(op.getStartIndices()),
                  op.getIndexVectorDim(),
                  hlo::List(op.getOffsetDims()),
                  hlo::otherDimensions(hlo::rankOf(op), op.getOffsetDims()),
                  hlo::otherDimensions(std::ssize(sizes), op.getCollapsedSliceDims(),
                                       op.getOperandBatchingDims()),
                  op.getStartIndexMap(),
                  op.getOperandBatchingDims(),
                  op.getStartIndicesBatchingDims()};
  Values slice = op.getDynamicSliceSizes() ? listOperand(b, op.getDynamicSliceSizes())
                                           : b.indices(op.getSliceSizes());
  Values extents(hlo::rankOf(op));
  place(extents, windows.batchDimensions, windows.batchSizes(b, sizes));
  place(extents, windows.windowDimensions, pick(slice, windows.windowTargets));
  // A collapsed dimension is read once for each element of the result, if it has any.
  for (int64_t dimension : op.getCollapsedSliceDims()) {
    slice[dimension] = b.index(1);
    if (getConstantIntValue(sizes[dimension]).value_or(0) == 0)
      slice[dimension] = b.minimum(b.product(extents), b.index(1));
  }
  place(slice, op.getOperandBatchingDims(), pick(sizes, op.getOperandBatchingDims()));
  requireFit(b, slice, sizes);
  return {b.tabulateOne(extents, [&](ValueRange point) {
    return b.at(operand, windows.coordinates(b, point, extents, sizes, [&](Value start, int64_t d) {
      return clampStart(b, start, slice[d], sizes[d]);
    }));
  })};
}

Values lower(Importer &b, hlo::ScatterOp op) {
  Values inputs = b.imported(op.getInputs());
  Values updates = b.imported(op.getUpdates());
  Values sizes = b.commonShape(inputs);
  Values extents = b.commonShape(updates);
  Windows windows{b.imported(op.getScatterIndices()),
                  hlo::elementOf(op.getScatterIndices()),
                  op.getIndexVectorDim(),
                  hlo::List(op.getUpdateWindowDims()),
                  hlo::otherDimensions(std::ssize(extents), op.getUpdateWindowDims()),
                  hlo::otherDimensions(std::ssize(sizes), op.getInsertedWindowDims(),
                                       op.getInputBatchingDims()),
                  op.getScatterDimsToOperandDims(),
                  op.getInputBatchingDims(),
                  op.getScatterIndicesBatchingDims()};
  for (auto [d, size] : llvm::zip_equal(windows.batchDimensions, windows.batchSizes(b, sizes)))
    extents[d] = b.agree(extents[d], size, "the numbers of updates and of indices");
  Values window(sizes.size(), b.index(0));
  place(window, windows.windowTargets, pick(extents, windows.windowDimensions));
  requireFit(b, window, sizes);

  auto entry = [&](ValueRange point) {
    Values target =
        windows.coordinates(b, point, extents, sizes, [](Value start, int64_t) { return start; });
    Value isInside = b.boolean(true);
    for (int64_t d : llvm::seq(std::ssize(sizes)))
      if (llvm::is_contained(windows.indexTargets, d) ||
          llvm::is_contained(op.getInsertedWindowDims(), d))
        isInside = b.both(isInside, b.inRange(target[d], sizes[d]));
    return Importer::Entry{b.allAt(updates, point), target, isInside};
  };
  auto combine = [&](ValueRange old, ValueRange update) {
    return b.inlineScalarRegion(op.getBody(), old, update);
  };
  return b
      .scatter(extents, sizes, inputs, entry,
               overwrites(op.getBody()) ? nullptr : Importer::Combiner(combine))
      .getResults();
}

} // namespace spcc::import
