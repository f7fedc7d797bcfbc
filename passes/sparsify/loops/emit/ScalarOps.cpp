#include "passes/sparsify/loops/emit/ScalarOps.h"

#include "passes/sparsify/kernel/Dependencies.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::loops {

using kernel::Builder;

static Value unstride(Builder &builder, Value index, Value offset, Value step) {
  Value distance = builder.subtract(index, offset);
  Value quotient = builder.fold<arith::DivSIOp>(distance, step);
  return builder.select(builder.equal(builder.multiply(quotient, step), distance), quotient,
                        builder.number(index.getType(), -1));
}

static Values regroup(Builder &builder, RegroupOp op, ValueRange operands) {
  size_t count = op.getIndices().size();
  Value offset = operands.front();
  for (size_t digit = 1; digit < count; ++digit)
    offset = builder.add(builder.multiply(offset, operands[count + digit]), operands[digit]);
  ValueRange sizes = operands.drop_front(2 * count);
  Values coordinates(sizes.size());
  for (size_t digit = sizes.size() - 1; digit > 0; --digit) {
    // An empty tensor's coordinates may be built, though never used.
    Value size = builder.maximum(sizes[digit], builder.number(offset.getType(), 1));
    coordinates[digit] = builder.remainder(offset, size);
    offset = builder.divide(offset, size);
  }
  coordinates.front() = offset;
  return coordinates;
}

static Value inBand(MemoryBuilder &builder, BandOp band, Value row, Value column) {
  constexpr int64_t kSmall = 1 << 29;
  int64_t low = band.getLowAttr().getInt();
  auto isSmall = [&](Value index) {
    return isVariable(index) && getConstantIntValue(extentOf(index)).value_or(kSmall) < kSmall;
  };
  // Half as many vectors, where nothing can overflow.
  if (isa<VectorType>(row.getType()) && llvm::all_of(band->getOperands(), isSmall) &&
      std::abs(low) < kSmall && bandWidth(band) < kSmall) {
    row = builder.toInteger(row, 32);
    column = builder.toInteger(column, 32);
  }
  Value first = builder.add(row, builder.number(row.getType(), low));
  return builder.inRange(builder.subtract(column, first),
                         builder.number(row.getType(), bandWidth(band)));
}

static Value offsetOf(Builder &builder, Value tensor, ValueRange coordinates) {
  Value offset = builder.index(0);
  for (auto [size, coordinate] : llvm::zip(builder.sizes(tensor), coordinates))
    offset = builder.add(builder.multiply(offset, size), coordinate);
  return offset;
}

static Value load(MemoryBuilder &builder, Value tensor, ValueRange coordinates, bool guarded) {
  Value isInside = builder.boolean(true);
  if (guarded)
    for (auto [size, coordinate] : llvm::zip(builder.sizes(tensor), coordinates))
      isInside = builder.both(isInside, builder.inRange(coordinate, size));
  return builder.loadIf(isInside, getElementTypeOrSelf(tensor), builder.make<ValuesOp>(tensor),
                        offsetOf(builder, tensor, coordinates));
}

/// Whether an op runs so few times that fusing it would save under a microsecond. Left as it is
/// written, a small example gives the specification's bits on every CPU.
static bool runsFewTimes(Operation *op) {
  constexpr uint64_t kFew = 8192;
  uint64_t runs = 1;
  for (Operation *outer = op; (outer = outer->getParentOp());)
    if (isa<ComputeOp, ReduceOp>(outer))
      for (Value variable : Nest(outer).variables())
        runs = llvm::SaturatingMultiply<uint64_t>(
            runs, getConstantIntValue(extentOf(variable)).value_or(kFew + 1));
  return runs <= kFew;
}

static Values rebuild(Builder &builder, Operation *op, ValueRange operands) {
  Operation *copy = op->clone();
  copy->setOperands(operands);
  if (auto vector = operands.empty() ? nullptr : dyn_cast<VectorType>(operands[0].getType()))
    for (Value result : copy->getResults())
      result.setType(vector.clone(result.getType()));
  // Lets a product fuse into the sum that takes it; sums elsewhere have no such flag.
  if (auto product = dyn_cast<arith::MulFOp>(copy); product && !runsFewTimes(op))
    product.setFastmath(arith::FastMathFlags::contract);
  return builder.folded(builder.insert(copy));
}

Values buildScalarOp(MemoryBuilder &builder, Operation *op, ValueRange operands) {
  if (isa<StrideOp>(op))
    return {builder.add(operands[1], builder.multiply(operands[0], operands[2]))};
  if (isa<UnstrideOp>(op))
    return {unstride(builder, operands[0], operands[1], operands[2])};
  if (auto reshape = dyn_cast<RegroupOp>(op))
    return regroup(builder, reshape, operands);
  if (auto band = dyn_cast<BandOp>(op))
    return {inBand(builder, band, operands[0], operands[1])};
  if (auto read = dyn_cast<ReadOp>(op); read || isa<LoadOp>(op))
    return {load(builder, operands[0], operands.drop_front(), read && read.getGuarded())};
  if (!isa<WriteOp>(op))
    return rebuild(builder, op, operands);
  builder.store(operands[0], builder.make<ValuesOp>(operands[1]),
                offsetOf(builder, operands[1], operands.drop_front(2)));
  return {};
}

void lowerScalarOps(Operation *root) {
  root->walk([](Operation *op) {
    if (!isa<StrideOp, UnstrideOp, RegroupOp, BandOp, ReadOp, LoadOp, WriteOp>(op))
      return;
    MemoryBuilder builder(op->getLoc(), op);
    op->replaceAllUsesWith(buildScalarOp(builder, op, op->getOperands()));
    op->erase();
  });
}

} // namespace spcc::loops
