#include "passes/sparsify/loops/emit/Generator.h"
#include "runtime/Abi.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::loops {

constexpr int64_t kLineBytes = 64;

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
        builder.make<LLVM::Prefetch>(builder.field(address, line), /*rw=*/0, /*hint=*/3,
                                     /*cache=*/1);
    }
  }
}

Value Generator::missesCache(const Access &access) {
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPoint(task());
  Value bytes = schedule.columnBytes(builder, access.coordinates.back());
  // A loop that does little for each entry has many of them under way by itself.
  int64_t least = schedule.turned.empty() ? 2 * kLineBytes : kLineBytes;
  if (!access.walkers.back()->isContiguous() || getConstantIntValue(bytes).value_or(least) < least)
    return builder.boolean(false);
  Value &answer = cacheAnswers[&access];
  if (!answer)
    answer = builder.call("spcc_rt_misses_cache", builder.getI1Type(),
                          {builder.make<HandleOp>(access.pattern), bytes});
  return answer;
}

void Generator::prefetchEntries(const Access &access, const Tile &cursor) {
  int64_t count = cursor.isScalar() ? 1 : builder.shape.width;
  for (Value coordinate :
       access.walkers.back()->coordinatesAhead(cursor.scalar(), rt::kPrefetchDistance, count))
    prefetch(access.coordinates.back(), coordinate);
}

} // namespace spcc::loops
