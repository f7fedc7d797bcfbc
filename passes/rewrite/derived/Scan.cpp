#include "passes/rewrite/derived/Derived.h"

using namespace mlir;
using namespace spcc::hlo;

namespace spcc::rewrite {
namespace {

Type withoutDimension(Value tensor, int64_t dimension) {
  return RankedTensorType::get(pick(shapeOf(tensor), otherDimensions(rankOf(tensor), dimension)),
                               elementOf(tensor));
}

/// The body maps (a slice of each input, the carries) to (a slice of each output, the carries).
struct Scan {
  int64_t dimension;
  ValueRange inputs;
  ValueRange inits;
  ValueRange outputs;

  bool check(Expander &e) const {
    auto typesFor = [&](ValueRange sliced) {
      SmallVector<Type> types = llvm::map_to_vector(
          sliced, [&](Value tensor) { return withoutDimension(tensor, dimension); });
      llvm::append_range(types, inits.getTypes());
      return types;
    };
    auto hasDimension = [&](Value tensor) {
      return e.check.dimension("dimension", dimension, rankOf(tensor));
    };
    auto hasLength = [&](Value input) {
      return e.check.sameSizes("the lengths of the inputs", shapeOf(input)[dimension],
                               shapeOf(inputs[0])[dimension]);
    };
    auto hasStaticSlices = [&](Value output) {
      return e.check.that(cast<ShapedType>(withoutDimension(output, dimension)).hasStaticShape(),
                          "only the scanned dimension of an output may be dynamic");
    };
    return llvm::all_of(inputs, hasDimension) && llvm::all_of(outputs, hasDimension) &&
           llvm::all_of(inputs, hasLength) && llvm::all_of(outputs, hasStaticSlices) &&
           e.check.that(!inputs.empty() || e.integerOption("scan_dim_size") >= 0,
                        "with no inputs, scan_dim_size must be given") &&
           e.check.region("the body", e.op->getRegion(0), typesFor(inputs), typesFor(outputs));
  }

  /// `state` is the outputs so far, then the carries.
  Values step(Expander &e, Value position, ValueRange state) const {
    Values arguments;
    for (Value input : inputs) {
      Values sizes = e.sizes(input);
      sizes.erase(sizes.begin() + dimension);
      arguments.push_back(e.reshape(e.slice(input, dimension, position, e.integer(1)), sizes));
    }
    llvm::append_range(arguments, state.drop_front(outputs.size()));
    Values next = inlineRegion(e, e.op->getRegion(0), arguments);
    for (auto [output, slice] : llvm::zip(state.take_front(outputs.size()), next)) {
      Values starts(rankOf(output), e.integer(0));
      starts[dimension] = position;
      slice =
          e.make<DynamicUpdateSliceOp>(output.getType(), output, e.stack(slice, dimension), starts);
    }
    return next;
  }
};

} // namespace

Expansion expandScan(Expander &e) {
  ListRef counts = e.listOption("operandSegmentSizes");
  if (!e.check.list("operandSegmentSizes", counts, 2, 0) ||
      !e.check.count("operands", e.inputs.size(), static_cast<size_t>(counts[0]) + counts[1]) ||
      !e.check.that(std::cmp_greater_equal(e.op->getNumResults(), counts[1]),
                    "each init needs a result"))
    return {};
  Scan scan{e.integerOption("dimension"), ValueRange(e.inputs).take_front(counts[0]),
            ValueRange(e.inputs).take_back(counts[1]), e.op->getResults().drop_back(counts[1])};
  if (!scan.check(e))
    return {};

  Value length = scan.inputs.empty() ? e.integer(e.integerOption("scan_dim_size"))
                                     : e.size(scan.inputs[0], scan.dimension);
  Values carried{e.integer(0)};
  for (Value output : scan.outputs) {
    Values sizes = e.integers(shapeOf(output));
    sizes[scan.dimension] = length;
    carried.push_back(e.broadcast(e.numberLike(output, 0), sizes));
  }
  llvm::append_range(carried, scan.inits);
  if (knownIntegers(length) == List{0})
    return ValueRange(carried).drop_front();

  SmallVector<Type> types(ValueRange(carried).getTypes());
  auto loop = e.make<WhileOp>(types, carried);
  e.fill(loop.getCond(), types,
         [&](ValueRange state) { return Values{e.apply(Kind::Lt, {state[0], length})}; });
  e.fill(loop.getBody(), types, [&](ValueRange state) {
    Value done = e.add(state[0], e.integer(1));
    Value position = e.booleanOption("is_reverse") ? e.subtract(length, done) : state[0];
    Values next = scan.step(e, position, state.drop_front());
    next.insert(next.begin(), done);
    return next;
  });
  return ValueRange(loop.getResults().drop_front());
}

} // namespace spcc::rewrite
