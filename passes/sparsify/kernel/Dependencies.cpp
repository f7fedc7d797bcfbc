#include "passes/sparsify/kernel/Dependencies.h"

#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace spcc::kernel {

MutableOperandRange Nest::extents() const {
  if (auto compute = dyn_cast<ComputeOp>(op))
    return compute.getExtentsMutable();
  return cast<ReduceOp>(op).getExtentsMutable();
}

bool isVariable(Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  return argument && isa<ComputeOp, ReduceOp>(argument.getOwner()->getParentOp()) &&
         argument.getParentRegion()->getRegionNumber() == 0;
}

Value extentOf(Value variable) {
  return Nest::of(variable)->getOperand(cast<BlockArgument>(variable).getArgNumber());
}

size_t dimensionOf(ComputeOp map, Value variable) {
  OperandRange coordinates = map.getStore().getCoordinates();
  return llvm::find(coordinates, variable) - coordinates.begin();
}

bool isFollowed(Value variable) {
  return llvm::any_of(variable.getUsers(), [](Operation *user) {
    if (std::optional reference = Reference::of(user))
      return isSparse(reference->tensor);
    return isa<BandOp>(user) &&
           llvm::any_of(user->getUsers(),
                        llvm::IsaPred<StoreOp, TermOp, arith::OrIOp, arith::AndIOp>);
  });
}

std::optional<Reference> Reference::of(Operation *op) {
  if (!isa_and_present<ReadOp, StoredOp>(op))
    return std::nullopt;
  return Reference{op->getOperand(0), op->getOperands().drop_front()};
}

SmallVector<Operation *> sparseReferences(Operation *root) {
  SmallVector<Operation *> found;
  root->walk([&](Operation *op) {
    if (std::optional reference = Reference::of(op); reference && isSparse(reference->tensor))
      found.push_back(op);
  });
  return found;
}

const Dependencies::Variables &Dependencies::of(Value value) {
  if (Operation *op = value.getDefiningOp())
    return of(op);
  const Variables *&entry = known[value.getAsOpaquePointer()];
  if (!entry) {
    Variables &variables = storage.emplace_back();
    if (isVariable(value))
      variables.insert(value);
    entry = &variables;
  }
  return *entry;
}

const Dependencies::Variables &Dependencies::of(Operation *op) {
  if (const Variables *entry = known.lookup(op))
    return *entry;
  Variables variables;
  if (op->getParentOfType<ComputeOp>()) {
    variables = of(ValueRange(op->getOperands()));
    visitUsedValuesDefinedAbove(op->getRegions(),
                                [&](OpOperand *use) { variables.insert_range(of(use->get())); });
  }
  return *(known[op] = &storage.emplace_back(std::move(variables)));
}

Dependencies::Variables Dependencies::of(ValueRange values) {
  Variables variables;
  for (Value value : values)
    variables.insert_range(of(value));
  return variables;
}

Motion Dependencies::motion(Value index, Value variable) {
  if (!has(index, variable))
    return Motion::Still;
  if (index == variable)
    return Motion::Consecutive;
  Operation *op = index.getDefiningOp();
  if (!isa<arith::AddIOp, arith::SubIOp, StrideOp, UnstrideOp>(op) || !index.getType().isIndex())
    return Motion::Other;
  Motion first = motion(op->getOperand(0), variable);
  Motion second = motion(op->getOperand(1), variable);
  bool isUnit = op->getNumOperands() == 2 || isOneInteger(op->getOperand(2));
  if (first == Motion::Consecutive && second == Motion::Still && isUnit)
    return Motion::Consecutive;
  bool adds = isa<arith::AddIOp, StrideOp>(op);
  return adds && first == Motion::Still ? second : Motion::Other;
}

Motion Dependencies::motion(const Reference &reference, Value variable) {
  Motion last = Motion::Still;
  for (const Digit &digit : digitsOf(reference)) {
    if (last != Motion::Still)
      return Motion::Other;
    last = motion(digit.coordinate, variable);
  }
  return last;
}

/// Whether these coordinates start with all of a `regroup` into the tensor's own sizes.
static RegroupOp leadingRegroup(ValueRange coordinates, ArrayRef<int64_t> shape) {
  auto regroup = coordinates.front().getDefiningOp<RegroupOp>();
  if (!regroup || regroup.getNumResults() > coordinates.size())
    return nullptr;
  for (auto [result, size, coordinate, dimension] :
       llvm::zip(regroup.getResults(), regroup.getToSizes(), coordinates, shape))
    if (result != coordinate ||
        getConstantIntValue(size).value_or(ShapedType::kDynamic) != dimension)
      return nullptr;
  return regroup;
}

SmallVector<Digit> digitsOf(const Reference &reference, bool guarded) {
  ArrayRef<int64_t> shape = tensorTypeOf(reference.tensor).getShape();
  SmallVector<Digit> digits;
  for (int64_t dimension = 0; dimension < std::ssize(shape);) {
    ValueRange rest = reference.coordinates.drop_front(dimension);
    if (RegroupOp regroup = leadingRegroup(rest, shape.drop_front(dimension));
        regroup && !guarded) {
      for (auto [index, size] : llvm::zip(regroup.getIndices(), regroup.getFromSizes()))
        digits.push_back({index, size});
      dimension += regroup.getNumResults();
      continue;
    }
    if (shape[dimension] != 1 || guarded)
      digits.push_back({rest.front(), nullptr, dimension});
    ++dimension;
  }
  return digits;
}

} // namespace spcc::kernel
