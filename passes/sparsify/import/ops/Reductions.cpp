#include "passes/sparsify/import/ops/Lowerings.h"
#include "passes/sparsify/import/ops/Sums.h"

#include <numeric>

using namespace mlir;

namespace spcc::import {
namespace {

using hlo::Kind;

bool isSum(Region &region) {
  auto add = hlo::returnedBy(region).front().getDefiningOp<hlo::ElementwiseOp>();
  return region.getNumArguments() == 2 && add && add.getKind() == Kind::Add &&
         std::ranges::is_permutation(Values(add.getInputs()), Values(region.getArguments()));
}

/// Rounding errors cannot pile up in so few terms, so they are added in their own type, as written.
bool isShort(ValueRange extents) {
  constexpr uint64_t kShortSum = 16;
  uint64_t terms = 1;
  for (Value extent : extents)
    terms =
        llvm::SaturatingMultiply<uint64_t>(terms, getConstantIntValue(extent).value_or(INT64_MAX));
  return terms <= kShortSum;
}

/// Adds up terms of type `accumulatorOf(element)`.
Value sum(Importer &b, ValueRange extents, Value init, Type element, Importer::Body terms) {
  Type wide = accumulatorOf(element);
  Values total = b.accumulate(extents, convert(b, init, element, wide), terms,
                              [&](ValueRange earlier, ValueRange later) {
                                return Values{compute(b, Kind::Add, wide, {earlier[0], later[0]})};
                              });
  return convert(b, total.front(), wide, element);
}

} // namespace

Value sumOfProducts(Importer &b, ValueRange extents, Type left, Type right, Type result,
                    Importer::Body body) {
  Type wide = accumulatorOf(result);
  auto product = [&](ValueRange point) {
    Values factors = body(point);
    return Values{
        compute(b, Kind::Multiply, wide,
                {convert(b, factors[0], left, wide), convert(b, factors[1], right, wide)})};
  };
  if (extents.empty())
    return convert(b, product({}).front(), wide, result);
  return sum(b, extents, b.zero(signless(result)), result, product);
}

Values lower(Importer &b, hlo::ReduceOp op) {
  Values inputs = b.imported(op.getInputs());
  Values inits = b.imported(op.getInitValues());
  Values sizes = b.commonShape(inputs);
  hlo::List kept = hlo::otherDimensions(std::ssize(sizes), op.getDimensions());
  hlo::List folded = hlo::otherDimensions(std::ssize(sizes), kept);
  return b.tabulate(pick(sizes, kept), [&](ValueRange outer) -> Values {
    auto terms = [&](ValueRange inner) {
      Values point(sizes.size());
      place(point, kept, outer);
      place(point, folded, inner);
      return b.allAt(inputs, point);
    };
    if (!isSum(op.getBody()) || isShort(pick(sizes, folded)))
      return b.accumulate(pick(sizes, folded), inits, terms,
                          [&](ValueRange earlier, ValueRange later) {
                            return b.inlineScalarRegion(op.getBody(), earlier, later);
                          });
    Type element = hlo::elementOf(op.getResult(0));
    return {sum(b, pick(sizes, folded), inits.front(), element, [&](ValueRange inner) {
      return Values{convert(b, terms(inner).front(), element, accumulatorOf(element))};
    })};
  });
}

/// The product that `op` describes, of these imported operands.
static Value multiply(Importer &b, hlo::DotGeneralOp op, ValueRange operands) {
  struct Side {
    Value tensor;
    ArrayRef<int64_t> batching;
    ArrayRef<int64_t> contracting;
    Values sizes = {};
    hlo::List free = {};
  };
  std::array sides{
      Side{operands[0], op.getLhsBatchingDimensions(), op.getLhsContractingDimensions()},
      Side{operands[1], op.getRhsBatchingDimensions(), op.getRhsContractingDimensions()}};
  for (Side &side : sides) {
    side.sizes = b.shape(side.tensor);
    side.free = hlo::otherDimensions(std::ssize(side.sizes), side.batching, side.contracting);
  }
  auto shared = [&](ArrayRef<int64_t> Side::*list, StringRef role) {
    Values sizes;
    for (auto [left, right] : llvm::zip_equal(sides[0].*list, sides[1].*list))
      sizes.push_back(
          b.agree(sides[0].sizes[left], sides[1].sizes[right],
                  "the sizes of " + role + " dimensions " + Twine(left) + " and " + Twine(right)));
    return sizes;
  };
  Values sizes = shared(&Side::batching, "batching");
  Values extents = shared(&Side::contracting, "contracting");
  for (const Side &side : sides)
    sizes.append(pick(side.sizes, side.free));

  return b.tabulateOne(sizes, [&](ValueRange outer) {
    auto factors = [&](ValueRange inner) {
      Values elements;
      size_t next = sides[0].batching.size();
      for (const Side &side : sides) {
        Values point(side.sizes.size());
        place(point, side.batching, outer.take_front(side.batching.size()));
        place(point, side.contracting, inner);
        place(point, side.free, outer.slice(next, side.free.size()));
        next += side.free.size();
        elements.push_back(b.at(side.tensor, point));
      }
      return elements;
    };
    return sumOfProducts(b, extents, hlo::elementOf(op.getLhs()), hlo::elementOf(op.getRhs()),
                         hlo::elementOf(op), factors);
  });
}

/// `concatenate(X, Y) @ W  ->  X @ W[:n] + Y @ W[n:]`, which copies nothing and lets the plan
/// reassociate each part. Null unless the operand on this side is a few wide parts, for weights.
static Value multiplyParts(Importer &b, hlo::DotGeneralOp op, unsigned side) {
  constexpr int64_t kNarrowest = 16;
  constexpr size_t kMostParts = 8;
  auto joined = op->getOperand(side).getDefiningOp<hlo::ConcatenateOp>();
  RankedTensorType weights = hlo::typeOf(op->getOperand(1 - side));
  Type element = hlo::elementOf(op);
  if (!joined || !joined->hasOneUse() || joined.getInputs().size() > kMostParts ||
      !isa<Float32Type, Float64Type>(element) || !hlo::typeOf(joined).hasStaticShape() ||
      !weights.hasStaticShape() || kernel::isSparse(b.imported(op->getOperand(1 - side))))
    return nullptr;
  // The sum hides the product from a later mask or chain, so it must be no more than a layer.
  if (llvm::any_of(op->getUsers(), llvm::IsaPred<hlo::DotGeneralOp, hlo::ReduceOp>) ||
      llvm::any_of(b.imported(joined.getInputs()), kernel::isSparse))
    return nullptr;
  constexpr int64_t kMostWeights = 1 << 22;
  constexpr int64_t kMostWidening = 4;
  int64_t cells = hlo::typeOf(joined).getNumElements();
  if (weights.getNumElements() > std::min(cells, kMostWeights) ||
      !hlo::typeOf(op).hasStaticShape() || hlo::typeOf(op).getNumElements() / kMostWidening > cells)
    return nullptr;
  std::array contracting{op.getLhsContractingDimensions(), op.getRhsContractingDimensions()};
  int64_t along = joined.getDimension();
  if (contracting[side] != ArrayRef(along) || llvm::any_of(joined.getInputs(), [&](Value part) {
        return hlo::shapeOf(part)[along] < kNarrowest;
      }))
    return nullptr;

  int64_t dimension = contracting[1 - side].front();
  Values products;
  Value first = b.index(0);
  for (Value part : b.imported(joined.getInputs())) {
    Values sizes = b.indices(weights.getShape());
    sizes[dimension] = b.size(part, along);
    Values operands(2, part);
    operands[1 - side] = b.tabulateOne(sizes, [&](ValueRange point) {
      Values source(point);
      source[dimension] = b.make<kernel::StrideOp>(point[dimension], first, b.index(1));
      return b.read(b.imported(op->getOperand(1 - side)), source);
    });
    products.push_back(multiply(b, op, operands));
    first = b.add(first, sizes[dimension]);
  }
  return b.tabulateOne(b.shape(products.front()), [&](ValueRange point) {
    Values terms = b.allAt(products, point);
    return std::accumulate(terms.begin() + 1, terms.end(), terms.front(),
                           [&](Value sum, Value term) { return b.fold<arith::AddFOp>(sum, term); });
  });
}

Values lower(Importer &b, hlo::DotGeneralOp op) {
  for (unsigned side : {0, 1})
    if (Value sum = multiplyParts(b, op, side))
      return {sum};
  return {multiply(b, op, b.imported(op->getOperands()))};
}

} // namespace spcc::import
