#include "passes/rewrite/Edits.h"
#include "passes/rewrite/Passes.h"
#include "passes/rewrite/derived/Derived.h"

using namespace mlir;
using namespace spcc::hlo;

namespace spcc::rewrite {

#define GEN_PASS_DEF_FLATTENTUPLES
#include "passes/rewrite/Passes.h.inc"

namespace {

SmallVector<Type> flatten(TypeRange types) {
  SmallVector<Type> flat;
  for (Type type : types) {
    if (auto tuple = dyn_cast<TupleType>(type))
      tuple.getFlattenedTypes(flat);
    else
      flat.push_back(type);
  }
  return flat;
}

bool hasTuple(TypeRange types) { return llvm::any_of(types, llvm::IsaPred<TupleType>); }

class Flattener {
public:
  LogicalResult run(func::FuncOp function) {
    if (failed(visit(function.getBody())))
      return failure();
    function.setType(FunctionType::get(function.getContext(), flatten(function.getArgumentTypes()),
                                       flatten(function.getResultTypes())));
    for (Operation *op : llvm::reverse(replaced))
      op->erase();
    for (Block *block : blocks)
      block->eraseArguments([](Value argument) { return isa<TupleType>(argument.getType()); });
    return success();
  }

private:
  LogicalResult visit(Region &region) {
    Block &block = region.front();
    if (hasTuple(block.getArgumentTypes()))
      blocks.push_back(&block);
    for (BlockArgument argument : llvm::to_vector(block.getArguments())) {
      if (!isa<TupleType>(argument.getType()))
        continue;
      Values &tensors = parts[argument];
      for (Type type : flatten(argument.getType()))
        tensors.push_back(block.insertArgument(argument.getArgNumber(), type, argument.getLoc()));
    }
    for (Operation &op : block) {
      for (Region &inner : op.getRegions())
        if (failed(visit(inner)))
          return failure();
      if (!visit(&op))
        return failure();
    }
    return success();
  }

  bool visit(Operation *op) {
    Check check(op);
    StringRef kind = isa<DerivedOp>(op) ? nameOf(op) : "";
    if (kind == "tuple")
      return check.types("the result", op->getResultTypes(),
                         TupleType::get(op->getContext(), op->getOperandTypes())) &&
             replace(op, partsOf(op->getOperands()));
    if (kind == "get_tuple_element")
      return visitElement(cast<DerivedOp>(op));
    if (!hasTuple(op->getOperandTypes()) && !hasTuple(op->getResultTypes()))
      return true;
    return check.that(kind.empty() || kind == "fusion" || passesThrough(kind),
                      "cannot take or give a tuple") &&
           replace(op, rebuild(op, partsOf(op->getOperands()), flatten(op->getResultTypes()))
                           ->getResults());
  }

  bool visitElement(DerivedOp op) {
    Check check(op);
    auto tuple = dyn_cast<TupleType>(op.getOperand(0).getType());
    int64_t index = op.getOptions().getAs<IntegerAttr>("index").getInt();
    if (!check.that(tuple != nullptr, "the operand must be a tuple") ||
        !check.dimension("index", index, tuple.size()) ||
        !check.types("the result", op.getResultTypes(), tuple.getType(index)))
      return false;
    Values tensors = partsOf(op.getOperands());
    return replace(
        op, ValueRange(tensors).drop_front(flatten(tuple.getTypes().take_front(index)).size()));
  }

  Values partsOf(ValueRange values) const {
    Values tensors;
    for (Value value : values) {
      if (isa<TupleType>(value.getType()))
        tensors.append(parts.at(value));
      else
        tensors.push_back(value);
    }
    return tensors;
  }

  /// Deals tensors out to an op's results.
  bool replace(Operation *op, ValueRange tensors) {
    for (Value result : op->getResults()) {
      size_t count = flatten(result.getType()).size();
      if (isa<TupleType>(result.getType()))
        parts[result] = tensors.take_front(count);
      else
        replaceValue(result, tensors.front());
      tensors = tensors.drop_front(count);
    }
    replaced.push_back(op);
    return true;
  }

  DenseMap<Value, Values> parts;
  SmallVector<Operation *> replaced;
  SmallVector<Block *> blocks;
};

struct FlattenTuples : impl::FlattenTuplesBase<FlattenTuples> {
  void runOnOperation() override {
    for (func::FuncOp function : publicFunctions(getOperation())) {
      if (failed(Flattener().run(function)))
        return signalPassFailure();
      // The parts of a tuple may agree with its type without being equal to it.
      convertResults(function);
    }
  }
};

} // namespace
} // namespace spcc::rewrite
