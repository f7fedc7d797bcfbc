#include "passes/sparsify/loops/emit/Generator.h"
#include "passes/sparsify/loops/emit/Vacancy.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::loops {

static Type positionType(const Access &access) {
  FormatAttr format = formatOf(access.pattern.getType());
  bool isWide = format.getPositionWidth() == 64 || hasBlocks(format);
  return IntegerType::get(format.getContext(), isWide ? 64 : 32);
}

/// The tensor whose values an access's map holds. If null, it holds positions plus one, or zero.
static Value mappedTensor(const Access &access) {
  bool holdsValues = access.readTensors.size() == 1 &&
                     Vacancy::suits(getElementTypeOrSelf(access.readTensors.front()));
  return holdsValues ? access.readTensors.front() : nullptr;
}

Generator::Progress Generator::lookUp(const Access &access, const Progress &progress,
                                      const Tile &coordinate) {
  Value tensor = mappedTensor(access);
  Vacancy vacancy(builder, tensor ? getElementTypeOrSelf(tensor) : nullptr);
  Tile cell = builder.loadTile(tensor ? vacancy.cellType() : positionType(access), progress.map,
                               coordinate, builder.boolean(true));
  Tiles found = builder.applyAll(cell, [&](ValueRange in) {
    if (tensor) {
      Value isTaken = vacancy.isTaken(in[0]);
      Value value = vacancy.valueOf(in[0]);
      return Values{builder.select(isTaken, value, builder.zero(value.getType())), isTaken};
    }
    Value after = builder.toIndex(in[0]);
    return Values{builder.subtract(after, builder.number(after.getType(), 1)),
                  builder.unequal(in[0], builder.zero(in[0].getType()))};
  });
  if (tensor)
    return {progress.steps + 1, {}, found[1], {}, {}, tensor, found[0]};
  return {progress.steps + 1, found[0], found[1]};
}

void Generator::step(const Access &access, const Position &position) {
  Progress &progress = state.progress[access.number];
  progress = {progress.steps + 1, position.at, position.present, position.runEnd};
}

void Generator::stepAll(const Access &access, const Tile &positions) {
  state.progress[access.number] = {static_cast<unsigned>(access.steps.size()), positions,
                                   builder.boolean(true)};
}

Generator::Progress &Generator::advance(const Access &access) {
  while (true) {
    Progress progress = state.progress[access.number];
    if (progress.steps == access.steps.size() || !isBound(access.coordinates[progress.steps]))
      return state.progress[access.number];
    Value source = access.coordinates[progress.steps];
    Tile coordinate = evaluate(source);
    if (progress.map) {
      state.progress[access.number] = lookUp(access, progress, coordinate);
      continue;
    }
    Position child =
        access.walkers[progress.steps]->locate(progress.position(), coordinate.scalar());
    if (access.steps[progress.steps].isFull() && !isVariable(source)) {
      Value size = builder.size(access.pattern, access.steps[progress.steps].dimension);
      child.present = builder.both(child.present, builder.inRange(coordinate.scalar(), size));
    }
    step(access, child);
  }
}

Value Generator::mayHold(Value condition) {
  Operation *op = condition.getDefiningOp();
  Tile known = builder.boolean(true);
  if (state.values.count(condition)) { // NOLINT(bugprone-branch-clone): the order matters
    known = evaluate(condition);
  } else if (isa_and_present<arith::AndIOp, arith::OrIOp>(op)) {
    Value left = mayHold(op->getOperand(0));
    Value right = mayHold(op->getOperand(1));
    return isa<arith::AndIOp>(op) ? builder.both(left, right) : builder.either(left, right);
  } else if (const Access *access = schedule.accesses.of(op); access && isa<StoredOp>(op)) {
    known = advance(*access).present;
  } else if (isBound(condition)) {
    known = evaluate(condition);
  }
  return known.isScalar() ? known.scalar() : builder.boolean(true);
}

void Generator::assume(Value condition) {
  Operation *op = condition.getDefiningOp();
  if (isa_and_present<arith::AndIOp>(op)) {
    assume(op->getOperand(0));
    assume(op->getOperand(1));
    return;
  }
  if (isa_and_present<StoredOp>(op)) {
    Tile &present = advance(*schedule.accesses.of(op)).present;
    if (present.isScalar())
      present = builder.boolean(true);
  }
  if (isBound(condition) && evaluate(condition).isScalar())
    bind(condition, builder.boolean(true));
}

void Generator::withMaps(Nest nest, Value variable, Inside inside) {
  auto vacant = [&](const Access &access) {
    Value tensor = mappedTensor(access);
    return tensor ? Vacancy(builder, getElementTypeOrSelf(tensor)).vacant()
                  : builder.zero(positionType(access));
  };
  auto cellFor = [&](const Access &access, Value position) {
    Value tensor = mappedTensor(access);
    if (!tensor)
      return builder.toInteger(builder.add(position, builder.index(1)),
                               positionType(access).getIntOrFloatBitWidth());
    Type element = getElementTypeOrSelf(tensor);
    return Vacancy(builder, element)
        .cellForAny(builder.load(element, builder.make<ValuesOp>(tensor), position));
  };
  SmallVector<std::pair<const Access *, Fiber>> mapped;
  auto mark = [&](bool isSet) {
    for (auto [access, fiber] : mapped) {
      Walker &walker = *access->walkers.back();
      builder.forLoop(fiber.begin, fiber.end, builder.index(1), {}, [&](Value cursor, ValueRange) {
        builder.store(isSet ? cellFor(*access, walker.position(fiber, cursor)) : vacant(*access),
                      maps[access], walker.coordinate(fiber, cursor));
        return Values();
      });
    }
  };

  Scope scope(*this);
  for (const Access *access : schedule.accesses.within(nest.get())) {
    Progress &progress = advance(*access);
    if (progress.map || progress.steps + 1 != access->steps.size() ||
        access->coordinates.back() == variable || !schedule.usesMap(*access))
      continue;
    Value &map = maps[access];
    if (!map)
      map = scratch([&] { return builder.size(access->pattern, access->steps.back().dimension); },
                    vacant(*access).getType(), [&] { return vacant(*access); });
    progress.map = map;
    mapped.emplace_back(access, access->walkers.back()->children(progress.position()));
  }
  mark(true);
  inside();
  mark(false);
}

} // namespace spcc::loops
