// Ops whose coordinates are data.
#include "passes/hlo/verify/Check.h"

using namespace mlir;

namespace spcc::hlo {
namespace {

bool checkStartIndices(const Check &check, Value operand, ValueRange starts) {
  return check.count("start_indices", starts.size(), rankOf(operand)) &&
         llvm::all_of(starts, [&](Value start) {
           return check.elementIn("each start index", start, Integers) &&
                  check.type("each start index", start, {}, elementOf(starts.front()));
         });
}

bool checkFits(const Check &check, StringRef what, ListRef sizes, ListRef shape) {
  auto fits = [](int64_t size, int64_t limit) { return !isStatic(limit) || size <= limit; };
  return check.that(llvm::all_of_zip(sizes, shape, fits), what, " ", Bracketed{sizes},
                    " must fit in ", Bracketed{shape});
}

struct NamedList {
  StringRef name;
  ListRef values;
};

/// What gather and scatter share. The *slices* are gather's result or scatter's updates.
struct Indexing {
  ListRef operand;
  Value indices;
  int64_t indexVectorDim;
  NamedList windowDims;
  NamedList collapsedDims;
  NamedList operandBatchDims;
  NamedList indexBatchDims;
  NamedList indexMap;

  /// The dimensions of the operand that the slices have too.
  List keptDims() const {
    return otherDimensions(operand.size(), collapsedDims.values, operandBatchDims.values);
  }

  List slicesShape(ListRef windowSizes) const {
    List shape = pick(shapeOf(indices), otherDimensions(rankOf(indices), indexVectorDim));
    for (auto [dimension, size] : llvm::zip(windowDims.values, windowSizes))
      shape.insert(shape.begin() + dimension, size);
    return shape;
  }

  bool check(const Check &check) const {
    int64_t rank = operand.size();
    ListRef indexShape = shapeOf(indices);
    int64_t indexRank = indexShape.size();
    if (!check.elementIn("the indices", indices, Integers) ||
        !check.dimension("index_vector_dim", indexVectorDim, indexRank + 1))
      return false;
    bool hasVector = indexVectorDim < indexRank;
    int64_t slicesRank = indexRank - (hasVector ? 1 : 0) + windowDims.values.size();
    auto apart = [&](NamedList list) {
      return check.dimensions((list.name + " with " + operandBatchDims.name).str(),
                              join({list.values, operandBatchDims.values}), rank);
    };
    return check.increasing(windowDims.name, windowDims.values, slicesRank) &&
           check.increasing(collapsedDims.name, collapsedDims.values, rank) &&
           check.increasing(operandBatchDims.name, operandBatchDims.values, rank) &&
           check.dimensions(indexMap.name, indexMap.values, rank) && apart(collapsedDims) &&
           apart(indexMap) && check.list(windowDims.name, windowDims.values, keptDims().size()) &&
           check.sameSizes(("the sizes of the index vector and of " + indexMap.name).str(),
                           hasVector ? indexShape[indexVectorDim] : 1,
                           static_cast<int64_t>(indexMap.values.size())) &&
           check.dimensions(indexBatchDims.name, indexBatchDims.values, indexRank) &&
           check.that(!llvm::is_contained(indexBatchDims.values, indexVectorDim),
                      indexBatchDims.name, " must not hold index_vector_dim") &&
           check.sameSizes("the batching sizes", pick(operand, operandBatchDims.values),
                           pick(indexShape, indexBatchDims.values));
  }
};

} // namespace

LogicalResult DynamicSliceOp::verify() {
  Check check(*this);
  return success(checkStartIndices(check, getOperand(), getStartIndices()) &&
                 check.list("slice_sizes", getSliceSizes(), rankOf(getOperand()), 0) &&
                 checkFits(check, "slice_sizes", getSliceSizes(), shapeOf(getOperand())) &&
                 check.type("the result", getResult(), getSliceSizes(), elementOf(getOperand())));
}

LogicalResult DynamicUpdateSliceOp::verify() {
  Check check(*this);
  return success(checkStartIndices(check, getOperand(), getStartIndices()) &&
                 check.element("the update", getUpdate(), elementOf(getOperand())) &&
                 checkFits(check, "the update", shapeOf(getUpdate()), shapeOf(getOperand())) &&
                 check.types("the result", getType(), getOperand().getType()));
}

LogicalResult GatherOp::verify() {
  Check check(*this);
  ListRef shape = shapeOf(getOperand());
  Indexing indexing{shape,
                    getStartIndices(),
                    getIndexVectorDim(),
                    {"offset_dims", getOffsetDims()},
                    {"collapsed_slice_dims", getCollapsedSliceDims()},
                    {"operand_batching_dims", getOperandBatchingDims()},
                    {"start_indices_batching_dims", getStartIndicesBatchingDims()},
                    {"start_index_map", getStartIndexMap()}};
  Value dynamicSizes = getDynamicSliceSizes();
  List sizes = dynamicSizes ? List(shape.size(), ShapedType::kDynamic) : List(getSliceSizes());
  if (!indexing.check(check) ||
      !(dynamicSizes ? check.listOperand("slice_sizes", dynamicSizes, shape.size())
                     : check.list("slice_sizes", sizes, shape.size(), 0)))
    return failure();
  List dropped = pick(sizes, join({getCollapsedSliceDims(), getOperandBatchingDims()}));
  return success(checkFits(check, "slice_sizes", sizes, shape) &&
                 checkFits(check, "the collapsed and batching slice_sizes", dropped,
                           List(dropped.size(), 1)) &&
                 check.type("the result", getResult(),
                            indexing.slicesShape(pick(sizes, indexing.keptDims())),
                            elementOf(getOperand())));
}

LogicalResult ScatterOp::verifyRegions() {
  Check check(*this);
  List shape;
  List updatesShape;
  if (!check.that(getNumOperands() % 2 == 1, "there must be as many updates as inputs") ||
      !check.oneShape("inputs", getInputs(), shape) ||
      !check.oneShape("updates", getUpdates(), updatesShape))
    return failure();
  Indexing indexing{shape,
                    getScatterIndices(),
                    getIndexVectorDim(),
                    {"update_window_dims", getUpdateWindowDims()},
                    {"inserted_window_dims", getInsertedWindowDims()},
                    {"input_batching_dims", getInputBatchingDims()},
                    {"scatter_indices_batching_dims", getScatterIndicesBatchingDims()},
                    {"scatter_dims_to_operand_dims", getScatterDimsToOperandDims()}};
  if (!indexing.check(check))
    return failure();
  List expected = indexing.slicesShape(List(getUpdateWindowDims().size(), ShapedType::kDynamic));
  auto matches = [&](Value input, Value update) {
    return check.type("each update", update, expected, elementOf(input));
  };
  return success(llvm::all_of_zip(getInputs(), getUpdates(), matches) &&
                 checkFits(check, "the update window", pick(updatesShape, getUpdateWindowDims()),
                           pick(shape, indexing.keptDims())) &&
                 check.combiner(getBody(), getInputs(), shape));
}

LogicalResult SortOp::verifyRegions() {
  Check check(*this);
  SmallVector<Type> pairs;
  for (Type scalar : scalarsOf(getInputs()))
    pairs.append(2, scalar);
  List shape;
  return success(check.oneShape("inputs", getInputs(), shape) &&
                 check.dimension("dimension", getDimension(), shape.size()) &&
                 check.types("the results", getResultTypes(), getInputs().getTypes()) &&
                 check.region("the comparator", getBody(), pairs,
                              scalarOf(IntegerType::get(getContext(), 1))));
}

} // namespace spcc::hlo
