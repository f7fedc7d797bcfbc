#include "passes/sparsify/plan/Placement.h"

#include "passes/sparsify/kernel/Combiner.h"
#include "passes/sparsify/plan/Estimates.h"
#include "passes/sparsify/plan/SparseValues.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::plan {
namespace {

class Placement {
public:
  explicit Placement(ComputeOp map) : builder(map.getLoc(), map), map(map), copy(builder, map) {}

  /// False if a value may be anything but a sparse operand's element or a zero.
  bool add(Value value) {
    if (auto select = value.getDefiningOp<arith::SelectOp>(); select && map->isAncestor(select))
      return add(select.getTrueValue()) && add(select.getFalseValue());
    auto read = value.getDefiningOp<ReadOp>();
    if (!read || !map->isAncestor(read))
      return isPlainZero(value);
    if (Value source = sparseSourceOf(read.getTensor()))
      return addPart(source, read.getCoordinates());
    Value splat = splatOf(builder, read.getTensor());
    return splat && isPlainZero(splat);
  }

  Value build() {
    if (parts.empty())
      return nullptr;
    double entries = 0;
    for (Value part : parts)
      entries += entryCount(part);
    return makeSparse(
        builder.make<PlaceOp>(map.getResult(0).getType(), parts, offsets, map.getSizes()), entries,
        llvm::any_of(parts, hasImplicitZeros));
  }

private:
  static bool isPlainZero(Value value) {
    return isZero(value) && !matchPattern(value, m_NegZeroFloat());
  }

  bool addPart(Value tensor, ValueRange coordinates) {
    Values corner;
    for (auto [coordinate, own] : llvm::zip(coordinates, map.getStore().getCoordinates())) {
      auto shift = coordinate.getDefiningOp<UnstrideOp>();
      if (!isSame(shift ? shift.getIndex() : coordinate, own))
        return false;
      corner.push_back(shift ? copy(shift.getOffset()) : builder.index(0));
    }
    // A matrix of blocks is copied once, not once for each direction.
    constexpr size_t kMostParts = 64;
    auto inner = tensor.getDefiningOp<PlaceOp>();
    if (!inner || parts.size() + inner.getParts().size() > kMostParts) {
      parts.push_back(tensor);
      llvm::append_range(offsets, corner);
      return true;
    }
    llvm::append_range(parts, inner.getParts());
    for (auto [number, offset] : llvm::enumerate(inner.getOffsets()))
      offsets.push_back(builder.add(corner[number % corner.size()], offset));
    return true;
  }

  Builder builder;
  ComputeOp map;
  Copier copy;
  Values parts;
  Values offsets;
};

} // namespace

Value placeOperands(ComputeOp map) {
  Placement placement(map);
  return map->removeAttr(kPlacesAttr) && placement.add(map.getStore().getValues()[0])
             ? placement.build()
             : nullptr;
}

} // namespace spcc::plan
