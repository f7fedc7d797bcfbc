#include "passes/hlo/Limits.h"
#include "passes/rewrite/calls/Calls.h"

using namespace mlir;
using namespace spcc::hlo;

namespace spcc::rewrite {
namespace {

Expansion identity(Expander &e) { return e.inputs; }

Expansion topK(Expander &e) {
  auto k = e.options().getAs<IntegerAttr>("k");
  auto largest = e.options().getAs<BoolAttr>("largest");
  if (!e.check.that(k != nullptr, "mhlo.attributes must hold k"))
    return {};
  DictionaryAttr options = e.getDictionaryAttr(
      {e.getNamedAttr("k", e.getI64IntegerAttr(k.getValue().getLimitedValue(kMaxSize))),
       e.getNamedAttr("largest", e.getBoolAttr(!largest || largest.getValue()))});
  return ValueRange(
      e.make<DerivedOp>(e.op->getResultTypes(), "top_k", e.inputs, options, 0).getResults());
}

/// A LAPACK option that used to be a leading operand: 0 is the first of its letters.
struct Flag {
  StringRef name;
  StringRef letters;
};

/// Before the `_ffi` calls, options and sizes were operands.
Expansion modernize(Expander &e, StringRef routine, ArrayRef<Flag> flags, ValueRange operands) {
  NamedAttrList options;
  for (auto [index, flag] : llvm::enumerate(flags)) {
    std::optional value = parameter(e, index, flag.name, 1);
    if (!value || !e.check.dimension(flag.name, value->front(), flag.letters.size()))
      return {};
    options.set(flag.name,
                e.getIntegerAttr(e.getIntegerType(8, false), flag.letters[value->front()]));
  }
  std::string target = ("lapack_" + routine + "_ffi").str();
  auto call = e.make<CustomCallOp>(e.op->getResultTypes(), target, operands,
                                   options.getDictionary(e.getContext()));
  return findKeptCall(target)(call) ? ValueRange(call.getResults()) : Expansion();
}

/// `routine` is such as spotrf.
std::optional<ExpandedCall> findOldLapackCall(StringRef routine) {
  if (findKeptCall(("lapack_" + routine + "_ffi").str()) == nullptr)
    return std::nullopt;
  if (routine.ends_with("potrf"))
    return ExpandedCall{4, 4, 2, [=](Expander &e) {
                          return modernize(e, routine, {{"uplo", "UL"}}, e.inputs.back());
                        }};
  if (routine.ends_with("getrf"))
    return ExpandedCall{4, 4, 3,
                        [=](Expander &e) { return modernize(e, routine, {}, e.inputs.back()); }};
  return ExpandedCall{10, 10, 1, [=](Expander &e) {
                        return modernize(
                            e, routine,
                            {{"side", "RL"}, {"uplo", "UL"}, {"trans_x", "NTC"}, {"diag", "NU"}},
                            {e.inputs[8], e.inputs[9], e.inputs[7]});
                      }};
}

} // namespace

std::optional<ExpandedCall> findJaxCall(StringRef target) {
  if (llvm::is_contained({"Sharding", "LayoutConstraint", "annotate_device_placement"}, target))
    return ExpandedCall{1, 1, 1, identity};
  if (target == "mhlo.topk")
    return ExpandedCall{1, 1, 2, topK};
  // jax.export used to wrap the ops that StableHLO lacked.
  if (target == "mhlo.erf" || target == "mhlo.tan")
    return ExpandedCall{1, 1, 1,
                        [kind = target == "mhlo.erf" ? Kind::Erf : Kind::Tan](Expander &e) {
                          return Expansion(e.apply(kind, e.inputs));
                        }};
  if (target.consume_front("lapack_") || target.consume_front("blas_"))
    return findOldLapackCall(target);
  return std::nullopt;
}

} // namespace spcc::rewrite
