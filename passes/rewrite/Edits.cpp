#include "passes/rewrite/Edits.h"

#include "passes/hlo/Limits.h"

using namespace mlir;
using namespace spcc::hlo;

namespace spcc::rewrite {
namespace {

/// Enough for a pair of numbers for each dimension.
constexpr int64_t kMaxKnownSize = 2 * kMaxRank;
/// Shapes are put together in a few steps; a bound keeps each question cheap.
constexpr int kMaxKnownDepth = 8;

bool fits(int64_t value, Type element) {
  if (element.isIndex())
    return true;
  unsigned width = element.getIntOrFloatBitWidth();
  return isIn(element, SignedIntegers) ? llvm::isIntN(width, value)
                                       : value >= 0 && llvm::isUIntN(width, value);
}

bool appendKnown(Value tensor, int depth, List &values);

bool appendComputed(Operation *op, int64_t count, int depth, List &values) {
  auto appendOperand = [&](Value operand) { return appendKnown(operand, depth + 1, values); };
  RankedTensorType type = typeOf(op->getResult(0));
  if (auto constant = dyn_cast<ConstantOp>(op)) {
    auto elements = dyn_cast<DenseIntElementsAttr>(constant.getValue());
    bool isUnsigned = isIn(type, Booleans | UnsignedIntegers);
    if (elements)
      for (const APInt &element : elements)
        values.push_back(isUnsigned ? element.getZExtValue() : element.getSExtValue());
    return elements != nullptr;
  }
  if (isa<IotaOp>(op) && type.getRank() == 1) {
    llvm::append_range(values, llvm::seq(count));
    return true;
  }
  if (auto size = dyn_cast<GetDimensionSizeOp>(op)) {
    values.push_back(shapeOf(size.getOperand())[size.getDimension()]);
    return isStatic(values.back());
  }
  auto elementwise = dyn_cast<ElementwiseOp>(op);
  auto joined = dyn_cast<ConcatenateOp>(op);
  return (isa<ReshapeOp>(op) || (elementwise && elementwise.getKind() == Kind::Convert) ||
          (joined && joined.getDimension() == 0)) &&
         llvm::all_of(op->getOperands(), appendOperand);
}

bool appendKnown(Value tensor, int depth, List &values) {
  RankedTensorType type = typeOf(tensor);
  Type element = type.getElementType();
  int64_t count = 1;
  for (int64_t size : type.getShape()) {
    if (!isStatic(size) || size > kMaxKnownSize || count * size > kMaxKnownSize)
      return false;
    count *= size;
  }
  if (count == 0)
    return true;
  size_t start = values.size();
  Operation *op = tensor.getDefiningOp();
  return op != nullptr && depth < kMaxKnownDepth && element.isIntOrIndex() &&
         appendComputed(op, count, depth, values) &&
         llvm::all_of(
             llvm::drop_begin(values, start),
             [&](int64_t value) {
               return fits(value, element) && value >= -kMaxSize && value <= kMaxSize;
             });
}

} // namespace

std::optional<List> knownIntegers(Value tensor) {
  List values;
  return appendKnown(tensor, 0, values) ? std::optional(values) : std::nullopt;
}

void replaceValue(Value old, Value replacement) {
  if (old.getType() != replacement.getType() && !old.use_empty()) {
    OpBuilder builder(old.getContext());
    builder.setInsertionPointAfterValue(replacement);
    auto convert = [&](Type type) -> Value {
      if (type != replacement.getType())
        return ElementwiseOp::create(builder, old.getLoc(), type, Kind::Convert, replacement);
      return replacement;
    };
    RankedTensorType type = typeOf(old);
    if (!type.getEncoding())
      old.replaceUsesWithIf(
          convert(type.cloneWithEncoding(typeOf(replacement).getEncoding())),
          [](OpOperand &use) { return isa<HloDialect>(use.getOwner()->getDialect()); });
    if (!old.use_empty())
      replacement = convert(type);
  }
  old.replaceAllUsesWith(replacement);
}

SmallVector<func::FuncOp> publicFunctions(ModuleOp module) {
  return llvm::filter_to_vector(module.getOps<func::FuncOp>(),
                                [](func::FuncOp function) { return function.isPublic(); });
}

void convertResults(func::FuncOp function) {
  Operation *end = function.front().getTerminator();
  OpBuilder builder(end);
  for (auto [use, type] : llvm::zip_equal(end->getOpOperands(), function.getResultTypes()))
    if (use.get().getType() != type)
      use.set(ElementwiseOp::create(builder, end->getLoc(), type, Kind::Convert, use.get()));
}

Values inlineRegion(OpBuilder &builder, Region &region, ValueRange arguments) {
  Block &block = region.front();
  for (auto [parameter, argument] : llvm::zip_equal(block.getArguments(), arguments))
    replaceValue(parameter, argument);
  Values returned = returnedBy(region);
  block.getTerminator()->erase();
  builder.getInsertionBlock()->getOperations().splice(builder.getInsertionPoint(),
                                                      block.getOperations());
  return returned;
}

Operation *rebuild(Operation *op, ValueRange operands, TypeRange results) {
  OperationState state(op->getLoc(), op->getName(), operands, results,
                       op->getAttrDictionary().getValue());
  for (Region &region : op->getRegions())
    state.addRegion()->takeBody(region);
  return OpBuilder(op).create(state);
}

} // namespace spcc::rewrite
