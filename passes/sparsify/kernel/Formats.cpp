#include "passes/sparsify/kernel/Formats.h"

using namespace mlir;

namespace spcc::kernel {

using Kind = Step::Kind;

static bool is(const Level &level, spcc_level_kind kind, spcc_level_part part) {
  return level.kind == kind && level.part == part && level.isUnique();
}

static bool isBlockedRows(ArrayRef<Level> tail) {
  return tail.size() == 4 && is(tail[0], SPCC_DENSE, SPCC_BLOCK) &&
         is(tail[1], SPCC_COMPRESSED, SPCC_BLOCK) && is(tail[2], SPCC_DENSE, SPCC_IN_BLOCK) &&
         is(tail[3], SPCC_DENSE, SPCC_IN_BLOCK) && tail[0].dimension == tail[2].dimension;
}

static bool isTwoOfFour(ArrayRef<Level> tail) {
  return tail.size() == 2 && is(tail[0], SPCC_DENSE, SPCC_BLOCK) &&
         is(tail[1], SPCC_TWO_OF_FOUR, SPCC_IN_BLOCK);
}

SmallVector<Step> stepsOf(FormatAttr format) {
  ArrayRef<Level> levels = format.getLevels();
  SmallVector<Step> steps;
  auto add = [&](Kind kind, unsigned level) {
    steps.push_back({kind, static_cast<unsigned>(levels[level].dimension), level});
  };
  for (auto [number, level] : llvm::enumerate(levels)) {
    if (number > 0 && !levels[number - 1].isUnique() && level.kind != SPCC_SINGLETON)
      return {};
    if (isBlockedRows(levels.drop_front(number))) {
      add(Kind::BlockRow, number);
      add(Kind::BlockColumn, number + 1);
      break;
    }
    if (isTwoOfFour(levels.drop_front(number))) {
      add(Kind::TwoOfFour, number + 1);
      break;
    }
    if (level.part != SPCC_WHOLE || level.kind == SPCC_TWO_OF_FOUR)
      return {};
    if (level.kind == SPCC_DENSE)
      add(Kind::Dense, number);
    else
      add(level.kind == SPCC_SINGLETON ? Kind::Singleton : Kind::Compressed, number);
  }
  return steps;
}

bool hasBlocks(FormatAttr format) {
  return llvm::any_of(format.getLevels(), [](const Level &l) { return l.part != SPCC_WHOLE; });
}

bool isRows(FormatAttr format) {
  ArrayRef<Level> levels = format.getLevels();
  return !levels.empty() && is(levels.back(), SPCC_COMPRESSED, SPCC_WHOLE) &&
         llvm::all_of(levels.drop_back(),
                      [](const Level &level) { return is(level, SPCC_DENSE, SPCC_WHOLE); });
}

StoredOp sharedPattern(ComputeOp map) {
  auto stored = map.getStore().getWhere().getDefiningOp<StoredOp>();
  if (!stored || !map.isMap() || !isSparse(map.getResult(0)) ||
      hasBlocks(formatOf(stored.getTensor().getType())))
    return nullptr;
  auto cells = llvm::to_vector(stored.getCoordinates());
  bool isWhole =
      std::ranges::is_permutation(cells, llvm::to_vector(map.getStore().getCoordinates()));
  return isWhole && cells.size() == map.getVariables().size() ? stored : nullptr;
}

SmallVector<unsigned> dimensionOrder(FormatAttr format) {
  return llvm::map_to_vector(format.getLevels(),
                             [](const Level &level) -> unsigned { return level.dimension; });
}

/// The index that a coordinate rises with, as those of a slice or a padding do.
static Value risingWith(Value coordinate) {
  Operation *op = coordinate.getDefiningOp();
  if (!isa_and_present<StrideOp, UnstrideOp>(op) || getConstantIntValue(op->getOperand(2)) <= 0)
    return coordinate;
  Value offset = op->getOperand(1);
  bool isFixed =
      getConstantIntValue(offset) || !op->getParentRegion()->isAncestor(offset.getParentRegion());
  return isFixed && isa<ComputeOp>(op->getParentOp()) ? risingWith(op->getOperand(0)) : coordinate;
}

/// What the coordinates that a kernel stores in these dimensions rise with, but for constants.
static SmallVector<Value> movingCoordinates(ComputeOp kernel, ArrayRef<unsigned> dimensions) {
  SmallVector<Value> moving;
  for (unsigned dimension : dimensions)
    if (Value coordinate = kernel.getStore().getCoordinates()[dimension];
        !getConstantIntValue(coordinate))
      moving.push_back(risingWith(coordinate));
  return moving;
}

bool storesInOrder(ComputeOp kernel, ArrayRef<unsigned> dimensionOrder) {
  return llvm::equal(movingCoordinates(kernel, dimensionOrder), kernel.getVariables());
}

bool fillsRowsInOrder(ComputeOp scatter, ArrayRef<unsigned> dimensionOrder) {
  SmallVector<Value> row = movingCoordinates(scatter, dimensionOrder.drop_back());
  return !scatter->hasAttr(kNoScratchAttr) &&
         llvm::equal(row, scatter.getVariables().take_front(row.size())) &&
         tensorTypeOf(scatter.getResult(0)).getDimSize(dimensionOrder.back()) <= kLongestWorkspace;
}

} // namespace spcc::kernel
