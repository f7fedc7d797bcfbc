#include "passes/rewrite/calls/Calls.h"

using namespace mlir;
using namespace spcc::hlo;

namespace spcc::rewrite {
namespace {

constexpr size_t kMany = SIZE_MAX;

/// The last operands, one for each name.
std::optional<SmallVector<List>> parameters(Expander &e, ArrayRef<StringRef> names) {
  SmallVector<List> lists;
  for (auto [index, name] : llvm::enumerate(names)) {
    std::optional list = parameter(e, e.inputs.size() - names.size() + index, name);
    if (!list)
      return std::nullopt;
    lists.push_back(*list);
  }
  return lists;
}

Expansion broadcastInDim(Expander &e) {
  std::optional p = parameters(e, {"broadcast_dimensions"});
  return p ? e.make<BroadcastInDimOp>(e.resultType(), e.inputs[0], (*p)[0]) : Expansion();
}

Expansion concatenate(Expander &e) {
  std::optional p = parameter(e, e.inputs.size() - 1, "dimension", 1);
  return p ? e.make<ConcatenateOp>(e.resultType(), ValueRange(e.inputs).drop_back(), p->front())
           : Expansion();
}

Expansion dotGeneral(Expander &e) {
  std::optional p = parameters(e, {"lhs_contracting_dimensions", "rhs_contracting_dimensions",
                                   "lhs_batching_dimensions", "rhs_batching_dimensions"});
  if (!p)
    return {};
  return e.make<DotGeneralOp>(e.resultType(), e.inputs[0], e.inputs[1], (*p)[2], (*p)[3], (*p)[0],
                              (*p)[1]);
}

/// NCHW by FCHW, with stride 1 and no padding.
Expansion convolution(Expander &e) {
  if (!e.check.rank("the input", e.inputs[0], 2))
    return {};
  List spatial = otherDimensions(rankOf(e.inputs[0]), {0, 1});
  List zeros(spatial.size(), 0);
  List ones(spatial.size(), 1);
  return e.make<ConvolutionOp>(e.resultType(), e.inputs[0], e.inputs[1], ones, zeros, zeros, ones,
                               ones, zeros, 0, 1, spatial, 1, 0, spatial, 0, 1, spatial, 1, 1);
}

Expansion slice(Expander &e) {
  std::optional p = parameters(e, {"start_indices", "limit_indices", "strides"});
  return p ? e.make<SliceOp>(e.resultType(), e.inputs[0], (*p)[0], (*p)[1], (*p)[2]) : Expansion();
}

Expansion dynamicSlice(Expander &e) {
  std::optional p = parameters(e, {"slice_sizes"});
  ValueRange starts = ValueRange(e.inputs).drop_front().drop_back();
  return p ? e.make<DynamicSliceOp>(e.resultType(), e.inputs[0], starts, (*p)[0]) : Expansion();
}

Expansion reshape(Expander &e) { return e.make<ReshapeOp>(e.resultType(), e.inputs[0]); }

Expansion transpose(Expander &e) {
  std::optional p = parameters(e, {"permutation"});
  return p ? e.make<TransposeOp>(e.resultType(), e.inputs[0], (*p)[0]) : Expansion();
}

/// (x, identity, axes); a sum may leave out its identity.
Expansion reduce(Expander &e, Kind kind) {
  Value input = e.inputs[0];
  std::optional p = parameters(e, {"axes"});
  if (!p || !e.check.dimensions("axes", (*p)[0], rankOf(input)))
    return {};
  return e.reduce(input, e.inputs.size() == 3 ? e.inputs[1] : e.numberLike(input, 0), (*p)[0],
                  kind);
}

/// (S, A, B): S + A B where S is not zero, and zero elsewhere.
Expansion sampledProduct(Expander &e) {
  Value sample = e.inputs[0];
  if (!e.check.count("dimensions of the sampled matrix", rankOf(sample), 2))
    return {};
  Value product = e.make<DotGeneralOp>(typeOf(sample).dropEncoding(), e.inputs[1], e.inputs[2],
                                       List(), List(), List{1}, List{0});
  Value zero = e.numberLike(sample, 0);
  Value isStored = e.apply(Kind::Ne, {sample, zero});
  return e.select(isStored, e.add(sample, product), zero);
}

ExpandedCall elementwise(Kind kind, unsigned elements = AnyElement) {
  size_t operands = infoOf(kind).operands;
  return {operands, operands, 1, [=](Expander &e) -> Expansion {
            if (!e.check.elementIn("the operand", e.inputs.back(), elements))
              return {};
            return e.make<ElementwiseOp>(e.resultType(), kind, e.inputs);
          }};
}

/// XLA's names are those of JAX.
std::optional<Kind> kindOf(StringRef name) {
  return kindNamed(llvm::StringSwitch<StringRef>(name)
                       .Case("sub", "subtract")
                       .Cases({"mul", "prod"}, "multiply")
                       .Case("sum", "add")
                       .Case("min", "minimum")
                       .Case("max", "maximum")
                       .Case("select_n", "select")
                       .Default(name));
}

/// Such as gt_FLOAT.
std::optional<ExpandedCall> findComparison(StringRef name) {
  auto [direction, type] = name.split('_');
  std::optional kind = kindNamed(direction.upper());
  unsigned elements = comparedAs(type);
  if (!kind || elements == 0 || type == "TOTALORDER")
    return std::nullopt;
  return elementwise(*kind, elements);
}

} // namespace

std::optional<ExpandedCall> findSparseCall(StringRef target) {
  if (target == "sparse_jax_sddmm")
    return ExpandedCall{3, 3, 1, sampledProduct};
  StringRef name = target;
  if (!name.consume_front("sparse_tensor_"))
    return std::nullopt;
  if (name.consume_front("reduce_")) {
    if (!llvm::is_contained({"sum", "prod", "min", "max", "and", "or", "xor"}, name))
      return std::nullopt;
    return ExpandedCall{
        name == "sum" ? 2U : 3U, 3, 1,
        [kind = kindOf(name).value_or(Kind::Add)](Expander &e) { return reduce(e, kind); }};
  }
  if (std::optional kind = kindOf(name))
    return elementwise(*kind);
  return llvm::StringSwitch<std::optional<ExpandedCall>>(name)
      .Case("broadcast_in_dim", ExpandedCall{2, 2, 1, broadcastInDim})
      .Case("concatenate", ExpandedCall{2, kMany, 1, concatenate})
      .Case("conv_general_dilated", ExpandedCall{2, 2, 1, convolution})
      .Case("dot_general", ExpandedCall{6, 6, 1, dotGeneral})
      .Case("dynamic_slice", ExpandedCall{2, kMany, 1, dynamicSlice})
      .Case("reshape", ExpandedCall{1, 1, 1, reshape})
      .Case("slice", ExpandedCall{4, 4, 1, slice})
      .Case("transpose", ExpandedCall{2, 2, 1, transpose})
      .Default(findComparison(name));
}

} // namespace spcc::rewrite
