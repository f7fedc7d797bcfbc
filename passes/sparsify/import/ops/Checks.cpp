#include "passes/sparsify/import/ops/Lowerings.h"

#include "passes/sparsify/import/scalar/Real.h"

using namespace mlir;

namespace spcc::import {
namespace {

constexpr int64_t kCloseUlps = 3;
constexpr double kAlmostEqual = 0.001;

/// Whether two finite floats are at most kCloseUlps representable numbers apart.
Value areClose(Importer &b, Real x, Real y) {
  auto position = [&](Real number) {
    Value magnitude = number.abs().bits();
    return b.select(number.below(0), b.subtract(b.zero(magnitude.getType()), magnitude), magnitude);
  };
  Value left = position(x);
  Value right = position(y);
  Value distance = b.subtract(b.maximum(left, right), b.minimum(left, right));
  return b.inRange(distance, b.number(distance.getType(), kCloseUlps + 1));
}

/// Whether two real numbers pass the check. Two NaNs always do.
Value passes(Importer &b, StringRef check, Value actual, Value expected) {
  if (!isa<FloatType>(actual.getType()))
    return b.equal(actual, expected);
  Real x(b, actual);
  Real y(b, expected);
  Value isEqual = b.either(x.equals(y), b.both(x.isNaN(), y.isNaN()));
  if (check == "check.expect_eq")
    return isEqual;
  if (check == "check.expect_close")
    return b.either(isEqual, b.both(b.both(x.isFinite(), y.isFinite()), areClose(b, x, y)));
  Real error = Real(b, castFloat(b, x, b.getF64Type())) - castFloat(b, y, b.getF64Type());
  return b.either(isEqual,
                  computeFloat(b, hlo::Kind::Le, {error.abs(), error.constant(kAlmostEqual)}));
}

/// An element as the values that a message can show.
Values printable(Importer &b, Value value, Type element) {
  if (isa<IntegerType>(element))
    return {convert(b, value, element, b.getI64Type())};
  return llvm::map_to_vector(partsOf(b, value),
                             [&](Value part) { return castFloat(b, part, b.getF64Type()); });
}

/// Adds values to those of a message, and gives the text that shows them.
std::string show(Values &shown, ValueRange values) {
  SmallVector<std::string> fields;
  for (Value value : values) {
    fields.push_back(fmt::format("{{{}}}", shown.size()));
    shown.push_back(value);
  }
  return llvm::join(fields, ", ");
}

} // namespace

Values lowerExpectation(Importer &b, hlo::CustomCallOp op) {
  Values tensors = b.imported(op.getInputs());
  Values sizes = b.commonShape(tensors);
  Type element = hlo::elementOf(op.getInputs().front());
  // Offsets of cells, from which a reduction picks the first that differs.
  Value none = b.number(b.getI64Type(), INT64_MAX);
  auto offsetIfDifferent = [&](ValueRange point) {
    Values pair = b.allAt(tensors, point);
    Value offset = b.index(0);
    for (auto [coordinate, size] : llvm::zip_equal(point, sizes))
      offset = b.add(b.multiply(offset, size), coordinate);
    Value isFine = b.boolean(true);
    for (auto [actual, expected] : llvm::zip_equal(partsOf(b, pair[0]), partsOf(b, pair[1])))
      isFine = b.both(isFine, passes(b, op.getCallTargetName(), actual, expected));
    return Values{b.select(isFine, none, b.fold<arith::IndexCastOp>(none.getType(), offset))};
  };
  Value first = b.tabulateOne({}, [&](ValueRange) {
    return b.accumulate(sizes, none, offsetIfDifferent, [&](ValueRange earlier, ValueRange later) {
      return Values{b.minimum(earlier[0], later[0])};
    })[0];
  });

  Values point = unflatten(b, b.fold<arith::IndexCastOp>(b.getIndexType(), first), sizes);
  Values pair = sizes.empty() ? tensors : b.tabulate({}, [&](ValueRange) {
    return Values{b.read(tensors[0], point, /*guarded=*/true),
                  b.read(tensors[1], point, /*guarded=*/true)};
  });
  Values shown;
  std::string where = show(shown, point);
  std::string actual = show(shown, printable(b, pair[0], element));
  std::string expected = show(shown, printable(b, pair[1], element));
  std::string message =
      isa<ComplexType>(element)
          ? fmt::format("element [{}] is ({}), but ({}) is expected", where, actual, expected)
          : fmt::format("element [{}] is {}, but {} is expected", where, actual, expected);
  b.require(b.equal(first, none), message, shown, element.isUnsignedInteger());
  return {};
}

Values lowerShapeAssertion(Importer &b, hlo::CustomCallOp op) {
  Values shown;
  for (Value source : op.getInputs().drop_front())
    shown.append(printable(b, b.imported(source), hlo::elementOf(source)));
  auto message = op.getOptions().getAs<StringAttr>("error_message");
  b.require(b.imported(op.getInputs().front()),
            message ? message.getValue() : "the condition is false", shown);
  return {};
}

} // namespace spcc::import
