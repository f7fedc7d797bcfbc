#include "passes/sparsify/kernel/Ops.h"

#include "runtime/Abi.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/PatternMatch.h"

using namespace mlir;

#define GET_OP_CLASSES
#include "passes/sparsify/kernel/Ops.cpp.inc"

namespace spcc::kernel {

int64_t resultNumberOf(Value tensor) {
  for (OpOperand &use : tensor.getUses())
    if (isa<func::ReturnOp>(use.getOwner()))
      return use.getOperandNumber();
  return rt::kNoResult;
}

StoreOp ComputeOp::getStore() { return cast<StoreOp>(getBody().front().getTerminator()); }

TermOp ReduceOp::getTerm() { return cast<TermOp>(getBody().front().getTerminator()); }

LogicalResult ComputeOp::verify() {
  auto store = dyn_cast<StoreOp>(getBody().front().back());
  if (!store || getVariables().size() != getExtents().size())
    return emitOpError("needs a variable for each extent, and a store");
  if (store.getCoordinates().size() != getSizes().size())
    return emitOpError("needs a coordinate for each size");
  if (store.getValues().size() != getNumResults() ||
      (!isMap() && getInits().size() != getNumResults()))
    return emitOpError("needs a value for each result, and as a scatter an init");
  for (auto [value, result] : llvm::zip(store.getValues(), getResults()))
    if (value.getType() != getElementTypeOrSelf(result) ||
        tensorTypeOf(result).getRank() != std::ssize(getSizes()))
      return emitOpError("stores ") << value.getType() << " in " << result.getType();
  return success();
}

OpFoldResult ReadOp::fold(FoldAdaptor adaptor) {
  auto constant = getTensor().getDefiningOp<ConstantOp>();
  auto elements = constant ? dyn_cast<DenseElementsAttr>(constant.getValue()) : nullptr;
  if (!elements || elements.getElementType() != getType() || isSparse(getTensor()))
    return {};
  SmallVector<uint64_t> coordinates;
  for (auto [coordinate, size] :
       llvm::zip(adaptor.getCoordinates(), elements.getType().getShape())) {
    auto known = dyn_cast_if_present<IntegerAttr>(coordinate);
    if (!known || known.getValue().uge(size))
      return {};
    coordinates.push_back(known.getInt());
  }
  return elements.getValues<Attribute>()[coordinates];
}

OpFoldResult StrideOp::fold(FoldAdaptor /*adaptor*/) {
  std::optional index = getConstantIntValue(getIndex());
  std::optional offset = getConstantIntValue(getOffset());
  std::optional step = getConstantIntValue(getStep());
  if (index && offset && step)
    return IntegerAttr::get(getType(), *offset + (*step * *index));
  // An offset that is a loop variable must not come out bare: it spans only a part.
  if (index == 0 && !isa<BlockArgument>(getOffset()))
    return getOffset();
  return {};
}

OpFoldResult UnstrideOp::fold(FoldAdaptor /*adaptor*/) {
  std::optional index = getConstantIntValue(getIndex());
  std::optional offset = getConstantIntValue(getOffset());
  std::optional step = getConstantIntValue(getStep());
  if (!index || !offset || !step || step == 0)
    return {};
  int64_t distance = *index - *offset;
  return IntegerAttr::get(getType(), distance % *step == 0 ? distance / *step : -1);
}

OpFoldResult SizeOp::fold(FoldAdaptor /*adaptor*/) {
  auto dimension = static_cast<unsigned>(getDimension());
  RankedTensorType type = getTensor().getType();
  if (!type.isDynamicDim(dimension))
    return IntegerAttr::get(getType(), type.getDimSize(dimension));
  if (auto compute = getTensor().getDefiningOp<ComputeOp>())
    return compute.getSizes()[dimension];
  if (auto place = getTensor().getDefiningOp<PlaceOp>())
    return place.getSizes()[dimension];
  if (auto convert = getTensor().getDefiningOp<ConvertOp>()) {
    getTensorMutable().assign(convert.getSource());
    return getResult();
  }
  return {};
}

static bool isZero(Value value) {
  if (auto pair = value.getDefiningOp<complex::CreateOp>())
    return llvm::all_of(pair.getOperands(), isZero);
  if (auto constant = value.getDefiningOp<complex::ConstantOp>())
    return llvm::all_of(constant.getValue().getAsValueRange<FloatAttr>(),
                        [](const APFloat &part) { return part.isPosZero(); });
  return matchPattern(value, m_AnyZeroFloat());
}

OpFoldResult FunctionOp::fold(FoldAdaptor /*adaptor*/) {
  if (!getKeepsZero() || !llvm::all_of(getArguments(), isZero))
    return {};
  return getNumOperands() == 1 ? OpFoldResult(getArguments().front())
                               : mlir::Builder(getContext()).getZeroAttr(getType());
}

LogicalResult RequireOp::canonicalize(RequireOp op, PatternRewriter &rewriter) {
  if (!matchPattern(op.getCondition(), m_One()))
    return failure();
  rewriter.eraseOp(op);
  return success();
}

} // namespace spcc::kernel
