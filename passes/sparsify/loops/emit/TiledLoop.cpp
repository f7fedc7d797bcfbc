#include "passes/sparsify/loops/emit/Generator.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::loops {

Unrolling Generator::unrollingOf(Value variable) const {
  Unrolling unrolling = schedule.unrolling(variable);
  const Dependencies::Variables &outer = schedule.dependencies.of(Nest::of(variable).get());
  // A share may begin inside a group, and then goes entry by entry.
  const Access *driver = schedule.drivers.of(variable).soleAccess();
  if (outer.contains(builder.shape.laneVariable) ||
      (share.variable == variable && driver && driver->walkers.back()->asGroups()))
    return {};
  // Rows are chains enough.
  if (outer.contains(builder.shape.rowVariable) && builder.shape.rows >= kChains)
    unrolling.vectors = 1;
  return unrolling;
}

void Generator::tiledLoop(Value variable, Value begin, Value end, Length length,
                          function_ref<void(const Tile &)> inside) {
  Unrolling full = unrollingOf(variable);
  auto tile = [&](Value first, Unrolling unrolling, Value liveLanes) {
    Scope scope(*this);
    builder.shape.take(variable, unrolling);
    if (liveLanes) {
      builder.shape.tailMask = builder.firstLanes(liveLanes, unrolling.width);
      builder.shape.tailLanes = getConstantIntValue(liveLanes).value_or(0);
    }
    inside(unrolling.steps() > 1 ? builder.stepsFrom(first, unrolling.width > 1) : first);
  };
  auto tiles = [&](Value last, Unrolling unrolling, bool isMasked) {
    Value count = builder.subtract(last, begin);
    if (getConstantIntValue(count) == unrolling.steps())
      tile(begin, unrolling, nullptr);
    else if (!isZeroInteger(count))
      builder.forLoop(begin, last, builder.index(unrolling.steps()), {}, [&](Value at, ValueRange) {
        tile(at, unrolling,
             isMasked ? builder.minimum(builder.subtract(last, at), builder.index(unrolling.width))
                      : nullptr);
        return Values();
      });
    begin = last;
  };
  auto wholeTiles = [&](Unrolling unrolling) {
    Value rest = builder.remainder(builder.subtract(end, begin), builder.index(unrolling.steps()));
    tiles(builder.subtract(end, rest), unrolling, /*isMasked=*/false);
  };

  if (length == Length::Short && full.width > 1 && schedule.cpu.getHasMaskedMemory()) {
    // The last vector is masked even if it is whole, so that most runs end without a branch.
    Value width = builder.index(full.width);
    builder.ifThen(builder.less(begin, end), [&] {
      Value last = builder
                       .forLoop(begin, builder.subtract(end, width), width, begin,
                                [&](Value at, ValueRange) {
                                  tile(at, full, nullptr);
                                  return Values{builder.add(at, width)};
                                })
                       .front();
      tile(last, full, builder.subtract(end, last));
    });
    return;
  }
  if (full.steps() > 1)
    wholeTiles(full);
  Unrolling oneVector{.width = full.width};
  std::optional rest = getConstantIntValue(builder.subtract(end, begin));
  if (rest > 0 && full.width > 1) {
    tile(begin,
         {.vectors = static_cast<unsigned>(llvm::divideCeil(*rest, full.width)),
          .width = full.width},
         *rest % full.width == 0 ? nullptr : builder.index(*rest % full.width));
  } else if (rest > 0 && full.rows > 1) {
    tile(begin, {.rows = static_cast<unsigned>(*rest)}, nullptr);
  } else if (full.width > 1 && schedule.cpu.getHasMaskedMemory() && length != Length::Piece) {
    tiles(end, oneVector, /*isMasked=*/true);
  } else {
    if (full.vectors > 1)
      wholeTiles(oneVector);
    tiles(end, Unrolling(), /*isMasked=*/false);
  }
}

} // namespace spcc::loops
