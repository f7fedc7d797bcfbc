#include "passes/hlo/verify/Check.h"

#include "passes/hlo/Limits.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace spcc::hlo {
namespace {

bool shapesAgree(ListRef left, ListRef right) { return llvm::all_of_zip(left, right, agree); }

bool typesAgree(Type left, Type right) {
  auto leftTuple = dyn_cast<TupleType>(left);
  auto rightTuple = dyn_cast<TupleType>(right);
  if (leftTuple && rightTuple)
    return llvm::all_of_zip(leftTuple.getTypes(), rightTuple.getTypes(), typesAgree);
  auto leftTensor = dyn_cast<RankedTensorType>(left);
  auto rightTensor = dyn_cast<RankedTensorType>(right);
  return leftTensor && rightTensor && leftTensor.getElementType() == rightTensor.getElementType() &&
         shapesAgree(leftTensor.getShape(), rightTensor.getShape());
}

unsigned widthOf(Type element) {
  auto complex = dyn_cast<ComplexType>(element);
  return (complex ? complex.getElementType() : element).getIntOrFloatBitWidth();
}

bool isPromotable(Type from, Type to) {
  return llvm::any_of(std::array{Booleans, Integers, Floats, Complexes}, [&](Elements family) {
    return isIn(from, family) && isIn(to, family) && widthOf(from) <= widthOf(to);
  });
}

std::string describe(unsigned elements) {
  SmallVector<StringRef> names;
  for (auto [family, name] : {std::pair{Booleans, "booleans"},
                              {Integers, "integers"},
                              {SignedIntegers, "signed integers"},
                              {UnsignedIntegers, "unsigned integers"},
                              {Floats, "floats"},
                              {Complexes, "complex numbers"}}) {
    if ((elements & family) == family) {
      names.push_back(name);
      elements &= ~family;
    }
  }
  return llvm::join(names, " or ");
}

} // namespace

Diagnostic &operator<<(Diagnostic &message, Bracketed shown) {
  auto words = llvm::map_range(
      shown.list, [](int64_t value) { return isStatic(value) ? std::to_string(value) : "?"; });
  return message << "[" << llvm::join(llvm::to_vector(words), ", ") << "]";
}

StringRef nameOf(Operation *op) {
  if (auto elementwise = dyn_cast<ElementwiseOp>(op);
      elementwise && isComparison(elementwise.getKind()))
    return "compare";
  for (StringRef attribute : {"kind", "call_target_name"})
    if (auto name = op->getAttrOfType<StringAttr>(attribute))
      return name.getValue();
  StringRef name = op->getName().getStringRef();
  name.consume_front("hlo.");
  return name;
}

InFlightDiagnostic Check::error() const { return emitError(op->getLoc()) << nameOf(op) << ": "; }

bool Check::count(const Twine &what, size_t found, size_t expected) const {
  return that(found == expected, "the number of ", what, " must be ", expected, ", not ", found);
}

bool Check::dimension(StringRef what, int64_t dimension, int64_t rank) const {
  return that(dimension >= 0 && dimension < rank, what, " is ", dimension, ", but must be in [0, ",
              rank, ")");
}

bool Check::dimensions(StringRef what, ListRef dimensions, int64_t rank) const {
  return llvm::all_of(dimensions, [&](int64_t dimension) {
    return that(dimension >= 0 && dimension < rank, what, " ", Bracketed{dimensions},
                " must be in [0, ", rank, ")") &&
           that(llvm::count(dimensions, dimension) == 1, what, " ", Bracketed{dimensions},
                " must not repeat ", dimension);
  });
}

bool Check::increasing(StringRef what, ListRef dimensions, int64_t rank) const {
  return this->dimensions(what, dimensions, rank) &&
         that(llvm::is_sorted(dimensions), what, " ", Bracketed{dimensions}, " must be sorted");
}

bool Check::list(StringRef what, ListRef values, size_t rank, int64_t least) const {
  return count("values in " + what, values.size(), rank) &&
         that(llvm::all_of(values, [&](int64_t value) { return value >= least; }), what, " ",
              Bracketed{values}, " must be at least ", least);
}

bool Check::sameSizes(StringRef what, ListRef left, ListRef right) const {
  return that(shapesAgree(left, right), what, " differ: ", Bracketed{left}, " and ",
              Bracketed{right});
}

bool Check::rank(StringRef what, Value tensor, int64_t least) const {
  return that(rankOf(tensor) >= least, what, " has rank ", rankOf(tensor), ", but needs at least ",
              least);
}

bool Check::shape(StringRef what, Value tensor, ListRef expected) const {
  return that(shapesAgree(shapeOf(tensor), expected), what, " must have shape ",
              Bracketed{expected}, ", not ", Bracketed{shapeOf(tensor)});
}

bool Check::staticShape(StringRef what, Value tensor) const {
  return that(typeOf(tensor).hasStaticShape(), what, " must have a static shape, not ",
              Bracketed{shapeOf(tensor)});
}

bool Check::element(StringRef what, Value tensor, Type expected) const {
  return that(elementOf(tensor) == expected, what, " must have elements of type ", expected,
              ", not ", elementOf(tensor));
}

bool Check::elementIn(StringRef what, Value tensor, unsigned elements) const {
  return isIn(tensor.getType(), elements) ||
         that(false, what, " must hold ", describe(elements), ", not ", elementOf(tensor));
}

bool Check::type(StringRef what, Value tensor, ListRef shape, Type element) const {
  return this->shape(what, tensor, shape) && this->element(what, tensor, element);
}

bool Check::listOperand(StringRef what, Value tensor, int64_t size) const {
  return staticShape(what, tensor) && shape(what, tensor, size) &&
         (elementOf(tensor).isIndex() || elementIn(what, tensor, Integers));
}

bool Check::square(StringRef what, Value tensor) const {
  return elementIn(what, tensor, Inexact) && rank(what, tensor, 2) &&
         sameSizes(("the last two sizes of " + what).str(), shapeOf(tensor).drop_back().back(),
                   shapeOf(tensor).back());
}

bool Check::rightHandSides(Value a, Value b, bool leftSide) const {
  List expected(shapeOf(a));
  expected[expected.size() - (leftSide ? 1 : 2)] = ShapedType::kDynamic;
  return type("b", b, expected, elementOf(a));
}

bool Check::oneShape(StringRef what, ValueRange tensors, List &shape) const {
  if (!that(!tensors.empty(), "there are no ", what))
    return false;
  shape.assign(shapeOf(tensors.front()));
  for (Value tensor : tensors) {
    if (!that(shapesAgree(shape, shapeOf(tensor)), "the shapes of the ", what,
              " differ: ", Bracketed{shape}, " and ", Bracketed{shapeOf(tensor)}))
      return false;
    for (auto [known, size] : llvm::zip(shape, shapeOf(tensor)))
      known = isStatic(size) ? size : known;
  }
  return true;
}

bool Check::types(const Twine &what, TypeRange found, TypeRange expected) const {
  return that(llvm::all_of_zip(found, expected, typesAgree), what, " must be (", expected,
              "), not (", found, ")");
}

bool Check::region(StringRef what, Region &region, TypeRange arguments, TypeRange results) const {
  return types("the arguments of " + what, region.getArgumentTypes(), arguments) &&
         types("what " + what + " returns", returnedBy(region).getTypes(), results);
}

bool Check::combiner(Region &region, ValueRange inputs, ListRef resultShape) const {
  auto fits = [&](Value input, Value result) {
    return shape("the result", result, resultShape) &&
           that(isPromotable(elementOf(input), elementOf(result)), "elements of type ",
                elementOf(input), " cannot be promoted to the result's ", elementOf(result));
  };
  SmallVector<Type> scalars = scalarsOf(op->getResults());
  return count("results", op->getNumResults(), inputs.size()) &&
         llvm::all_of_zip(inputs, op->getResults(), fits) &&
         this->region("the body", region, llvm::to_vector(llvm::concat<Type>(scalars, scalars)),
                      scalars);
}

List pick(ListRef values, ListRef positions) {
  return llvm::map_to_vector(positions, [&](int64_t position) { return values[position]; });
}

List join(std::initializer_list<ListRef> lists) {
  List joined;
  for (ListRef list : lists)
    llvm::append_range(joined, list);
  return joined;
}

RankedTensorType scalarOf(Type element) { return RankedTensorType::get({}, element); }

SmallVector<Type> scalarsOf(ValueRange tensors) {
  return llvm::map_to_vector(tensors,
                             [](Value tensor) -> Type { return scalarOf(elementOf(tensor)); });
}

int64_t paddedSize(int64_t size, int64_t low, int64_t high, int64_t interior) {
  if (!isStatic(size))
    return size;
  __int128 gaps = std::max<int64_t>(size - 1, 0);
  return std::clamp<__int128>(gaps * interior + size + low + high, -kMaxSize, kMaxSize + 1);
}

} // namespace spcc::hlo
