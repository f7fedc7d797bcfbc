#include "passes/sparsify/kernel/Combiner.h"
#include "passes/sparsify/loops/sinks/ArraySink.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::loops {
namespace {

/// Each chunk but the first stores into a copy of its own. A map then folds those into the result.
class PartialSink : public ArraySink {
public:
  PartialSink(TileBuilder &builder, Schedule &schedule, ValueRange results, Monoid monoid)
      : ArraySink(builder, schedule, results), monoid(monoid),
        element(getElementTypeOrSelf(kernel.getResult(0))) {}

  Value sharedVariable() const override { return schedule.order().front(); }

  Value costOfChunk() override {
    // A copy is cleared, and then read by other cores.
    constexpr double kCyclesPerByte = 0.5;
    return builder.fold<arith::MulFOp>(
        builder.toDouble(cells()),
        builder.doubleOf(kCyclesPerByte * static_cast<double>(TileBuilder::byteSize(element))));
  }

  void prepare(Value chunks) override {
    ArraySink::prepare(chunks);
    count = builder.subtract(chunks, builder.index(1));
    Values sizes{count};
    llvm::append_range(sizes, kernel.getSizes());
    if (!isOneInteger(chunks))
      copies = builder.make<AllocOp>(Builder::tensorType(sizes, element), sizes, nullptr);
  }

  void beginChunk(Generator & /*generator*/, Value chunk) override {
    auto own = [&] {
      Value first = builder.multiply(builder.subtract(chunk, builder.index(1)), cells());
      Value copy = builder.at(builder.make<ValuesOp>(copies), element, first);
      builder.fill(copy, builder.index(0), cells(), monoid.identity(builder));
      return Values{copy};
    };
    Value isFirst = copies ? builder.equal(chunk, builder.index(0)) : builder.boolean(true);
    arrays = builder.ifElse(isFirst, [&] { return ArraySink::arraysOfChunk(); }, own);
  }

  ComputeOp buildCompletion() override {
    return builder.map(kernel.getSizes(), [&](ValueRange cell) {
      auto term = [&](ValueRange copy) {
        Values coordinates(copy);
        llvm::append_range(coordinates, cell);
        return Values{builder.read(copies, coordinates)};
      };
      return builder.reduce(count, builder.read(results.front(), cell), term,
                            monoid.combiner(builder));
    });
  }

private:
  Values arraysOfChunk() override { return arrays; }
  Value cells() { return builder.product(kernel.getSizes()); }

  Monoid monoid;
  Type element;
  Value count;
  Value copies;
  Values arrays;
};

} // namespace

std::unique_ptr<Sink> createPartialSink(TileBuilder &builder, Schedule &schedule,
                                        ValueRange results) {
  ComputeOp kernel = schedule.kernel;
  std::optional monoid = Monoid::of(kernel.getCombiner());
  if (kernel.isMap() || !monoid || schedule.order().empty() || kernel->hasAttr(kRareAttr))
    return nullptr;
  return std::make_unique<PartialSink>(builder, schedule, results, *monoid);
}

} // namespace spcc::loops
