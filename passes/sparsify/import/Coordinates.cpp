#include "passes/sparsify/import/Coordinates.h"

#include "llvm/Support/CheckedArithmetic.h"

using namespace mlir;

namespace spcc::import {
namespace {

using kernel::Builder;

/// How many dimensions of each shape make a group.
using Group = std::pair<size_t, size_t>;

/// The fewest leading sizes of two shapes that are sure to have equal products.
std::optional<Group> leadingGroup(ArrayRef<Value> from, ArrayRef<Value> to) {
  if (!from.empty() && !to.empty() && from.front() == to.front())
    return Group(1, 1);
  Group taken;
  std::optional<int64_t> fromCells = 1;
  std::optional<int64_t> toCells = 1;
  auto take = [](ArrayRef<Value> sizes, size_t &count, int64_t cells) -> std::optional<int64_t> {
    std::optional size = count < sizes.size() ? getConstantIntValue(sizes[count++]) : std::nullopt;
    return size ? llvm::checkedMul(cells, *size) : std::nullopt;
  };
  while (fromCells && toCells) {
    if (taken.first > 0 && *fromCells == *toCells)
      return taken;
    if (*fromCells <= *toCells)
      fromCells = take(from, taken.first, *fromCells);
    else
      toCells = take(to, taken.second, *toCells);
  }
  return std::nullopt;
}

/// Splits two shapes into groups: those that are found from the front, those
/// that are found from the back, and the dynamic sizes between them.
SmallVector<Group> groupsOf(Values from, Values to) {
  std::array<SmallVector<Group>, 2> ends;
  for (SmallVector<Group> &groups : ends) {
    while (std::optional group = leadingGroup(from, to)) {
      groups.push_back(*group);
      from.erase(from.begin(), from.begin() + group->first);
      to.erase(to.begin(), to.begin() + group->second);
    }
    std::ranges::reverse(from);
    std::ranges::reverse(to);
  }
  ends[0].emplace_back(from.size(), to.size());
  llvm::append_range(ends[0], llvm::reverse(ends[1]));
  return ends[0];
}

/// Evaluates single elements of tensors outside any kernel, by repeating the
/// maps that make them.
class ElementFinder {
public:
  explicit ElementFinder(Builder &b) : b(b) {}

  Value find(Value tensor, ValueRange point, bool guarded, unsigned depth = 0) {
    std::optional known = getConstantIntValues(getAsOpFoldResult(point));
    auto map = tensor.getDefiningOp<kernel::ComputeOp>();
    if (!known || !map || !isPlain(map) || depth > kMaxDepth)
      return load(tensor, point, guarded);
    for (auto [coordinate, size] : llvm::zip(*known, hlo::shapeOf(tensor)))
      if (coordinate < 0 || coordinate >= size)
        return b.zero(hlo::elementOf(tensor));
    std::pair key(tensor, b.getDenseI64ArrayAttr(*known));
    if (!found.contains(key)) {
      Value element = evaluate(map, point, depth)[cast<OpResult>(tensor).getResultNumber()];
      found[key] = element;
    }
    return found[key];
  }

private:
  static constexpr unsigned kMaxDepth = 32;

  static bool isPlain(kernel::ComputeOp op) {
    return op.isMap() && hlo::typeOf(op.getResult(0)).hasStaticShape() &&
           llvm::none_of(op.getBody().front(), [](Operation &inner) {
             return inner.getNumRegions() > 0 || isa<kernel::RegroupOp>(inner);
           });
  }

  Values evaluate(kernel::ComputeOp map, ValueRange point, unsigned depth) {
    IRMapping mapping;
    mapping.map(map.getVariables(), point);
    for (Operation &op : map.getBody().front().without_terminator()) {
      Operation *copy = b.clone(op, mapping);
      Values results;
      if (auto read = dyn_cast<kernel::ReadOp>(copy))
        results = {find(read.getTensor(), read.getCoordinates(), read.getGuarded(), depth + 1)};
      else if (failed(b.tryFold(copy, results)) || results.empty())
        continue;
      mapping.map(op.getResults(), results);
      copy->erase();
    }
    return llvm::map_to_vector(map.getStore().getValues(),
                               [&](Value value) { return mapping.lookupOrDefault(value); });
  }

  Value load(Value tensor, ValueRange point, bool guarded) {
    kernel::ComputeOp map =
        b.map({}, [&](ValueRange) { return Values{b.read(tensor, point, guarded)}; });
    if (TypedAttr known; matchPattern(map.getStore().getValues()[0], m_Constant(&known)))
      return b.make<arith::ConstantOp>(known);
    return b.read(map.getResult(0), {});
  }

  Builder &b;
  DenseMap<std::pair<Value, Attribute>, Value> found;
};

/// Gives back the very size that `get_dimension_size` made an integer of.
Value sizeOrIndex(Builder &b, Value integer, Type element) {
  Value source = integer;
  if (auto extension = source.getDefiningOp<arith::ExtSIOp>())
    source = extension.getIn();
  if (auto cast = source.getDefiningOp<arith::IndexCastOp>();
      cast && cast.getType().getIntOrFloatBitWidth() >= 32)
    return cast.getIn();
  return toIndex(b, integer, element);
}

} // namespace

bool isSame(Value left, Value right) { return isEqualConstantIntOrValue(left, right); }

Values pick(ValueRange values, ArrayRef<int64_t> positions) {
  return llvm::map_to_vector(positions, [&](int64_t position) { return values[position]; });
}

void place(Values &values, ArrayRef<int64_t> positions, ValueRange placed) {
  for (auto [position, value] : llvm::zip_equal(positions, placed))
    values[position] = value;
}

hlo::List dimensionsPastOne(ValueRange sizes) {
  return llvm::filter_to_vector(llvm::seq<int64_t>(sizes.size()), [&](int64_t dimension) {
    return !isConstantIntValue(sizes[dimension], 1);
  });
}

Value strided(Builder &b, Value variable, Value extent, Value size, Value offset, Value step) {
  if (isSame(extent, size) && isConstantIntValue(offset, 0) && isConstantIntValue(step, 1))
    return variable;
  return b.fold<kernel::StrideOp>(isConstantIntValue(extent, 1) ? b.index(0) : variable, offset,
                                  step);
}

Values regroup(Builder &b, ValueRange point, ValueRange from, ValueRange to) {
  Values result(to.size(), b.index(0));
  auto isEmpty = [](Value size) { return isConstantIntValue(size, 0); };
  if (llvm::any_of(from, isEmpty) || llvm::any_of(to, isEmpty))
    return result;
  hlo::List fromDimensions = dimensionsPastOne(from);
  hlo::List toDimensions = dimensionsPastOne(to);
  ArrayRef<int64_t> fromLeft = fromDimensions;
  ArrayRef<int64_t> toLeft = toDimensions;
  for (auto [fromCount, toCount] : groupsOf(pick(from, fromLeft), pick(to, toLeft))) {
    ArrayRef<int64_t> sources = fromLeft.take_front(fromCount);
    ArrayRef<int64_t> targets = toLeft.take_front(toCount);
    fromLeft = fromLeft.drop_front(fromCount);
    toLeft = toLeft.drop_front(toCount);
    if (sources.empty() || targets.empty())
      continue;
    Values group = pick(point, sources);
    if (fromCount > 1 || toCount > 1)
      group = b.make<kernel::RegroupOp>(SmallVector<Type>(toCount, b.getIndexType()), group,
                                        pick(from, sources), pick(to, targets))
                  .getResults();
    place(result, targets, group);
  }
  return result;
}

Value reshape(Importer &b, Value tensor, ValueRange sizes) {
  Values own = b.shape(tensor);
  return b.tabulateOne(
      sizes, [&](ValueRange point) { return b.at(tensor, regroup(b, point, sizes, own)); });
}

Values unflatten(Builder &b, Value offset, ValueRange sizes) {
  Values point(sizes.size());
  for (size_t dimension = sizes.size(); dimension-- > 1;) {
    // An empty tensor has no points, but a division by zero must not be seen.
    Value size = b.maximum(sizes[dimension], b.index(1));
    point[dimension] = b.remainder(offset, size);
    offset = b.divide(offset, size);
  }
  if (!point.empty())
    point.front() = offset;
  return point;
}

Value toIndex(Builder &b, Value integer, Type element) {
  if (element.isIndex())
    return integer;
  if (hlo::isIn(element, hlo::SignedIntegers))
    return b.fold<arith::IndexCastOp>(b.getIndexType(), integer);
  if (element.isInteger(64))
    integer = b.fold<arith::MinUIOp>(integer, b.number(integer.getType(), INT64_MAX));
  return b.fold<arith::IndexCastUIOp>(b.getIndexType(), integer);
}

Value clampStart(Builder &b, Value start, Value extent, Value size) {
  if (isSame(extent, size))
    return b.index(0);
  return b.minimum(b.maximum(start, b.index(0)), b.subtract(size, extent));
}

Values listOperand(Importer &b, Value source) {
  ElementFinder finder(b);
  return llvm::map_to_vector(llvm::seq(hlo::shapeOf(source).front()), [&](int64_t position) {
    Value element = finder.find(b.imported(source), b.index(position), /*guarded=*/false);
    return sizeOrIndex(b, element, hlo::elementOf(source));
  });
}

Values shapeOperand(Importer &b, Value source) {
  Values sizes = listOperand(b, source);
  for (auto [dimension, size] : llvm::enumerate(sizes))
    if (!size.getDefiningOp<kernel::SizeOp>())
      b.require(b.less(b.index(-1), size),
                "dimension " + Twine(dimension) + " of the result has the negative size {0}", size);
  return sizes;
}

} // namespace spcc::import
