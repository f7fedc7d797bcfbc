#include "passes/rewrite/derived/Derived.h"

#include "mlir/Dialect/Complex/IR/Complex.h"

#include <cmath>

using namespace mlir;
using namespace spcc::hlo;

namespace spcc::rewrite {

/// (cosh(y) cos(x), |y|), where x + iy is the arc sine.
Expansion expandAsinAcosKernel(Expander &e) {
  if (!e.check.elementIn("the operand", e.inputs[0], Complexes))
    return {};
  Value arcSine = e.apply(Kind::Asin, e.inputs);
  Value y = e.apply(Kind::Abs, e.apply(Kind::Imag, arcSine));
  Value cosine = e.apply(Kind::Cosine, e.apply(Kind::Real, arcSine));
  return e.apply(Kind::Complex, {e.multiply(e.apply(Kind::Cosh, y), cosine), y});
}

Expansion expandBroadcast(Expander &e) {
  ListRef leading = e.listOption("broadcast_sizes");
  if (!e.check.list("broadcast_sizes", leading, leading.size(), 0))
    return {};
  Values sizes = e.integers(leading);
  sizes.append(e.sizes(e.inputs[0]));
  return e.broadcast(e.inputs[0], sizes,
                     llvm::to_vector(llvm::seq<int64_t>(leading.size(), sizes.size())));
}

/// As NumPy does, unless broadcast_dimensions places the operand of lower rank.
Expansion expandBroadcasting(Expander &e) {
  int64_t rank = e.resultType().getRank();
  ListRef stated = e.listOption("broadcast_dimensions");
  SmallVector<List> places;
  Values sizes(rank, e.integer(1));
  for (Value input : e.inputs) {
    bool isPlaced = !stated.empty() && rankOf(input) < rank;
    places.push_back(isPlaced ? List(stated)
                              : llvm::to_vector(llvm::seq(rank - rankOf(input), rank)));
    if (!e.check.list("broadcast_dimensions", places.back(), rankOf(input)) ||
        !e.check.dimensions("broadcast_dimensions", places.back(), rank))
      return {};
    for (auto [dimension, place] : llvm::enumerate(places.back())) {
      Value size = e.size(input, dimension);
      std::optional earlier = knownIntegers(sizes[place]);
      std::optional known = knownIntegers(size);
      if (earlier == List{1} || (!earlier && known && known != List{1}))
        sizes[place] = size;
      else if (!earlier && !known)
        sizes[place] = e.select(e.apply(Kind::Eq, {size, e.integer(1)}), sizes[place], size);
    }
  }
  Values operands;
  for (auto [input, place] : llvm::zip(e.inputs, places))
    operands.push_back(e.broadcast(input, sizes, place, /*mayExpand=*/true));
  return e.make<ElementwiseOp>(e.resultType(), e.options().getAs<StringAttr>("kind"), operands,
                               e.options().getAs<UnitAttr>("total_order"));
}

Expansion expandConj(Expander &e) {
  if (!e.check.elementIn("the operand", e.inputs[0], Inexact))
    return {};
  if (isIn(e.inputs[0].getType(), Floats))
    return e.inputs;
  return e.apply(Kind::Complex, {e.apply(Kind::Real, e.inputs),
                                 e.apply(Kind::Negate, e.apply(Kind::Imag, e.inputs))});
}

Expansion expandConstantLike(Expander &e) {
  auto value = e.options().getAs<TypedAttr>("value");
  if (!e.check.element("the result", e.op->getResult(0), value.getType()) ||
      !e.check.that(isa<IntegerAttr, FloatAttr, complex::NumberAttr>(value),
                    "value must be a number"))
    return {};
  RankedTensorType type = scalarOf(value.getType());
  auto complex = dyn_cast<complex::NumberAttr>(value);
  Value scalar = e.make<ConstantOp>(
      type, complex ? DenseElementsAttr::get(
                          type, std::complex<APFloat>(complex.getReal(), complex.getImag()))
                    : DenseElementsAttr::get(type, Attribute(value)));
  return e.broadcast(scalar, e.sizes(e.inputs[0]));
}

Expansion expandIsInfinite(Expander &e) {
  Value x = e.inputs[0];
  if (!e.check.elementIn("the operand", x, Floats))
    return {};
  StringRef kind = nameOf(e.op);
  return e.apply(Kind::Eq, {kind == "is_inf" ? e.apply(Kind::Abs, x) : x,
                            e.numberLike(x, kind == "is_neg_inf" ? -INFINITY : INFINITY)});
}

} // namespace spcc::rewrite
