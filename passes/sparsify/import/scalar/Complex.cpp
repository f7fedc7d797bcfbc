#include "passes/sparsify/import/scalar/Real.h"
#include "passes/sparsify/import/scalar/Scalar.h"

using namespace mlir;

namespace spcc::import {
namespace {

using hlo::Kind;
using kernel::Builder;
using kernel::Values;

struct Function {
  Kind kind;
  llvm::StringLiteral name;
  bool keepsZero;
};

/// C99 fixes the branch cuts and special values of those that libm has.
constexpr auto kFunctions = std::to_array<Function>({
    {Kind::Acos, "cacos", false},
    {Kind::Acosh, "cacosh", false},
    {Kind::Asin, "casin", true},
    {Kind::Asinh, "casinh", true},
    {Kind::Atan, "catan", true},
    {Kind::Atan2, "spcc_rt_catan2", false},
    {Kind::Atanh, "catanh", true},
    {Kind::Cbrt, "spcc_rt_ccbrt", true},
    {Kind::Cosh, "ccosh", false},
    {Kind::Cosine, "ccos", false},
    {Kind::Exponential, "cexp", false},
    {Kind::ExponentialMinusOne, "spcc_rt_cexpm1", true},
    {Kind::Log, "clog", false},
    {Kind::LogPlusOne, "spcc_rt_clog1p", true},
    {Kind::Logistic, "spcc_rt_clogistic", false},
    {Kind::Power, "spcc_rt_cpow", false},
    {Kind::Remainder, "spcc_rt_cremainder", false},
    {Kind::Rsqrt, "spcc_rt_crsqrt", false},
    {Kind::Sign, "spcc_rt_csign", true},
    {Kind::Sine, "csin", true},
    {Kind::Sinh, "csinh", true},
    {Kind::Sqrt, "csqrt", true},
    {Kind::Tan, "ctan", true},
    {Kind::Tanh, "ctanh", true},
});

/// Complex numbers are ordered by their real parts, then their imaginary ones.
Value compare(Builder &b, Kind kind, Value x, Value y) {
  Values left = partsOf(b, x);
  Values right = partsOf(b, y);
  Value byReal = computeFloat(b, kind, {left[0], right[0]});
  Value byImaginary = computeFloat(b, kind, {left[1], right[1]});
  return b.select(Real(b, left[0]).equals(right[0]), byImaginary, byReal);
}

} // namespace

Values partsOf(Builder &b, Value value) {
  auto type = dyn_cast<ComplexType>(value.getType());
  if (!type)
    return {value};
  return {b.fold<complex::ReOp>(type.getElementType(), value),
          b.fold<complex::ImOp>(type.getElementType(), value)};
}

Value makeComplex(Builder &b, Value real, Value imaginary) {
  return b.fold<complex::CreateOp>(ComplexType::get(real.getType()), real, imaginary);
}

Value conjugate(Builder &b, Value value) {
  Values parts = partsOf(b, value);
  return parts.size() == 1 ? value : makeComplex(b, parts[0], -Real(b, parts[1]));
}

Value computeComplex(Builder &b, Kind kind, ValueRange operands) {
  Value x = operands.front();
  Value y = operands.back();
  if (hlo::isComparison(kind))
    return compare(b, kind, x, y);
  switch (kind) {
  case Kind::Abs:
    return callInDouble(b, "hypot", partsOf(b, x), /*keepsZero=*/true);
  case Kind::Add:
    return b.make<complex::AddOp>(x, y);
  case Kind::Divide:
    return b.make<complex::DivOp>(x, y);
  case Kind::Imag:
    return partsOf(b, x)[1];
  case Kind::Maximum:
    return b.select(compare(b, Kind::Gt, x, y), x, y);
  case Kind::Minimum:
    return b.select(compare(b, Kind::Lt, x, y), x, y);
  case Kind::Multiply:
    return b.make<complex::MulOp>(x, y);
  case Kind::Negate: {
    Values parts = partsOf(b, x);
    return makeComplex(b, -Real(b, parts[0]), -Real(b, parts[1]));
  }
  case Kind::Real:
    return partsOf(b, x)[0];
  case Kind::Subtract:
    return b.make<complex::SubOp>(x, y);
  default:
    const auto *function = std::ranges::find(kFunctions, kind, &Function::kind);
    assert(function != kFunctions.end() && "the verifier allows no other kind");
    return callInDouble(b, function->name, operands, function->keepsZero);
  }
}

} // namespace spcc::import
