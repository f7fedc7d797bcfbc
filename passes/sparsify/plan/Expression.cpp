#include "passes/sparsify/plan/Expression.h"

#include "mlir/IR/Iterators.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::plan {

Values rebuild(Builder &builder, Operation *op, ValueRange operands) {
  Operation *copy = builder.clone(*op);
  copy->setOperands(operands);
  return builder.folded(copy);
}

Value isNonzero(Builder &builder, Value number) {
  if (auto type = dyn_cast<ComplexType>(number.getType())) {
    Value real = isNonzero(builder, builder.fold<complex::ReOp>(type.getElementType(), number));
    return builder.either(
        real, isNonzero(builder, builder.fold<complex::ImOp>(type.getElementType(), number)));
  }
  Value zero = builder.zero(number.getType());
  return isa<FloatType>(number.getType())
             ? builder.fold<arith::CmpFOp>(arith::CmpFPredicate::UNE, number, zero)
             : builder.unequal(number, zero);
}

Copier &Copier::map(ValueRange from, ValueRange to) {
  mapping.map(from, to);
  return *this;
}

Value Copier::operator()(Value value) {
  Operation *op = value.getDefiningOp();
  if (mapping.contains(value) || !op || !source->isProperAncestor(op))
    return mapping.lookupOrDefault(value);
  Values operands = all(op->getOperands());
  if (op->getNumRegions() != 0) {
    visitUsedValuesDefinedAbove(op->getRegions(), [&](OpOperand *use) { (*this)(use->get()); });
    builder.clone(*op, mapping);
  } else if (auto read = dyn_cast<ReadOp>(op); read && guardsReads) {
    mapping.map(value, builder.read(operands.front(), ValueRange(operands).drop_front(), true));
  } else {
    mapping.map(op->getResults(), rebuild(builder, op, operands));
  }
  return mapping.lookup(value);
}

Values Copier::all(ValueRange values) {
  return llvm::map_to_vector(values, [&](Value value) { return (*this)(value); });
}

Values extentsOf(Builder &builder, Operation *kernel, ValueRange variables) {
  return Copier(builder, kernel).all(llvm::map_to_vector(variables, extentOf));
}

Value tabulate(Builder &builder, Operation *kernel, ValueRange variables, Value value) {
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPoint(kernel);
  auto body = [&](ValueRange point) {
    return Copier(builder, kernel).map(variables, point).all(value);
  };
  return builder.map(extentsOf(builder, kernel, variables), body).getResult(0);
}

Values inLoopOrder(const Dependencies::Variables &used) {
  Values variables(used.getArrayRef());
  llvm::sort(variables, [](Value left, Value right) {
    if (left.getParentBlock() != right.getParentBlock())
      return left.getParentRegion()->isProperAncestor(right.getParentRegion());
    return cast<BlockArgument>(left).getArgNumber() < cast<BlockArgument>(right).getArgNumber();
  });
  return variables;
}

Values inMemoryOrder(ValueRange values) {
  Dependencies dependencies;
  // How near the end of a dense operand's dimensions each variable stands, from -1.
  DenseMap<Value, int64_t> places;
  for (Operation *op : sliceOf(values)) {
    auto read = dyn_cast<ReadOp>(op);
    if (!read || isSparse(read.getTensor()))
      continue;
    int64_t place = -std::ssize(read.getCoordinates());
    for (Value coordinate : read.getCoordinates()) {
      for (Value variable : dependencies.of(coordinate))
        places[variable] = std::max(places.lookup_or(variable, place), place);
      ++place;
    }
  }
  Values variables = inLoopOrder(dependencies.of(values));
  auto key = [&, order = variables](Value variable) {
    return std::pair(places.lookup_or(variable, -kUnbounded), llvm::find(order, variable));
  };
  llvm::sort(variables, [&](Value left, Value right) { return key(left) < key(right); });
  return variables;
}

SetVector<Operation *> sliceOf(ValueRange values) {
  SetVector<Operation *> slice;
  for (Values pending(values); !pending.empty();) {
    Operation *op = pending.pop_back_val().getDefiningOp();
    if (op && op->getParentOfType<ComputeOp>() && slice.insert(op))
      llvm::append_range(pending, op->getOperands());
  }
  return slice;
}

bool isSame(Value left, Value right) {
  Operation *first = left.getDefiningOp();
  Operation *second = right.getDefiningOp();
  if (left == right || !first || !second || first->getNumResults() != 1 ||
      first->getNumRegions() != 0)
    return left == right;
  return OperationEquivalence::isEquivalentTo(first, second, OperationEquivalence::IgnoreLocations);
}

void setLoops(Nest nest, ValueRange variables) {
  Values kept(variables);
  Values extents = llvm::map_to_vector(kept, extentOf);
  unsigned count = nest.variables().size();
  for (Value variable : kept)
    variable.replaceAllUsesWith(nest.body().addArgument(variable.getType(), variable.getLoc()));
  nest.body().eraseArguments(0, count);
  nest.extents().assign(extents);
}

void eraseDeadCode(Operation *root) {
  root->walk<WalkOrder::PostOrder, ReverseIterator>([&](Operation *op) {
    if (op != root && isOpTriviallyDead(op))
      op->erase();
  });
}

} // namespace spcc::plan
