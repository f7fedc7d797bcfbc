#include "passes/sparsify/loops/emit/Generator.h"
#include "runtime/Abi.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::loops {

Tile Generator::loadSlots(size_t field, Type element, const Tile &sliceOrStep) {
  Unrolling slots = schedule.unrolling(schedule.slicing->row);
  Value first = builder.multiply(sliceOrStep.scalar(), builder.index(slots.steps()));
  if (slots.rows > 1)
    return builder.loadAcrossRows(element, sliceArrays.at(field), first);
  return builder.loadTile(element, sliceArrays.at(field),
                          {first, slots.width > 1 ? Motion::Consecutive : sliceOrStep.lanes},
                          builder.boolean(true));
}

Tile Generator::loadIndices(size_t field, unsigned width, const Tile &sliceOrStep,
                            bool areConsecutive) {
  Type element = builder.getIntegerType(width);
  if (!areConsecutive)
    return builder.apply(loadSlots(field, element, sliceOrStep),
                         [&](ValueRange in) { return builder.toIndex(in[0]); });
  Value height = builder.index(schedule.unrolling(schedule.slicing->row).steps());
  Value first =
      builder.load(element, sliceArrays.at(field), builder.multiply(sliceOrStep.scalar(), height));
  return {builder.toIndex(first), Motion::Consecutive};
}

Value Generator::fieldOfSlice(size_t field, Type type) {
  Value value = builder.load(type, builder.field(sliceHeader, field));
  return type.isInteger(1) ? value : builder.toIndex(value);
}

void Generator::sliceLoop(Inside inside) {
  for (size_t field : {offsetof(rt::Slices, slices), offsetof(rt::Slices, rows),
                       offsetof(rt::Slices, lengths), offsetof(rt::Slices, origins),
                       offsetof(rt::Slices, coordinates), offsetof(rt::Slices, values)})
    sliceArrays[field] = builder.load(builder.pointerType(), builder.field(slices, field));
  prefetchDistance = builder.load(builder.getIndexType(),
                                  builder.field(slices, offsetof(rt::Slices, prefetchDistance)));

  Value row = schedule.slicing->row;
  builder.forLoop(share.begin, share.end, builder.index(1), {}, [&](Value number, ValueRange) {
    slice = number;
    sliceHeader = builder.at(sliceArrays.at(offsetof(rt::Slices, slices)), builder.getI8Type(),
                             builder.multiply(number, builder.index(sizeof(rt::Slice))));
    auto visit = [&](SliceKind kind) {
      Scope scope(*this);
      sliceKind = kind;
      builder.shape.take(row, schedule.unrolling(row));
      bind(row, loadIndices(offsetof(rt::Slices, rows), 32, number, kind == SliceKind::Diagonal));
      for (const Access *access : schedule.slicing->accesses)
        state.progress[access->number].steps = 1;
      inside();
      return Values();
    };
    Type flag = builder.getI1Type();
    if (schedule.unrolling(row).width == 1)
      return visit(schedule.slicing->resumable ? SliceKind::Any : SliceKind::Whole);
    // Lanes do so little for each row that every test counts, and along a diagonal need no gather.
    auto gather = [&] {
      Value isWhole = builder.boolean(true);
      if (schedule.slicing->resumable)
        isWhole = builder.both(builder.negate(fieldOfSlice(offsetof(rt::Slice, resumes), flag)),
                               fieldOfSlice(offsetof(rt::Slice, finishes), flag));
      return builder.ifElse(
          isWhole, [&] { return visit(SliceKind::Whole); }, [&] { return visit(SliceKind::Any); });
    };
    return builder.ifElse(
        fieldOfSlice(offsetof(rt::Slice, isDiagonal), flag),
        [&] { return visit(SliceKind::Diagonal); }, gather);
  });
}

void Generator::stepLoop(const Access &access, Inside inside) {
  const Slicing &slicing = *schedule.slicing;
  Value variable = access.coordinates.back();
  Nest nest = Nest::of(variable);
  Type word = builder.getI32Type();
  bool isDiagonal = sliceKind == SliceKind::Diagonal;
  Value firstStep = fieldOfSlice(offsetof(rt::Slice, firstStep), word);
  auto loadCoordinates = [&](const Tile &step) {
    return loadIndices(offsetof(rt::Slices, coordinates), slicing.coordinateWidth, step,
                       isDiagonal);
  };
  // Other tensors on the matrix's pattern keep their own order.
  std::optional<Tile> origins;
  if (nest.get() == schedule.kernel ||
      llvm::any_of(access.readTensors, [&](Value tensor) { return tensor != access.pattern; }))
    origins = loadIndices(offsetof(rt::Slices, origins), 32, slice, /*areConsecutive=*/false);

  auto takeStep = [&](const Tile &step, const Tile &isLive) {
    Scope scope(*this);
    Tile place(builder.add(firstStep, step.scalar()), step.lanes);
    bind(variable, loadCoordinates(place));
    bind(nest.where(), isLive);
    Progress &progress = state.progress[access.number];
    progress.steps = 2;
    if (origins)
      progress.at = builder.choose(isLive, builder.linearize(*origins, builder.index(1), step),
                                   builder.index(0));
    if (access.readTensors.contains(access.pattern)) {
      progress.loadedTensor = access.pattern;
      progress.loaded =
          loadSlots(offsetof(rt::Slices, values), getElementTypeOrSelf(access.pattern), place);
    }
    inside();
    return Values();
  };

  Value fullSteps = fieldOfSlice(offsetof(rt::Slice, fullSteps), word);
  auto fromAfar = [&] {
    Value height = builder.index(schedule.unrolling(slicing.row).steps());
    Value ahead = builder.add(firstStep, builder.divide(prefetchDistance, height));
    return builder.forLoop(builder.index(0), fullSteps, builder.index(1), {},
                           [&](Value step, ValueRange) {
                             prefetch(variable, loadCoordinates(builder.add(ahead, step)));
                             return takeStep(step, builder.boolean(true));
                           });
  };
  auto fromCache = [&] {
    tiledLoop(variable, builder.index(0), fullSteps, Length::Piece,
              [&](const Tile &step) { takeStep(step, builder.boolean(true)); });
    return Values();
  };
  builder.ifElse(schedule.rowReads(variable).empty()
                     ? builder.boolean(false)
                     : builder.unequal(prefetchDistance, builder.index(0)),
                 fromAfar, fromCache);
  if (!isDiagonal && schedule.unrolling(slicing.row).steps() > 1)
    finishLongerRows(fullSteps, takeStep);
}

void Generator::finishLongerRows(Value fullSteps, function_ref<Values(Value, const Tile &)> take) {
  Type word = builder.getI32Type();
  Value steps = fieldOfSlice(offsetof(rt::Slice, steps), word);
  builder.ifThen(builder.less(fullSteps, steps), [&] {
    Tile lengths = loadSlots(offsetof(rt::Slices, lengths), word, slice);
    if (changesByLane(lengths)) {
      builder.forLoop(fullSteps, steps, builder.index(1), {}, [&](Value step, ValueRange) {
        return take(step, builder.apply({builder.toInteger(step, 32), lengths},
                                        [&](ValueRange in) { return builder.less(in[0], in[1]); }));
      });
      return;
    }
    // The rows of a tile go on one by one, as masks for all their vectors would cost more.
    for (auto [row, length] : llvm::enumerate(lengths.parts)) {
      Tile isLive = builder.spread(builder.boolean(false), /*byRow=*/true, /*byLane=*/false);
      isLive.parts[row] = builder.boolean(true);
      builder.forLoop(fullSteps, builder.toIndex(length), builder.index(1), {},
                      [&](Value step, ValueRange) { return take(step, isLive); });
    }
  });
}

Tile Generator::valueOfSlice(Value result, const Tile &position) {
  ReduceOp sum = schedule.slicing->resumable;
  Type flag = builder.getI1Type();
  auto either = [&](size_t field, function_ref<Tile()> ifSet, function_ref<Tile()> otherwise) {
    auto side = [&](function_ref<Tile()> build) {
      Scope scope(*this);
      return Tiles{build()};
    };
    return builder
        .branch(
            fieldOfSlice(field, flag), position.byRow, position.lanes != Motion::Still,
            [&] { return side(ifSet); }, [&] { return side(otherwise); })
        .front();
  };
  Tile start = either(
      offsetof(rt::Slice, resumes),
      [&] {
        return builder.loadTile(getElementTypeOrSelf(result), builder.make<ValuesOp>(result),
                                position, builder.boolean(true));
      },
      [&] { return evaluate(sum.getInits()[0]); });
  Tile partial = reduce(sum, start).front();
  bind(sum.getValues()[0], partial);
  Value stored = schedule.kernel.getStore().getValues()[0];
  if (stored == sum.getValues()[0])
    return partial;
  return either(
      offsetof(rt::Slice, finishes), [&] { return evaluate(stored); }, [&] { return partial; });
}

} // namespace spcc::loops
