#include "passes/sparsify/loops/emit/Generator.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::loops {

/// For reading, into the first-level cache.
static void request(TileBuilder &builder, Value address) {
  builder.make<LLVM::Prefetch>(address, /*rw=*/0, /*hint=*/3, /*cache=*/1);
}

void Generator::prefetch(Value variable, const Tile &ahead) {
  constexpr int64_t kMostBytes = 1024;
  for (ReadOp read : schedule.rowReads(variable)) {
    Scope scope(*this);
    bind(variable, ahead);
    // Loops that have yet to start will go through the whole row.
    int64_t count = int64_t{builder.shape.vectors} * builder.shape.width;
    for (Value coordinate : read.getCoordinates())
      if (!isBound(coordinate)) {
        count = getConstantIntValue(extentOf(coordinate)).value_or(kLineBytes);
        bind(coordinate, builder.index(0));
      }
    int64_t bytes = std::min(count * TileBuilder::byteSize(read.getType()), kMostBytes);
    auto [array, offset] = placeOf(read);
    if (offset.lanes == Motion::Other)
      continue;
    for (Value first : offset.parts) {
      Value address = builder.at(array, read.getType(), first);
      for (int64_t line = 0; line < bytes; line += kLineBytes)
        request(builder, builder.field(address, line));
    }
  }
}

Value Generator::distanceFor(const Access &access) {
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPoint(task());
  Value bytes = schedule.columnBytes(builder, access.coordinates.back());
  // A loop that does little for each entry has many of them under way by itself.
  int64_t least = schedule.turned.empty() ? 2 * kLineBytes : kLineBytes;
  if (!access.walkers.back()->isContiguous() || getConstantIntValue(bytes).value_or(least) < least)
    return builder.index(0);
  Value &answer = prefetchDistances[&access];
  if (!answer)
    answer = builder.call("spcc_rt_prefetch_distance", builder.getIndexType(),
                          {builder.make<HandleOp>(access.pattern), bytes});
  return answer;
}

void Generator::prefetchEntries(const Access &access, const Tile &cursor, Value distance) {
  int64_t count = cursor.isScalar() ? 1 : builder.shape.width;
  for (Value coordinate : access.walkers.back()->coordinatesAhead(cursor.scalar(), distance, count))
    prefetch(access.coordinates.back(), coordinate);
}

void Generator::prefetchFibers(const Access &access, Value cursor) {
  constexpr int64_t kDistance = 6;
  constexpr int64_t kManyRows = 4096;
  Value variable = access.coordinates.back();
  // A reduction does so little for each entry that this would slow it as often as not.
  if (!access.walkers.back()->isContiguous() || knownExtent(variable) < kManyRows ||
      isa<ReduceOp>(Nest::of(variable).get()))
    return;
  for (const Access *other : schedule.accesses.within(Nest::of(variable).get())) {
    if (other->steps.size() != 2 || other->coordinates.front() != variable ||
        other->steps.front().kind != Step::Kind::Dense || !other->walkers.back()->isContiguous() ||
        isBound(other->coordinates.back()))
      continue;
    Value row =
        access.walkers.back()->coordinatesAhead(cursor, builder.index(kDistance), 1).front();
    Value first = other->walkers.back()->loadPosition(row, builder.boolean(true));
    Type coordinate =
        builder.getIntegerType(formatOf(other->pattern.getType()).getCoordinateWidth());
    Value coordinates = builder.make<CoordinatesOp>(other->pattern, other->steps.back().level);
    request(builder, builder.at(coordinates, coordinate, first));
    for (Value tensor : other->readTensors)
      request(builder,
              builder.at(builder.make<ValuesOp>(tensor), getElementTypeOrSelf(tensor), first));
  }
}

void Generator::prefetchNextRows(ReadOp read, const Tile &offset) {
  Value step = read.getCoordinates().back();
  int64_t rows = builder.shape.rows;
  Value ahead =
      builder.add(builder.multiply(evaluate(extentOf(step)).scalar(), builder.index(rows)),
                  builder.multiply(evaluate(step).scalar(), builder.index(rows - 1)));
  request(builder, builder.at(builder.make<ValuesOp>(read.getTensor()), read.getType(),
                              builder.add(offset.parts.front(), ahead)));
}

} // namespace spcc::loops
