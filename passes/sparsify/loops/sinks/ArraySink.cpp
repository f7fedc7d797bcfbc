#include "passes/sparsify/loops/sinks/Sink.h"

#include "mlir/IR/Matchers.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::loops {
namespace {

/// Each store has a place in an array that exists before the loops start.
class ArraySink : public Sink {
public:
  ArraySink(TileBuilder &builder, Schedule &schedule, ValueRange results)
      : builder(builder), schedule(schedule), kernel(schedule.kernel),
        pattern(sharedPattern(kernel)), results(results) {}

  Value sharedVariable() const override {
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

  void prepare(Value /*chunks*/) override {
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

  void store(Generator &generator) override {
    StoreOp store = kernel.getStore();
    Tile holds = generator.evaluate(store.getWhere());
    Tile position = pattern ? generator.positionOf(pattern)
                            : generator.offsetOf({results.front(), store.getCoordinates()});
    bool comesInPieces = generator.schedule.slicing && generator.schedule.slicing->resumable;
    Tiles values = comesInPieces ? Tiles{generator.valueOfSlice(results.front(), position)}
                                 : generator.evaluate(store.getValues());
    auto arrays = llvm::map_to_vector(
        results, [&](Value result) -> Value { return builder.make<ValuesOp>(result); });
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

  Values finish() override { return results; }

private:
  Value startFrom(Value init, Type type) {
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

  TileBuilder &builder;
  Schedule &schedule;
  ComputeOp kernel;
  StoredOp pattern;
  Values results;
};

} // namespace

std::unique_ptr<Sink> createArraySink(TileBuilder &builder, Schedule &schedule,
                                      ValueRange results) {
  return std::make_unique<ArraySink>(builder, schedule, results);
}

} // namespace spcc::loops
