#include "passes/hlo/Elementwise.h"

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/StringSwitch.h"

#include <algorithm>
#include <array>

using namespace mlir;

namespace spcc::hlo {
namespace {

constexpr auto kKinds = std::to_array<KindInfo>({
    {Kind::Abs, "abs", 1, SignedIntegers | Inexact, ResultRule::RealPart},
    {Kind::Acos, "acos", 1, Inexact},
    {Kind::Acosh, "acosh", 1, Inexact},
    {Kind::Asin, "asin", 1, Inexact},
    {Kind::Asinh, "asinh", 1, Inexact},
    {Kind::Atan, "atan", 1, Inexact},
    {Kind::Atanh, "atanh", 1, Inexact},
    {Kind::BesselI1e, "bessel_i1e", 1, Floats},
    {Kind::Cbrt, "cbrt", 1, Inexact},
    {Kind::Ceil, "ceil", 1, Floats},
    {Kind::Convert, "convert", 1, AnyElement, ResultRule::Any},
    {Kind::Cosh, "cosh", 1, Inexact},
    {Kind::Cosine, "cosine", 1, Inexact},
    {Kind::CountLeadingZeros, "count_leading_zeros", 1, Integers},
    {Kind::Digamma, "digamma", 1, Floats},
    {Kind::Erf, "erf", 1, Floats},
    {Kind::ErfInv, "erf_inv", 1, Floats},
    {Kind::Erfc, "erfc", 1, Floats},
    {Kind::Exponential, "exponential", 1, Inexact},
    {Kind::ExponentialMinusOne, "exponential_minus_one", 1, Inexact},
    {Kind::Floor, "floor", 1, Floats},
    {Kind::Imag, "imag", 1, Inexact, ResultRule::RealPart},
    {Kind::IsFinite, "is_finite", 1, Floats, ResultRule::Boolean},
    {Kind::Lgamma, "lgamma", 1, Floats},
    {Kind::Log, "log", 1, Inexact},
    {Kind::LogPlusOne, "log_plus_one", 1, Inexact},
    {Kind::Logistic, "logistic", 1, Inexact},
    {Kind::Negate, "negate", 1, Numbers},
    {Kind::Not, "not", 1, Bits},
    {Kind::Popcnt, "popcnt", 1, Integers},
    {Kind::Real, "real", 1, Inexact, ResultRule::RealPart},
    {Kind::RoundNearestAfz, "round_nearest_afz", 1, Floats},
    {Kind::RoundNearestEven, "round_nearest_even", 1, Floats},
    {Kind::Rsqrt, "rsqrt", 1, Inexact},
    {Kind::Sign, "sign", 1, SignedIntegers | Inexact},
    {Kind::Sine, "sine", 1, Inexact},
    {Kind::Sinh, "sinh", 1, Inexact},
    {Kind::Sqrt, "sqrt", 1, Inexact},
    {Kind::Tan, "tan", 1, Inexact},
    {Kind::Tanh, "tanh", 1, Inexact},
    {Kind::Add, "add", 2, AnyElement},
    {Kind::And, "and", 2, Bits},
    {Kind::Atan2, "atan2", 2, Inexact},
    {Kind::Complex, "complex", 2, Floats, ResultRule::Complex},
    {Kind::Divide, "divide", 2, Numbers},
    {Kind::Maximum, "maximum", 2, AnyElement},
    {Kind::Minimum, "minimum", 2, AnyElement},
    {Kind::Mulhi, "mulhi", 2, Integers},
    {Kind::Multiply, "multiply", 2, AnyElement},
    {Kind::NextAfter, "next_after", 2, Floats},
    {Kind::Or, "or", 2, Bits},
    {Kind::Polygamma, "polygamma", 2, Floats},
    {Kind::Power, "power", 2, Numbers},
    {Kind::Remainder, "remainder", 2, Numbers},
    {Kind::ShiftLeft, "shift_left", 2, Integers},
    {Kind::ShiftRightArithmetic, "shift_right_arithmetic", 2, Integers},
    {Kind::ShiftRightLogical, "shift_right_logical", 2, Integers},
    {Kind::Subtract, "subtract", 2, Numbers},
    {Kind::Xor, "xor", 2, Bits},
    {Kind::Zeta, "zeta", 2, Floats},
    {Kind::Eq, "EQ", 2, AnyElement, ResultRule::Boolean},
    {Kind::Ne, "NE", 2, AnyElement, ResultRule::Boolean},
    {Kind::Lt, "LT", 2, AnyElement, ResultRule::Boolean},
    {Kind::Le, "LE", 2, AnyElement, ResultRule::Boolean},
    {Kind::Gt, "GT", 2, AnyElement, ResultRule::Boolean},
    {Kind::Ge, "GE", 2, AnyElement, ResultRule::Boolean},
    {Kind::Clamp, "clamp", 3, AnyElement},
    {Kind::Select, "select", 3, AnyElement},
});
static_assert(std::ranges::is_sorted(kKinds, {}, &KindInfo::kind) &&
              kKinds.size() == static_cast<size_t>(Kind::Select) + 1);

unsigned classOf(Type type) {
  if (type.isSignlessInteger(1))
    return Booleans;
  if (auto integer = dyn_cast<IntegerType>(type)) {
    if (integer.isSigned() || !llvm::is_contained({8U, 16U, 32U, 64U}, integer.getWidth()))
      return 0;
    return integer.isUnsigned() ? UnsignedIntegers : SignedIntegers;
  }
  if (auto complex = dyn_cast<ComplexType>(type))
    return isa<Float32Type, Float64Type>(complex.getElementType()) ? Complexes : 0U;
  return isa<Float16Type, BFloat16Type, Float32Type, Float64Type>(type) ? Floats : 0U;
}

} // namespace

bool isIn(Type type, unsigned elements) {
  return (classOf(getElementTypeOrSelf(type)) & elements) != 0;
}

const KindInfo &infoOf(Kind kind) { return kKinds[static_cast<size_t>(kind)]; }

std::optional<Kind> kindNamed(StringRef name) {
  const auto *found = std::ranges::find(kKinds, name, &KindInfo::name);
  return found == kKinds.end() ? std::nullopt : std::optional(found->kind);
}

bool isKindAttr(Attribute attribute) {
  auto name = dyn_cast<StringAttr>(attribute);
  return name && kindNamed(name.getValue());
}

unsigned comparedAs(StringRef type) {
  return llvm::StringSwitch<unsigned>(type)
      .Case("NOTYPE", AnyElement)
      .Case("FLOAT", Inexact)
      .Case("TOTALORDER", Floats)
      .Case("SIGNED", SignedIntegers)
      .Case("UNSIGNED", Booleans | UnsignedIntegers)
      .Default(0);
}

Type resultElement(Kind kind, Type operand) {
  ResultRule rule = infoOf(kind).result;
  if (rule == ResultRule::Boolean)
    return IntegerType::get(operand.getContext(), 1);
  if (rule == ResultRule::Complex)
    return ComplexType::get(operand);
  if (auto complex = dyn_cast<ComplexType>(operand); complex && rule == ResultRule::RealPart)
    return complex.getElementType();
  return operand;
}

} // namespace spcc::hlo
