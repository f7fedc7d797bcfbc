#include "passes/sparsify/import/Importer.h"

#include "passes/hlo/verify/Check.h"
#include "passes/sparsify/import/Formats.h"
#include "passes/sparsify/import/ops/Lowerings.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace spcc::import {
namespace {

bool isScalar(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return !tensor || tensor.getRank() == 0;
}

bool isOnScalars(Operation *op) {
  return llvm::all_of(op->getOperandTypes(), isScalar) &&
         llvm::all_of(op->getResultTypes(), isScalar);
}

std::string placeOf(Location location) {
  auto place = location->findInstanceOf<FileLineColLoc>();
  if (!place)
    return "";
  return fmt::format("{}:{}:{}: ", llvm::sys::path::filename(place.getFilename()).str(),
                     place.getLine(), place.getColumn());
}

} // namespace

RankedTensorType signlessTensor(Type type) {
  auto tensor = cast<RankedTensorType>(type);
  return tensor.clone(signless(tensor.getElementType()));
}

Type importedType(Type type) {
  if (isScalar(type))
    return signless(getElementTypeOrSelf(type));
  return signlessTensor(type).dropEncoding();
}

void Importer::setCurrent(Operation *op) {
  current = op;
  setLoc(op->getLoc());
}

void Importer::importOp(Operation *op) {
  Operation *outer = current;
  setCurrent(op);
  Values results;
  if (isInKernel && !isOnScalars(op))
    refuse() << "only tensors of rank 0 are supported in a region that computes single elements";
  if (!failed)
    results = lowerOp(*this, op);
  for (OpResult result : op->getResults()) {
    // After an error, the ops around this one still need values to finish with.
    values[result] =
        failed ? make<UnrealizedConversionCastOp>(importedType(result.getType()), ValueRange())
                     .getResult(0)
               : refine(results[result.getResultNumber()], result.getType());
  }
  setCurrent(outer);
}

Values Importer::inlineRegion(Region &region, ValueRange arguments) {
  for (auto [parameter, argument] : llvm::zip_equal(region.getArguments(), arguments))
    values[parameter] = refine(argument, parameter.getType());
  for (Operation &op : region.front().without_terminator())
    importOp(&op);
  return imported(hlo::returnedBy(region));
}

Values Importer::inlineScalarRegion(Region &region, ValueRange earlier, ValueRange later) {
  llvm::SaveAndRestore inKernel(isInKernel, true);
  Values arguments(earlier);
  llvm::append_range(arguments, later);
  return inlineRegion(region, arguments);
}

Values Importer::imported(ValueRange sources) const {
  return llvm::map_to_vector(sources, [&](Value source) { return imported(source); });
}

Value Importer::refine(Value value, Type type) {
  if (isScalar(type))
    return isa<TensorType>(value.getType()) ? read(value, {}) : value;
  Values own = sizes(value);
  bool isSame = true;
  for (auto [dimension, stated] : llvm::enumerate(cast<TensorType>(type).getShape())) {
    if (ShapedType::isDynamic(stated) || hlo::shapeOf(value)[dimension] == stated)
      continue;
    own[dimension] = agree(index(stated), own[dimension],
                           "the stated and actual sizes of dimension " + Twine(dimension));
    isSame = false;
  }
  if (isSame)
    return value;
  return map(own, [&](ValueRange point) { return Values{read(value, point)}; }).getResult(0);
}

Value Importer::conform(Value value, Type type) {
  if (value.getType() == type)
    return value;
  if (isScalar(type))
    return map({}, [&](ValueRange) { return Values{value}; }).getResult(0);
  value = refine(value, type);
  return value.getType() == type ? value : make<kernel::ConvertOp>(type, value);
}

Value Importer::dense(Value tensor) { return conform(tensor, hlo::typeOf(tensor).dropEncoding()); }

RankedTensorType Importer::storedType(Type type) {
  if (RankedTensorType stored = withFormat(signlessTensor(type), getLoc()))
    return stored;
  failed = true;
  return signlessTensor(type).dropEncoding();
}

Values Importer::shape(Value value) { return isScalar(value.getType()) ? Values() : sizes(value); }

Values Importer::indices(ArrayRef<int64_t> numbers) {
  return llvm::map_to_vector(numbers, [&](int64_t number) { return index(number); });
}

Values Importer::commonShape(ValueRange tensors) {
  Values common = shape(tensors.front());
  for (Value tensor : tensors.drop_front())
    for (auto [dimension, size] : llvm::enumerate(shape(tensor)))
      common[dimension] =
          agree(common[dimension], size, "the operands' sizes in dimension " + Twine(dimension));
  return common;
}

Value Importer::at(Value value, ValueRange coordinates) {
  return isa<TensorType>(value.getType()) ? read(value, coordinates) : value;
}

Values Importer::allAt(ValueRange tensors, ValueRange coordinates) {
  return llvm::map_to_vector(tensors, [&](Value tensor) { return at(tensor, coordinates); });
}

Values Importer::tabulate(ValueRange sizes, Body body) {
  if (sizes.empty() && isOnScalars(current))
    return body({});
  Values results = map(sizes, body).getResults();
  return sizes.empty() ? allAt(results, {}) : results;
}

Value Importer::tabulateOne(ValueRange sizes, function_ref<Value(ValueRange)> body) {
  return tabulate(sizes, [&](ValueRange point) { return Values{body(point)}; }).front();
}

Values Importer::accumulate(ValueRange extents, ValueRange inits, Body body, Combiner combiner) {
  return extents.empty() ? combiner(inits, body({})) : reduce(extents, inits, body, combiner);
}

Value Importer::convertElements(Value value, Type from, Type to) {
  if (from == to || isScalar(value.getType()))
    return convert(*this, value, from, to);
  return tabulateOne(sizes(value),
                     [&](ValueRange point) { return convert(*this, at(value, point), from, to); });
}

void Importer::require(Value condition, const Twine &message, ValueRange values, bool isUnsigned) {
  if (matchPattern(condition, m_One()))
    return;
  if (isInKernel) {
    refuse() << "a check is not supported in a region that computes single elements";
    return;
  }
  std::string text = (placeOf(current->getLoc()) + hlo::nameOf(current) + ": " + message).str();
  make<kernel::RequireOp>(condition, text, values, isUnsigned);
}

Value Importer::agree(Value left, Value right, const Twine &what) {
  require(equal(left, right), what + " must be equal, but are {0} and {1}", {left, right});
  return getConstantIntValue(left) || !getConstantIntValue(right) ? left : right;
}

InFlightDiagnostic Importer::refuse() {
  failed = true;
  return mlir::emitError(current->getLoc(), hlo::nameOf(current) + ": ");
}

} // namespace spcc::import
