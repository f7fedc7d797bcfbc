#include "passes/rewrite/derived/Derived.h"

using namespace mlir;
using namespace spcc::hlo;

namespace spcc::rewrite {
namespace {

/// Works in at least f32, as a count of elements may not fit a narrower type.
class Features {
public:
  /// Each input has the operand's type or a value for each feature, as `perFeature` says.
  static std::optional<Features> check(Expander &e, ArrayRef<bool> perFeature) {
    Value operand = e.inputs[0];
    int64_t feature = e.integerOption("feature_index");
    auto fits = [&](Value input, bool isVector) {
      return isVector ? e.check.type("a value for each feature", input, shapeOf(operand)[feature],
                                     elementOf(operand))
                      : e.check.types("grad_output", input.getType(), operand.getType());
    };
    if (!e.check.elementIn("the operand", operand, Floats) ||
        !e.check.dimension("feature_index", feature, rankOf(operand)) ||
        !llvm::all_of_zip(e.inputs, perFeature, fits))
      return std::nullopt;
    return Features(e, feature);
  }

  Value input(size_t index) const { return e.convert(e.inputs[index], wide); }
  Value spread(Value vector) const { return e.broadcast(vector, e.sizes(e.inputs[0]), feature); }
  Value sum(Value tensor) const { return e.sum(tensor, others); }

  Value mean(Value tensor) const {
    Value count = e.integer(1);
    for (int64_t dimension : others)
      count = e.multiply(count, e.size(tensor, dimension));
    return e.divide(sum(tensor), e.convert(count, wide));
  }

  Value center(Value mean) const { return e.subtract(input(0), spread(mean)); }

  Value deviation(Value variance) const {
    double epsilon = e.options().getAs<FloatAttr>("epsilon").getValueAsDouble();
    return e.apply(Kind::Sqrt, e.add(variance, e.number(wide, epsilon)));
  }

  /// Inputs 1 and 2 are the scale and the offset.
  Value normalize(Value mean, Value variance) const {
    Value normalized = e.divide(center(mean), spread(deviation(variance)));
    Value scaled = e.multiply(normalized, spread(input(1)));
    return e.add(scaled, spread(input(2)));
  }

  Values narrow(ValueRange results) const {
    return llvm::map_to_vector(
        results, [&](Value result) { return e.convert(result, elementOf(e.inputs[0])); });
  }

private:
  Features(Expander &e, int64_t feature)
      : e(e), feature(feature), others(otherDimensions(rankOf(e.inputs[0]), feature)),
        wide(elementOf(e.inputs[0]).isF64() ? e.getF64Type() : e.getF32Type()) {}

  Expander &e;
  int64_t feature;
  List others;
  Type wide;
};

} // namespace

/// (operand, scale, offset, mean, variance)
Expansion expandBatchNormInference(Expander &e) {
  std::optional f = Features::check(e, {false, true, true, true, true});
  return f ? f->narrow(f->normalize(f->input(3), f->input(4))) : Expansion();
}

/// (operand, scale, offset) to (output, mean, variance)
Expansion expandBatchNormTraining(Expander &e) {
  std::optional f = Features::check(e, {false, true, true});
  if (!f)
    return {};
  Value mean = f->mean(f->input(0));
  Value centered = f->center(mean);
  Value variance = f->mean(e.multiply(centered, centered));
  return f->narrow({f->normalize(mean, variance), mean, variance});
}

/// (operand, scale, mean, variance, grad_output) to the gradients of (operand, scale, offset)
Expansion expandBatchNormGrad(Expander &e) {
  std::optional f = Features::check(e, {false, true, true, true, false});
  if (!f)
    return {};
  Value gradient = f->input(4);
  Value deviation = f->deviation(f->input(3));
  Value normalized = e.divide(f->center(f->input(2)), f->spread(deviation));
  Value weighted = e.multiply(gradient, normalized);
  Value centered = e.subtract(gradient, f->spread(f->mean(gradient)));
  Value residual = e.subtract(centered, e.multiply(normalized, f->spread(f->mean(weighted))));
  return f->narrow({e.multiply(residual, f->spread(e.divide(f->input(1), deviation))),
                    f->sum(weighted), f->sum(gradient)});
}

} // namespace spcc::rewrite
