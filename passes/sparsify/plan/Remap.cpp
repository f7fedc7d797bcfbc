#include "passes/sparsify/plan/Remap.h"

#include "passes/sparsify/plan/Estimates.h"
#include "passes/sparsify/plan/SparseValues.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::plan {
namespace {

/// The inverse of one reference's coordinate map.
class Inverse {
public:
  Inverse(ComputeOp kernel, Reference reference)
      : kernel(kernel), tensor(reference.tensor), coordinates(reference.coordinates) {
    for (auto [dimension, coordinate] : llvm::enumerate(coordinates)) {
      Dependencies::Variables found;
      mapped.push_back(!isVariable(coordinate) && canSolve(coordinate, found));
      if (!mapped.back()) {
        moved.push_back({coordinate, dimension});
        continue;
      }
      for (Value variable : found)
        if (solved.insert(variable))
          moved.push_back({variable, std::nullopt});
    }
    // Offsets may have variables of their own, as a convolution's window has.
    for (auto [coordinate, isMapped] : llvm::zip(coordinates, mapped))
      for (Value variable : inLoopOrder(dependencies.of(coordinate)))
        if (isMapped && !solved.contains(variable) && free.insert(variable))
          moved.push_back({variable, std::nullopt});
  }

  bool isNeeded() const { return !solved.empty(); }
  /// Where the kernel finds the same entry in the moved tensor.
  Values movedCoordinates() const {
    return llvm::map_to_vector(moved, [](const Dimension &each) { return each.coordinate; });
  }

  Value moveEntries(Builder &builder) {
    Values sourceSizes = builder.sizes(tensor);
    Values sizes;
    for (const Dimension &each : moved)
      sizes.push_back(each.kept ? sourceSizes[*each.kept]
                                : extentsOf(builder, kernel, each.coordinate).front());
    Values extents = sourceSizes;
    std::optional pulled = pulledDimension();
    if (pulled)
      extents[*pulled] = extentsOf(builder, kernel, rowVariable(*pulled)).front();
    llvm::append_range(extents, extentsOf(builder, kernel, free.getArrayRef()));
    auto entry = [&](ValueRange variables) { return entryAt(builder, variables, sizes, pulled); };
    ComputeOp scatter =
        builder.scatter(extents, sizes, builder.zero(getElementTypeOrSelf(tensor)), entry, nullptr);
    scatter->setAttr(kUniqueAttr, builder.getUnitAttr());
    return makeSparse(scatter, entryCount(tensor) * pointCount(free.getArrayRef()),
                      hasImplicitZeros(tensor));
  }

private:
  /// The source's first dimension, if it is dense and a slice picks its rows. The scatter then
  /// goes to just those rows.
  std::optional<size_t> pulledDimension() {
    Level outermost = formatOf(tensor.getType()).getLevels().front();
    size_t dimension = outermost.dimension;
    auto stride = coordinates[dimension].getDefiningOp<StrideOp>();
    // The format of what the plan makes is not settled yet.
    bool isDense = outermost.kind == SPCC_DENSE && outermost.part == SPCC_WHOLE &&
                   !isa_and_present<ComputeOp, PlaceOp>(tensor.getDefiningOp());
    if (isDense && stride && mapped[dimension] && isDirect(stride) &&
        dependencies.of(stride->getOperands().drop_front()).empty() &&
        llvm::count(coordinates, stride.getResult()) == 1)
      return dimension;
    return std::nullopt;
  }

  Value rowVariable(size_t dimension) {
    return coordinates[dimension].getDefiningOp<StrideOp>().getIndex();
  }

  /// Whether an offset or a step is known without looking at any tensor's elements.
  bool isPlain(Value value) {
    Operation *op = value.getDefiningOp();
    if (!op || dependencies.of(value).empty())
      return true;
    return !Reference::of(op) &&
           llvm::all_of(op->getOperands(), [&](Value v) { return isPlain(v); });
  }

  bool canSolve(Value coordinate, Dependencies::Variables &found) {
    if (isVariable(coordinate)) {
      found.insert(coordinate);
      return true;
    }
    Operation *op = coordinate.getDefiningOp();
    if (dependencies.of(coordinate).empty())
      return false;
    if (auto regroup = dyn_cast<RegroupOp>(op))
      return hasAllResults(regroup) && llvm::all_of(regroup.getIndices(), [&](Value index) {
               return dependencies.of(index).empty() || canSolve(index, found);
             });
    return isa<StrideOp, UnstrideOp>(op) && isPlain(op->getOperand(1)) &&
           canSolve(op->getOperand(unknownOf(op)), found);
  }

  /// A stride whose index is fixed moves with its offset.
  unsigned unknownOf(Operation *stride) {
    return isa<StrideOp>(stride) && dependencies.of(stride->getOperand(0)).empty() ? 1 : 0;
  }

  bool hasAllResults(RegroupOp regroup) {
    return llvm::all_of(regroup.getResults(),
                        [&](Value r) { return llvm::is_contained(coordinates, r); });
  }

  /// Tells `known` the variables for which `unknown` has this value.
  void solve(Builder &builder, Copier &known, Value unknown, Value value, ValueRange source) {
    Operation *op = unknown.getDefiningOp();
    if (dependencies.of(unknown).empty())
      return;
    if (!op) {
      if (known(unknown) == unknown)
        known.map(unknown, value);
    } else if (auto regroup = dyn_cast<RegroupOp>(op)) {
      auto digits = llvm::map_to_vector(regroup.getResults(), [&](Value result) {
        return source[llvm::find(coordinates, result) - coordinates.begin()];
      });
      auto back = builder.make<RegroupOp>(regroup.getIndices().getTypes(), digits,
                                          known.all(regroup.getToSizes()),
                                          known.all(regroup.getFromSizes()));
      for (auto [index, result] : llvm::zip(regroup.getIndices(), back.getResults()))
        solve(builder, known, index, result, source);
    } else {
      solve(builder, known, op->getOperand(unknownOf(op)), undoStride(builder, known, op, value),
            source);
    }
  }

  Value undoStride(Builder &builder, Copier &known, Operation *op, Value value) {
    Value step = known(op->getOperand(2));
    if (unknownOf(op) == 1)
      return builder.subtract(value, builder.multiply(known(op->getOperand(0)), step));
    Value offset = known(op->getOperand(1));
    return isa<StrideOp>(op) ? builder.fold<UnstrideOp>(value, offset, step)
                             : builder.fold<StrideOp>(value, offset, step);
  }

  Builder::Entry entryAt(Builder &builder, ValueRange variables, ValueRange sizes,
                         std::optional<size_t> pulled) {
    Values source = variables.take_front(coordinates.size());
    Copier known(builder, kernel);
    known.map(free.getArrayRef(), variables.drop_front(source.size()));
    if (pulled)
      source[*pulled] = known.map(rowVariable(*pulled), source[*pulled])(coordinates[*pulled]);
    for (auto [coordinate, isMapped, value] : llvm::zip(coordinates, mapped, source))
      if (isMapped)
        solve(builder, known, coordinate, value, source);

    // An entry counts if the solution is in range and leads back to it.
    Builder::Entry entry{{builder.read(tensor, source, /*guarded=*/pulled.has_value())},
                         {},
                         builder.make<StoredOp>(tensor, source)};
    for (auto [each, size] : llvm::zip(moved, sizes)) {
      entry.coordinates.push_back(each.kept ? source[*each.kept] : known(each.coordinate));
      if (!each.kept && solved.contains(each.coordinate))
        entry.where = builder.both(entry.where, builder.inRange(entry.coordinates.back(), size));
    }
    for (auto [coordinate, isMapped, value] : llvm::zip(coordinates, mapped, source))
      if (isMapped && !isDirect(coordinate))
        entry.where = builder.both(entry.where, builder.equal(known(coordinate), value));
    return entry;
  }

  /// Whether one map stands between variables and this coordinate, so that being in range is
  /// enough.
  bool isDirect(Value coordinate) {
    Operation *op = coordinate.getDefiningOp();
    auto regroup = dyn_cast<RegroupOp>(op);
    return llvm::all_of(regroup ? regroup.getIndices() : op->getOperands().take_front(),
                        [&](Value index) {
                          return isVariable(index) && llvm::count_if(coordinates, [&](Value other) {
                                                        return other.getDefiningOp() != op &&
                                                               dependencies.has(other, index);
                                                      }) == 0;
                        });
  }

  ComputeOp kernel;
  Value tensor;
  Values coordinates;
  Dependencies dependencies;
  /// For each dimension of the source: whether its coordinate is replaced by variables.
  SmallVector<bool> mapped;
  Dependencies::Variables solved;
  Dependencies::Variables free;
  /// Of the moved tensor.
  struct Dimension {
    Value coordinate;
    /// The source's dimension, if this is that one unchanged.
    std::optional<size_t> kept;
  };
  SmallVector<Dimension> moved;
};

} // namespace

void remapSparseReferences(ComputeOp kernel) {
  SmallVector<std::pair<Values, Value>> made;
  for (Operation *op : sparseReferences(kernel)) {
    Values key(op->getOperands());
    Inverse inverse(kernel, {key.front(), ValueRange(key).drop_front()});
    if (!inverse.isNeeded())
      continue;
    Builder builder(op->getLoc(), kernel);
    auto *found = llvm::find_if(made, [&](const auto &pair) { return pair.first == key; });
    if (found == made.end())
      found = &made.emplace_back(key, inverse.moveEntries(builder));
    Values operands{found->second};
    llvm::append_range(operands, inverse.movedCoordinates());
    op->setOperands(operands);
    if (auto read = dyn_cast<ReadOp>(op);
        read && llvm::all_of(inverse.movedCoordinates(), isVariable))
      read.setGuarded(false);
  }
}

} // namespace spcc::plan
