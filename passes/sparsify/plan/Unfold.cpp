#include "passes/sparsify/plan/Unfold.h"

#include "passes/sparsify/kernel/Combiner.h"
#include "passes/sparsify/plan/Estimates.h"
#include "passes/sparsify/plan/Weights.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::plan {

/// How many copies of the input `T` may hold.
constexpr double kMostCopies = 16;

static Value join(Builder &builder, ValueRange digits, ValueRange sizes) {
  if (digits.size() == 1)
    return digits.front();
  return builder.make<RegroupOp>(builder.getIndexType(), digits, sizes, builder.product(sizes))
      .getResult(0);
}

static Values split(Builder &builder, Value index, ValueRange sizes) {
  if (sizes.size() == 1)
    return {index};
  return builder.make<RegroupOp>(sizes.getTypes(), index, builder.product(sizes), sizes)
      .getResults();
}

namespace {

class Unfolding {
public:
  Unfolding(ReduceOp sum, ReadOp weights, ReadOp input)
      : map(cast<ComputeOp>(sum->getParentOp())), sum(sum), weights(weights), input(input),
        builder(map.getLoc(), map), summed(Nest(sum).variables()) {
    auto isSummed = [&](Value variable) { return llvm::is_contained(summed, variable); };
    rows = inLoopOrder(dependencies.of(weights.getResult()));
    columns = inMemoryOrder(input.getResult());
    llvm::erase_if(rows, isSummed);
    llvm::erase_if(columns, isSummed);
    findWindow();
  }

  bool isPossible() {
    auto isStatic = [](Value variable) { return getConstantIntValue(extentOf(variable)) > 0; };
    return !rows.empty() && !columns.empty() && rows.size() + columns.size() + summed.size() > 3 &&
           llvm::none_of(rows, [&](Value row) { return dependencies.has(input, row); }) &&
           llvm::all_of(summed, [&](Value own) { return dependencies.has(weights, own); }) &&
           llvm::all_of(columns, isStatic) && isMadeOfReads(sum.getTerm().getValues()[0]) &&
           dependencies.of(sum.getInits()).empty() && sum.getCount().use_empty();
  }

  bool pays(double density) {
    // A window's copies must be read often, unless the rows that it would slide along are short.
    constexpr double kFewestUses = 10;
    constexpr double kShortRow = 12;
    double cells = cellCount(input.getTensor().getType());
    return pointCount(summed) * pointCount(columns) <= cells ||
           (pointCount(copiedTaps()) * pointCount(columns) <= kMostCopies * cells &&
            (density * pointCount(rows) >= kFewestUses || pointCount(columns.back()) < kShortRow));
  }

  ComputeOp unfold() {
    Value matrix = layOut(builder, weights, {rows, summed});
    Values summedSizes = extentsOf(builder, map, summed);
    Values rowSizes = extentsOf(builder, map, rows);
    Values columnSizes = extentsOf(builder, map, columns);
    Values copySizes = columnSizes;
    if (window)
      copySizes.front() = builder.size(input.getTensor(), *window);
    Value copy = copyInput(copySizes);

    auto element = [&](ValueRange cell) {
      auto term = [&](ValueRange step) {
        Values place = split(builder, step[0], summedSizes);
        Value column = cell[1];
        if (window) {
          Value shift = Copier(builder, map).map(summed, place)(windowStride().getOffset());
          Value rowLength = builder.product(ArrayRef(columnSizes).drop_front());
          column =
              builder.fold<StrideOp>(column, builder.multiply(shift, rowLength), builder.index(1));
          place.pop_back();
        }
        place.append(split(builder, column, copySizes));
        return Copier(builder, map)
            .map(weights.getResult(), builder.read(matrix, {cell[0], step[0]}))
            .map(input.getResult(), builder.read(copy, place))
            .all(sum.getTerm().getValues());
      };
      return builder.reduce(builder.product(summedSizes), Copier(builder, map).all(sum.getInits()),
                            term, Monoid::of(sum.getCombiner()).value().combiner(builder));
    };
    ComputeOp product =
        builder.map({builder.product(rowSizes), builder.product(columnSizes)}, element);

    builder.setInsertionPoint(sum);
    Values cell{join(builder, rows, rowSizes)};
    cell.push_back(join(builder, columns, columnSizes));
    sum.getValues()[0].replaceAllUsesWith(builder.read(product.getResult(0), cell));
    eraseDeadCode(map);
    return product;
  }

private:
  /// A window needs no copies along the dimension that comes first among the columns, if it moves
  /// there in steps of one. The last dimension stays last, so that it is copied in vectors.
  void findWindow() {
    for (auto [dimension, coordinate] : llvm::enumerate(input.getCoordinates())) {
      auto stride = coordinate.getDefiningOp<StrideOp>();
      if (!stride || !isOneInteger(stride.getStep()) || input.getGuarded())
        continue;
      Value position = stride.getIndex();
      ArrayRef<Value> taps = dependencies.of(stride.getOffset()).getArrayRef();
      auto isOnlyHere = [&](Value variable) {
        return llvm::count_if(input.getCoordinates(),
                              [&](Value any) { return dependencies.has(any, variable); }) == 1;
      };
      if (!llvm::is_contained(columns, position) || taps.size() != 1 ||
          !llvm::is_contained(summed, taps[0]) || !isOnlyHere(position) || !isOnlyHere(taps[0]) ||
          (position == columns.back() && columns.size() > 1))
        continue;
      window = dimension;
      llvm::erase(columns, position);
      columns.insert(columns.begin(), position);
      llvm::erase(summed, taps[0]);
      summed.push_back(taps[0]);
      return;
    }
  }

  StrideOp windowStride() {
    return input.getCoordinates()[window.value_or(0)].getDefiningOp<StrideOp>();
  }

  ArrayRef<Value> copiedTaps() const { return ArrayRef(summed).drop_back(window ? 1 : 0); }

  bool isMadeOfReads(Value value) {
    Operation *op = value.getDefiningOp();
    return op == weights || op == input || dependencies.of(value).empty() ||
           (op && op->getNumRegions() == 0 &&
            llvm::all_of(op->getOperands(), [&](Value operand) { return isMadeOfReads(operand); }));
  }

  Value copyInput(ValueRange columnSizes) {
    Values variables(copiedTaps());
    Values sizes = extentsOf(builder, map, variables);
    variables.append(columns);
    llvm::append_range(sizes, columnSizes);
    if (window)
      variables[copiedTaps().size()] = windowStride();
    auto element = [&](ValueRange cell) {
      return Copier(builder, map).map(variables, cell).all(input.getResult());
    };
    return builder.map(sizes, element).getResult(0);
  }

  ComputeOp map;
  ReduceOp sum;
  ReadOp weights;
  ReadOp input;
  Builder builder;
  Dependencies dependencies;
  /// The variables that make each dimension of the two matrices.
  Values summed;
  Values rows;
  Values columns;
  /// The input's dimension whose position is the first of `columns` and tap the last of `summed`.
  std::optional<int64_t> window;
};

} // namespace

ComputeOp unfoldProduct(ReadOp weights, double density) {
  auto sum = dyn_cast<ReduceOp>(weights->getParentOp());
  if (!sum || !isa<ComputeOp>(sum->getParentOp()) || !isConstantView(weights))
    return nullptr;
  SmallVector<ReadOp> others = collect<ReadOp>(sum);
  llvm::erase(others, weights);
  if (others.size() != 1)
    return nullptr;
  Unfolding unfolding(sum, weights, others.front());
  return unfolding.isPossible() && unfolding.pays(density) ? unfolding.unfold() : nullptr;
}

} // namespace spcc::plan
