#include "passes/sparsify/loops/emit/Tile.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace spcc::loops {

static bool changesByRow(const Tile &tile) { return tile.byRow; }

bool isTrue(const Tile &tile) { return tile.isScalar() && matchPattern(tile.scalar(), m_One()); }

void TileShape::take(Value variable, Unrolling unrolling) {
  if (unrolling.width > 1)
    *this = {rowVariable, rows, variable, unrolling.vectors, unrolling.width, nullptr};
  else if (unrolling.rows > 1)
    std::tie(rowVariable, rows) = std::pair(variable, unrolling.rows);
}

Value TileBuilder::laneNumbers(Type element, unsigned width) {
  auto numbers = llvm::map_to_vector(
      llvm::seq(width), [&](unsigned lane) -> Attribute { return getIntegerAttr(element, lane); });
  return make<arith::ConstantOp>(DenseElementsAttr::get(VectorType::get(width, element), numbers));
}

Value TileBuilder::opaque(Value value) {
  Type element = getElementTypeOrSelf(value);
  if (!element.isF32() && !element.isF64())
    return value;
  return make<LLVM::CallIntrinsicOp>(value.getType(), getStringAttr("llvm.arithmetic.fence"), value)
      .getResult(0);
}

Value TileBuilder::countTrue(Value conditions) {
  auto bits =
      VectorType::get(1, getIntegerType(cast<VectorType>(conditions.getType()).getNumElements()));
  Value word = make<vector::ExtractOp>(make<vector::BitCastOp>(bits, conditions), 0);
  return toIndex(make<LLVM::CtPopOp>(word));
}

Value TileBuilder::firstLanes(Value count, unsigned width) {
  Value lanes = laneNumbers(getI32Type(), width);
  Value live = toInteger(count, 32);
  return less(lanes, fold<vector::BroadcastOp>(lanes.getType(), live));
}

Value TileBuilder::part(const Tile &tile, unsigned row, unsigned vector, bool asVector) {
  row = tile.byRow ? row : 0;
  if (tile.lanes == Motion::Other)
    return tile.parts[(row * shape.vectors) + vector];
  Value scalar = tile.parts[row];
  if (!asVector)
    return scalar;
  if (tile.lanes == Motion::Still)
    return broadcast(scalar);
  Value first = add(scalar, index(int64_t{vector} * shape.width));
  return add(broadcast(first), laneNumbers(getIndexType(), shape.width));
}

Tiles TileBuilder::applyAll(ArrayRef<Tile> operands, Body compute) {
  bool byLane = llvm::any_of(operands, changesByLane);
  bool byRow = llvm::any_of(operands, changesByRow);
  Tiles results;
  for (unsigned row : llvm::seq(byRow ? shape.rows : 1))
    for (unsigned vector : llvm::seq(byLane ? shape.vectors : 1)) {
      Values values = compute(llvm::map_to_vector(
          operands, [&](const Tile &operand) { return part(operand, row, vector, byLane); }));
      results.resize(values.size());
      for (auto [result, value] : llvm::zip(results, values)) {
        result.parts.push_back(value);
        result.lanes = byLane ? Motion::Other : Motion::Still;
        result.byRow = byRow;
      }
    }
  return results;
}

Tile TileBuilder::apply(ArrayRef<Tile> operands, function_ref<Value(ValueRange)> compute) {
  return applyAll(operands, [&](ValueRange parts) { return Values{compute(parts)}; }).front();
}

Tile TileBuilder::applyToFirstLanes(ArrayRef<Tile> operands,
                                    function_ref<Value(ValueRange)> compute) {
  Tiles firsts(operands);
  for (Tile &first : firsts)
    first.lanes = Motion::Still;
  Tile result = apply(firsts, compute);
  result.lanes = llvm::any_of(operands, changesByLane) ? Motion::Consecutive : Motion::Still;
  return result;
}

Tile TileBuilder::spread(const Tile &tile, bool byRow, bool byLane) {
  Tile result;
  result.byRow = byRow || tile.byRow;
  byLane = byLane || changesByLane(tile);
  result.lanes = byLane ? Motion::Other : Motion::Still;
  for (unsigned row : llvm::seq(result.byRow ? shape.rows : 1))
    for (unsigned vector : llvm::seq(byLane ? shape.vectors : 1))
      result.parts.push_back(part(tile, row, vector, byLane));
  return result;
}

Tile TileBuilder::lanesToRows(const Tile &tile) {
  if (!changesByLane(tile))
    return tile;
  Tile rows;
  rows.byRow = true;
  for (unsigned lane : llvm::seq(shape.width))
    rows.parts.push_back(laneOf(part(tile, 0, 0, /*asVector=*/true), lane));
  return rows;
}

Tile TileBuilder::rowsToLanes(const Tile &tile) {
  if (!tile.byRow)
    return tile;
  auto type = VectorType::get(shape.width, tile.scalar().getType());
  return {make<vector::FromElementsOp>(type, tile.parts), Motion::Other};
}

Tile TileBuilder::both(const Tile &left, const Tile &right) {
  if (isTrue(left) || isTrue(right))
    return isTrue(left) ? right : left;
  return apply({left, right}, [&](ValueRange in) { return both(in[0], in[1]); });
}

Tile TileBuilder::choose(const Tile &condition, const Tile &ifTrue, const Tile &ifFalse) {
  if (isTrue(condition))
    return ifTrue;
  return apply({condition, ifTrue, ifFalse},
               [&](ValueRange in) { return select(in[0], in[1], in[2]); });
}

Tile TileBuilder::linearize(const Tile &major, Value size, const Tile &minor) {
  auto combine = [&](ValueRange in) { return add(multiply(in[0], in[1]), in[2]); };
  if (!changesByLane(major) && minor.lanes != Motion::Other)
    return applyToFirstLanes({major, size, minor}, combine);
  return apply({major, size, minor}, combine);
}

Tile TileBuilder::inLiveLanes(const Tile &condition) {
  if (!shape.tailMask)
    return condition;
  Tile live = spread(boolean(true), /*byRow=*/false, /*byLane=*/true);
  live.parts.back() = shape.tailMask;
  return both(condition, live);
}

Tiles TileBuilder::branch(Value condition, bool byRow, bool byLane, function_ref<Tiles()> ifTrue,
                          function_ref<Tiles()> ifFalse) {
  Tiles results;
  auto side = [&](function_ref<Tiles()> build) {
    results.clear();
    Values parts;
    for (const Tile &tile : build())
      llvm::append_range(parts, results.emplace_back(spread(tile, byRow, byLane)).parts);
    return parts;
  };
  Values parts = ifElse(condition, [&] { return side(ifTrue); }, [&] { return side(ifFalse); });
  const Value *next = parts.begin();
  for (Tile &result : results)
    for (Value &part : result.parts)
      part = *next++;
  return results;
}

Tile TileBuilder::stepsFrom(Value first, bool byLane) {
  Tile steps(first, byLane ? Motion::Consecutive : Motion::Still);
  steps.byRow = !byLane && shape.rows > 1;
  for (unsigned row = 1; steps.byRow && row < shape.rows; ++row)
    steps.parts.push_back(add(first, index(row)));
  return steps;
}

TileVariable::TileVariable(TileBuilder &builder, const Tile &initial)
    : builder(&builder), lanes(initial.lanes), byRow(initial.byRow),
      slotsPerRow(changesByLane(initial) ? builder.shape.vectors : 1) {
  for (Value part : initial.parts)
    slots.emplace_back(builder, part);
}

unsigned TileVariable::slotOf(unsigned part) const {
  unsigned partsPerRow = lanes == Motion::Still ? 1 : builder->shape.vectors;
  return (part / partsPerRow * slotsPerRow) + (part % partsPerRow);
}

Tile TileVariable::get() const {
  Tile tile;
  tile.lanes = lanes;
  tile.byRow = byRow;
  unsigned rows = slots.size() / slotsPerRow;
  for (unsigned part : llvm::seq(rows * (lanes == Motion::Still ? 1 : builder->shape.vectors)))
    tile.parts.push_back(slots[slotOf(part)].get());
  return tile;
}

void TileVariable::set(const Tile &value) const {
  Tile whole = builder->spread(value, byRow, lanes != Motion::Still);
  for (auto [number, part] : llvm::enumerate(whole.parts))
    slots[slotOf(number)].set(part);
}

} // namespace spcc::loops
