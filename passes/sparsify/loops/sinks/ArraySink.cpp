#include "passes/sparsify/loops/sinks/ArraySink.h"

#include "runtime/Abi.h"

#include "mlir/IR/Matchers.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::loops {

ArraySink::ArraySink(TileBuilder &builder, Schedule &schedule, ValueRange results)
    : builder(builder), schedule(schedule), kernel(schedule.kernel), results(results),
      pattern(sharedPattern(kernel)),
      isFinal(kernel->hasOneUse() && resultNumberOf(kernel.getResult(0)) != rt::kNoResult) {}

Values ArraySink::arraysOfChunk() {
  return llvm::map_to_vector(results,
                             [&](Value result) -> Value { return builder.make<ValuesOp>(result); });
}

Value ArraySink::sharedVariable() const {
  ComputeOp op = kernel;
  if (op.getVariables().empty())
    return nullptr;
  // Chunks write apart if they differ in a coordinate. An inner loop serves only
  // if it counts, for each chunk runs all the loops around it.
  constexpr int64_t kLongEnough = 16;
  Value best;
  int64_t longest = 0;
  for (Value variable : schedule.order()) {
    if (!llvm::is_contained(op.getStore().getCoordinates(), variable) ||
        (variable != op.getVariables().front() && !schedule.drivers.of(variable).isRange()))
      continue;
    int64_t tiles = getConstantIntValue(extentOf(variable)).value_or(kLongEnough * 1024) /
                    schedule.unrolling(variable).steps();
    if (tiles >= kLongEnough || pattern)
      return variable;
    if (tiles > std::max<int64_t>(longest, 1))
      std::tie(best, longest) = std::pair(variable, tiles);
  }
  return best;
}

void ArraySink::prepare(Value /*chunks*/) {
  results.resize(kernel.getNumResults());
  for (auto [number, type, result] : llvm::enumerate(kernel.getResultTypes(), results)) {
    Value start = kernel.isMap() ? nullptr : kernel.getInits()[number];
    if (start && isa<TensorType>(start.getType())) {
      result = startFrom(start, type);
      continue;
    }
    if (!result)
      result =
          builder.make<AllocOp>(type, kernel.getSizes(), pattern ? pattern.getTensor() : nullptr);
    if (!start && !pattern && !matchPattern(kernel.getStore().getWhere(), m_One()))
      start = builder.zero(getElementTypeOrSelf(type));
    if (start)
      builder.fill(builder.make<ValuesOp>(result), builder.index(0),
                   builder.product(kernel.getSizes()), start);
  }
}

void ArraySink::store(Generator &generator) {
  StoreOp store = kernel.getStore();
  Tile holds = generator.evaluate(store.getWhere());
  Tile position = pattern ? generator.positionOf(pattern)
                          : generator.offsetOf({results.front(), store.getCoordinates()});
  Tiles values = generator.rowsComeInPieces()
                     ? Tiles{generator.valueOfSlice(results.front(), position)}
                     : generator.evaluate(store.getValues());
  Values arrays = arraysOfChunk();
  if (!kernel.getCombiner().empty()) {
    Tiles earlier;
    for (auto [result, array] : llvm::zip(results, arrays))
      earlier.push_back(builder.loadTile(getElementTypeOrSelf(result), array, position, holds));
    values = generator.combine(kernel.getCombiner(), earlier, values);
  }
  auto storeAll = [&] {
    for (auto [value, array] : llvm::zip(values, arrays))
      builder.storeTile(value, array, position, holds);
  };
  if (Value streams = mayStream(generator)) {
    builder.ifThen(builder.negate(streams), storeAll);
    llvm::SaveAndRestore flag(builder.shape.streamsStores, true);
    hasStreamed = true;
    return builder.ifThen(streams, storeAll);
  }
  Value end = pattern && builder.shape.tailMask && !generator.schedule.flatAccess(kernel)
                  ? generator.endOfShare(*generator.schedule.accesses.of(pattern))
                  : nullptr;
  if (!end)
    return storeAll();
  // A whole vector is quicker than a masked one, and the next rows overwrite what is too much.
  Value overruns =
      builder.less(end, builder.add(position.scalar(), builder.index(builder.shape.width)));
  builder.ifThen(builder.unlikely(overruns), storeAll);
  builder.ifThen(builder.negate(overruns), [&] {
    llvm::SaveAndRestore shape(builder.shape);
    builder.shape.useAllLanes();
    storeAll();
  });
}

void ArraySink::endChunk() {
  if (std::exchange(hasStreamed, false))
    builder.make<LLVM::FenceOp>(LLVM::AtomicOrdering::seq_cst);
}

// Slices store their rows out of order, so the CPU fetches no line ahead. For a large result
// that the model does not read again, whole lines are better stored without being fetched.
Value ArraySink::mayStream(Generator &generator) {
  constexpr int64_t kLargeResult = 6 << 20;
  RankedTensorType type = tensorTypeOf(results.front());
  int64_t bytes = TileBuilder::byteSize(type.getElementType());
  const TileShape &shape = builder.shape;
  if (!generator.schedule.slicing || pattern || !isFinal || !type.hasStaticShape() ||
      type.getRank() < 2 || type.getNumElements() * bytes < kLargeResult ||
      shape.laneVariable != kernel.getStore().getCoordinates().back() ||
      type.getShape().back() * bytes % kLineBytes != 0 || shape.width * bytes < kLineBytes / 2 ||
      bytes * shape.width * shape.vectors % kLineBytes != 0)
    return nullptr;
  Value address =
      builder.make<LLVM::PtrToIntOp>(builder.getI64Type(), builder.make<ValuesOp>(results.front()));
  Value isAligned = builder.equal(
      builder.remainder(builder.toIndex(address), builder.index(kLineBytes)), builder.index(0));
  return builder.both(isAligned,
                      generator.fieldOfSlice(offsetof(rt::Slice, finishes), builder.getI1Type()));
}

Value ArraySink::startFrom(Value init, Type type) {
  // A temporary that only its own kernel has touched so far is updated where it is.
  bool isLastUse = init.getDefiningOp<AllocOp>() && init.getParentBlock() == kernel->getBlock() &&
                   builder.getInsertionBlock() == kernel->getBlock() && init.getType() == type &&
                   llvm::all_of(init.getUses(), [&](OpOperand &use) {
                     Operation *user = kernel->getBlock()->findAncestorOpInBlock(*use.getOwner());
                     return use.getOwner() == kernel ? llvm::count(kernel.getInits(), init) == 1
                                                     : isa<ValuesOp, SizeOp>(use.getOwner()) &&
                                                           user->isBeforeInBlock(kernel);
                   });
  return isLastUse ? init : builder.make<WritableOp>(type, init, kernel.getSizes());
}

} // namespace spcc::loops
