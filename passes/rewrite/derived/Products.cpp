#include "passes/rewrite/derived/Derived.h"

using namespace mlir;
using namespace spcc::hlo;

namespace spcc::rewrite {
namespace {

/// Gives lhs a leading dimension of groups, and zeroes in each what belongs to the others. The
/// leading dimensions of `groupSizes`, if it has any, are `outer` of lhs.
Value splitIntoGroups(Expander &e, Value lhs, Value groupSizes, int64_t ragged, ListRef outer) {
  int64_t last = rankOf(groupSizes) - 1;
  int64_t groups = shapeOf(groupSizes).back();
  Value lengths = e.convert(groupSizes, e.getI64Type());
  List ones(last + 1, 1);
  List zeros(last + 1, 0);
  List window = ones;
  List low = zeros;
  window.back() = std::max<int64_t>(groups, 1);
  low.back() = window.back() - 1;
  auto ends = e.make<ReduceWindowOp>(lengths.getType(), lengths, e.integer(0), window, ones, ones,
                                     ones, low, zeros);
  e.fillCombiner(ends.getBody(), e.getI64Type(), Kind::Add);

  Values sizes = e.sizes(lhs);
  sizes.insert(sizes.begin(), e.integer(groups));
  List places =
      llvm::map_to_vector(outer.take_front(last), [](int64_t dimension) { return dimension + 1; });
  places.push_back(0);
  Value position = e.iota(sizes, e.getI64Type(), ragged + 1);
  Value end = e.broadcast(ends.getResult(0), sizes, places);
  Value start = e.subtract(end, e.broadcast(lengths, sizes, places));
  Value inside = e.apply(
      Kind::And, {e.apply(Kind::Ge, {position, start}), e.apply(Kind::Lt, {position, end})});
  Value repeated = e.broadcast(lhs, sizes, otherDimensions(sizes.size(), 0));
  return e.select(inside, repeated, e.numberLike(lhs, 0));
}

Builder::DotSide sideOf(Expander &e, size_t index, const std::string &name) {
  return {e.inputs[index], List(e.listOption(name + "_batching_dimensions")),
          List(e.listOption(name + "_contracting_dimensions"))};
}

List before(ListRef dimensions, int64_t end) {
  return List(dimensions.take_until([&](int64_t dimension) { return dimension == end; }));
}

} // namespace

Expansion expandDot(Expander &e) {
  for (Value input : e.inputs)
    if (!e.check.that(rankOf(input) == 1 || rankOf(input) == 2, "an operand has rank ",
                      rankOf(input), "; use dot_general for more than vectors and matrices"))
      return {};
  return e.make<DotGeneralOp>(e.resultType(), e.inputs[0], e.inputs[1], List(), List(),
                              List{rankOf(e.inputs[0]) - 1}, List{0});
}

/// Unless the padding is constant, the input is padded and dilated first.
Expansion expandDynamicConv(Expander &e) {
  Value input = e.inputs[0];
  Value padding = e.inputs[2];
  ListRef spatial = e.listOption("input_spatial_dimensions");
  ListRef dilations = e.listOption("lhs_dilation");
  int64_t count = spatial.size();
  if (!e.check.elementIn("padding", padding, Integers) ||
      !e.check.staticShape("padding", padding) ||
      !e.check.shape("padding", padding, rankOf(padding) == 1 ? List{2 * count} : List{count, 2}) ||
      !e.check.dimensions("input_spatial_dimensions", spatial, rankOf(input)) ||
      !e.check.list("lhs_dilation", dilations, count, 1))
    return {};

  NamedAttrList attributes(e.options());
  std::array<List, 2> fixed{List(count, 0), List(count, 0)};
  if (std::optional known = knownIntegers(padding)) {
    for (auto [index, amount] : llvm::enumerate(*known))
      fixed[index % 2][index / 2] = amount;
  } else {
    Values amounts = e.sizesIn(e.reshape(padding, e.integer(2 * count)));
    Values low(rankOf(input), e.integer(0));
    Values high = low;
    Values interior = low;
    List shape(shapeOf(input));
    for (auto [index, dimension] : llvm::enumerate(spatial)) {
      low[dimension] = amounts[2 * index];
      high[dimension] = amounts[2 * index + 1];
      interior[dimension] = e.integer(dilations[index] - 1);
      shape[dimension] = ShapedType::kDynamic;
    }
    input = e.make<DynamicPadOp>(typeOf(input).clone(shape),
                                 ValueRange{input, e.numberLike(input, 0), e.vectorOf(low),
                                            e.vectorOf(high), e.vectorOf(interior)});
    attributes.set("lhs_dilation", e.getDenseI64ArrayAttr(List(count, 1)));
  }
  attributes.set("padding_low", e.getDenseI64ArrayAttr(fixed[0]));
  attributes.set("padding_high", e.getDenseI64ArrayAttr(fixed[1]));
  return e.make<ConvolutionOp>(e.resultType(), ValueRange{input, e.inputs[1]},
                               attributes.getAttrs());
}

/// A ragged free dimension contracts the groups with those of rhs; a ragged contracting dimension
/// gives a result for each group; a ragged batch dimension changes nothing.
Expansion expandRaggedDot(Expander &e) {
  Builder::DotSide lhs = sideOf(e, 0, "lhs");
  Builder::DotSide rhs = sideOf(e, 1, "rhs");
  Value groupSizes = e.inputs[2];
  ListRef ragged = e.listOption("lhs_ragged_dimensions");
  ListRef group = e.listOption("rhs_group_dimensions");
  int64_t rank = rankOf(lhs.tensor);
  if (!e.check.dimensions("the dimensions of lhs", join({lhs.batching, lhs.contracting}), rank) ||
      !e.check.dimensions("the dimensions of rhs", join({rhs.batching, rhs.contracting, group}),
                          rankOf(rhs.tensor)) ||
      !e.check.list("lhs_ragged_dimensions", ragged, 1) ||
      !e.check.dimensions("lhs_ragged_dimensions", ragged, rank) ||
      !e.check.elementIn("group_sizes", groupSizes, Integers) ||
      !e.check.rank("group_sizes", groupSizes, 1) ||
      !e.check.staticShape("group_sizes", groupSizes))
    return {};
  List free = otherDimensions(rank, lhs.batching, lhs.contracting);
  bool isFree = llvm::is_contained(free, ragged[0]);
  Type element = e.resultType().getElementType();
  if (!e.check.list("rhs_group_dimensions", group, isFree ? 1 : 0))
    return {};
  if (llvm::is_contained(lhs.batching, ragged[0]))
    return e.dot(lhs, rhs, element);

  List outer = join({lhs.batching, before(isFree ? free : lhs.contracting, ragged[0])});
  if (rankOf(groupSizes) > 1 &&
      !e.check.shape("group_sizes", groupSizes,
                     join({pick(shapeOf(lhs.tensor), outer), ShapedType::kDynamic})))
    return {};
  lhs.tensor = splitIntoGroups(e, lhs.tensor, groupSizes, ragged[0], outer);
  for (int64_t &dimension : llvm::concat<int64_t>(lhs.batching, lhs.contracting))
    ++dimension;
  if (isFree) {
    lhs.contracting.insert(lhs.contracting.begin(), 0);
    rhs.contracting.insert(rhs.contracting.begin(), group[0]);
    return e.dot(lhs, rhs, element);
  }
  Value product = e.dot(lhs, rhs, element);
  int64_t groups = lhs.batching.size();
  return e.transpose(product, join({groups, otherDimensions(rankOf(product), groups)}));
}

} // namespace spcc::rewrite
