#include "passes/sparsify/kernel/Combiner.h"
#include "passes/sparsify/loops/emit/Generator.h"
#include "passes/sparsify/loops/emit/ScalarOps.h"

#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::loops {

Generator::Generator(TileBuilder &builder, Schedule &schedule, Value worker, Share share,
                     Value slices)
    : builder(builder), schedule(schedule), worker(worker), share(share), slices(slices),
      outermost(state.values) {
  state.progress.assign(schedule.accesses.size(),
                        {.at = builder.index(0), .present = builder.boolean(true)});
}

Generator::Scope::Scope(Generator &generator)
    : generator(generator), values(generator.state.values), progress(generator.state.progress),
      shape(generator.builder.shape) {}

Generator::Scope::~Scope() {
  generator.state.progress = std::move(progress);
  generator.builder.shape = shape;
}

bool Generator::isBound(const Dependencies::Variables &variables) const {
  return llvm::all_of(variables, [&](Value variable) { return state.values.count(variable); });
}

Tile Generator::evaluate(Value value) {
  if (state.values.count(value))
    return state.values.lookup(value);
  assert(!isVariable(value) && "its loop has not begun");
  Operation *op = value.getDefiningOp();
  if (!op || !schedule.kernel->isProperAncestor(op))
    return value;
  Location outer = builder.getLoc();
  builder.setLoc(op->getLoc());
  for (auto [result, tile] : llvm::zip(op->getResults(), evaluate(op)))
    bind(result, tile);
  builder.setLoc(outer);
  return state.values.lookup(value);
}

Tiles Generator::evaluate(ValueRange values) {
  Tiles tiles;
  for (Value value : values)
    tiles.push_back(evaluate(value));
  return tiles;
}

Tiles Generator::evaluate(Operation *op) {
  if (auto read = dyn_cast<ReadOp>(op))
    return {evaluateRead(read)};
  if (isa<StoredOp>(op))
    return {advance(*schedule.accesses.of(op)).present};
  if (auto reduction = dyn_cast<ReduceOp>(op))
    return isTurned(reduction) ? reduceTurned(reduction)
                               : reduce(reduction, evaluate(reduction.getInits()));
  if (auto branch = dyn_cast<scf::IfOp>(op))
    return evaluateBranch(branch);
  if (op->getNumRegions() != 0)
    return evaluateOpaque(op);
  if (auto select = dyn_cast<arith::SelectOp>(op)) {
    // The loops often know the condition, and the other side may be costly.
    Tile condition = evaluate(select.getCondition());
    if (condition.isScalar() && matchPattern(condition.scalar(), m_Constant()))
      return {evaluate(op->getOperand(matchPattern(condition.scalar(), m_One()) ? 1 : 2))};
  }
  return evaluateLaneWise(op, evaluate(ValueRange(op->getOperands())));
}

Tiles Generator::evaluateLaneWise(Operation *op, ArrayRef<Tile> operands) {
  auto build = [&](ValueRange parts) { return buildScalarOp(builder, op, parts); };
  Value lane = builder.shape.laneVariable;
  bool isConsecutive =
      lane && op->getNumResults() == 1 &&
      llvm::none_of(operands, [](const Tile &tile) { return tile.lanes == Motion::Other; }) &&
      llvm::count_if(operands, changesByLane) == 1 &&
      schedule.dependencies.motion(op->getResult(0), lane) == Motion::Consecutive;
  if (isConsecutive)
    return {builder.applyToFirstLanes(operands, [&](ValueRange in) { return build(in).front(); })};
  return builder.applyAll(operands, build);
}

Tile Generator::offsetOf(const Reference &reference, bool guarded) {
  Tile offset = builder.index(0);
  for (const Digit &digit : digitsOf(reference, guarded)) {
    Value size = digit.size ? evaluate(digit.size).scalar()
                            : builder.size(reference.tensor, digit.dimension);
    offset = builder.linearize(offset, size, evaluate(digit.coordinate));
  }
  return offset;
}

Tile Generator::positionOf(Operation *reference) {
  return advance(*schedule.accesses.of(reference)).at;
}

std::pair<Value, Tile> Generator::placeOf(ReadOp read) {
  if (isPacked(read))
    return {panels[read], offsetInPanel(read)};
  return {builder.make<ValuesOp>(read.getTensor()),
          offsetOf({read.getTensor(), read.getCoordinates()}, read.getGuarded())};
}

Tile Generator::evaluateRead(ReadOp read) {
  if (const Access *access = schedule.accesses.of(read)) {
    Progress progress = advance(*access);
    if (progress.loadedTensor == read.getTensor())
      return progress.loaded;
    return builder.loadTile(read.getType(), builder.make<ValuesOp>(read.getTensor()), progress.at,
                            progress.present);
  }
  Tile isInside = builder.boolean(true);
  for (auto [dimension, coordinate] : llvm::enumerate(read.getCoordinates())) {
    if (!read.getGuarded() || isVariable(coordinate) || isPacked(read))
      continue;
    Value size = builder.size(read.getTensor(), dimension);
    isInside =
        builder.both(isInside, builder.apply({evaluate(coordinate), size}, [&](ValueRange in) {
          return builder.inRange(in[0], in[1]);
        }));
  }
  auto [array, offset] = placeOf(read);
  if (read == schedule.streamed && offset.byRow && !changesByLane(offset))
    prefetchNextRows(read, offset);
  const TileShape &tile = builder.shape;
  if (offset.byRow && offset.lanes == Motion::Other && tile.rows == tile.width &&
      tile.vectors == 1 && (!tile.tailMask || tile.tailLanes != 0) && !read.getGuarded() &&
      schedule.accesses.size() == 0 &&
      schedule.dependencies.motion(Reference{read.getTensor(), read.getCoordinates()},
                                   tile.rowVariable) == Motion::Consecutive)
    return builder.loadTransposed(read.getType(), array, offset);
  llvm::SaveAndRestore shape(builder.shape);
  if (isPacked(read))
    builder.shape.useAllLanes();
  return builder.loadTile(read.getType(), array, offset, isInside);
}

Tiles Generator::evaluateBranch(scf::IfOp branch) {
  const Dependencies::Variables &variables = schedule.dependencies.of(branch);
  auto side = [&](scf::YieldOp yield) {
    Scope scope(*this);
    return evaluate(yield.getResults());
  };
  return builder.branch(
      evaluate(branch.getCondition()).scalar(), variables.contains(builder.shape.rowVariable),
      variables.contains(builder.shape.laneVariable), [&] { return side(branch.thenYield()); },
      [&] { return side(branch.elseYield()); });
}

Tiles Generator::evaluateOpaque(Operation *op) {
  SetVector<Value> used(op->operand_begin(), op->operand_end());
  getUsedValuesDefinedAbove(op->getRegions(), used);
  return builder.applyAll(evaluate(used.getArrayRef()), [&](ValueRange parts) {
    IRMapping mapping;
    mapping.map(used, parts);
    return Values(builder.clone(*op, mapping)->getResults());
  });
}

Tiles Generator::combine(Region &combiner, ArrayRef<Tile> earlier, ArrayRef<Tile> later) {
  if (combiner.empty())
    return Tiles(later);
  if (std::optional monoid = Monoid::of(combiner))
    return {builder.apply({earlier[0], later[0]},
                          [&](ValueRange in) { return monoid->combine(builder, in[0], in[1]); })};
  Scope scope(*this);
  for (auto [argument, tile] :
       llvm::zip(combiner.getArguments(), llvm::concat<const Tile>(earlier, later)))
    bind(argument, tile);
  return evaluate(ValueRange(combiner.front().back().getOperands()));
}

void Generator::hoist(Block &body) {
  for (Operation &op : body.without_terminator()) {
    if (op.getNumResults() != 0 && isBound(schedule.dependencies.of(&op)))
      evaluate(op.getResult(0));
    else if (auto reduction = dyn_cast<ReduceOp>(op))
      hoist(reduction.getBody().front());
  }
}

Value Generator::scratch(function_ref<Value()> count, Type element, function_ref<Value()> initial) {
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPoint(task());
  // Whole cache lines, so that no two workers share one.
  constexpr int64_t kLine = 128;
  Value lines = builder.add(builder.divide(count(), builder.index(kLine)), builder.index(1));
  Value length = builder.multiply(lines, builder.index(kLine));
  Value workers = builder.call("spcc_rt_workers", builder.getIndexType(), builder.context());
  Value size = builder.multiply(workers, length);
  Value memory = builder.make<AllocOp>(Builder::tensorType(size, element), size, nullptr);

  builder.setInsertionPointToStart(worker.getParentBlock());
  Value array =
      builder.at(builder.make<ValuesOp>(memory), element, builder.multiply(worker, length));
  // A worker's first chunk has its number.
  if (initial)
    builder.ifThen(builder.equal(task().getBody().getArgument(0), worker),
                   [&] { builder.fill(array, builder.index(0), length, initial()); });
  return array;
}

} // namespace spcc::loops
