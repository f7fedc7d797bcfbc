#pragma once

#include "mlir/IR/Attributes.h"
#include "mlir/IR/Types.h"

#include <optional>

namespace spcc::hlo {

/// What an `hlo.elementwise` computes.
enum class Kind {
  // One operand.
  Abs,
  Acos,
  Acosh,
  Asin,
  Asinh,
  Atan,
  Atanh,
  BesselI1e,
  Cbrt,
  Ceil,
  Convert,
  Cosh,
  Cosine,
  CountLeadingZeros,
  Digamma,
  Erf,
  ErfInv,
  Erfc,
  Exponential,
  ExponentialMinusOne,
  Floor,
  Imag,
  IsFinite,
  Lgamma,
  Log,
  LogPlusOne,
  Logistic,
  Negate,
  Not,
  Popcnt,
  Real,
  RoundNearestAfz,
  RoundNearestEven,
  Rsqrt,
  Sign,
  Sine,
  Sinh,
  Sqrt,
  Tan,
  Tanh,
  // Two.
  Add,
  And,
  Atan2,
  Complex,
  Divide,
  Maximum,
  Minimum,
  Mulhi,
  Multiply,
  NextAfter,
  Or,
  Polygamma,
  Power,
  Remainder,
  ShiftLeft,
  ShiftRightArithmetic,
  ShiftRightLogical,
  Subtract,
  Xor,
  Zeta,
  // The directions of `compare`.
  Eq,
  Ne,
  Lt,
  Le,
  Gt,
  Ge,
  // Three.
  Clamp,
  Select,
};

/// Classes of element types, as bits of a set.
enum Elements : unsigned {
  Booleans = 1,
  SignedIntegers = 2,
  UnsignedIntegers = 4,
  Floats = 8,
  Complexes = 16,
  Integers = SignedIntegers | UnsignedIntegers,
  Bits = Booleans | Integers,
  Inexact = Floats | Complexes,
  Numbers = Integers | Inexact,
  AnyElement = Booleans | Numbers,
};

/// Whether an element type, or a tensor's, is supported and in the set.
bool isIn(mlir::Type type, unsigned elements);

/// How a result's element type follows from that of the last operand.
enum class ResultRule { Same, Boolean, RealPart, Complex, Any };

struct KindInfo {
  Kind kind;
  llvm::StringLiteral name;
  unsigned operands;
  unsigned elements;
  ResultRule result = ResultRule::Same;
};

const KindInfo &infoOf(Kind kind);
std::optional<Kind> kindNamed(llvm::StringRef name);
bool isKindAttr(mlir::Attribute attribute);
inline bool isComparison(Kind kind) { return kind >= Kind::Eq && kind <= Kind::Ge; }

/// The elements that a `compare_type` such as FLOAT is for; none if it is unknown.
unsigned comparedAs(llvm::StringRef type);

/// The element type of the result; for `convert`, that of the operand.
mlir::Type resultElement(Kind kind, mlir::Type operand);

} // namespace spcc::hlo
