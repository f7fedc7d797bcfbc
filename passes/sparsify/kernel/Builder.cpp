#include "passes/sparsify/kernel/Builder.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace spcc::kernel {

using Predicate = arith::CmpIPredicate;

Values Builder::folded(Operation *op) {
  Values results;
  if (op->hasTrait<OpTrait::ConstantLike>() || failed(tryFold(op, results)) || results.empty())
    return op->getResults();
  op->erase();
  return results;
}

Value Builder::index(int64_t value) { return make<arith::ConstantIndexOp>(value); }

Value Builder::boolean(bool value) { return make<arith::ConstantOp>(getBoolAttr(value)); }

Value Builder::number(Type type, int64_t value) {
  Type element = getElementTypeOrSelf(type);
  if (auto complex = dyn_cast<ComplexType>(element)) {
    Type part = complex.getElementType();
    return make<complex::ConstantOp>(
        type, getArrayAttr({getFloatAttr(part, static_cast<double>(value)), getZeroAttr(part)}));
  }
  TypedAttr scalar = isa<FloatType>(element)
                         ? TypedAttr(getFloatAttr(element, static_cast<double>(value)))
                         : getIntegerAttr(element, value);
  if (auto vector = dyn_cast<VectorType>(type))
    return make<arith::ConstantOp>(DenseElementsAttr::get(vector, scalar));
  return make<arith::ConstantOp>(scalar);
}

Value Builder::doubleOf(double value) { return make<arith::ConstantOp>(getF64FloatAttr(value)); }

Value Builder::toDouble(Value index) {
  return fold<arith::SIToFPOp>(getF64Type(), fold<arith::IndexCastOp>(getI64Type(), index));
}

Value Builder::add(Value left, Value right) { return fold<arith::AddIOp>(left, right); }
Value Builder::subtract(Value left, Value right) { return fold<arith::SubIOp>(left, right); }
Value Builder::multiply(Value left, Value right) { return fold<arith::MulIOp>(left, right); }
Value Builder::minimum(Value left, Value right) { return fold<arith::MinSIOp>(left, right); }
Value Builder::maximum(Value left, Value right) { return fold<arith::MaxSIOp>(left, right); }
Value Builder::divide(Value left, Value right) { return fold<arith::DivUIOp>(left, right); }
Value Builder::remainder(Value left, Value right) { return fold<arith::RemUIOp>(left, right); }
Value Builder::both(Value left, Value right) { return fold<arith::AndIOp>(left, right); }
Value Builder::either(Value left, Value right) { return fold<arith::OrIOp>(left, right); }

Value Builder::less(Value left, Value right) {
  return fold<arith::CmpIOp>(Predicate::slt, left, right);
}

Value Builder::equal(Value left, Value right) {
  return fold<arith::CmpIOp>(Predicate::eq, left, right);
}

Value Builder::unequal(Value left, Value right) {
  return fold<arith::CmpIOp>(Predicate::ne, left, right);
}

Value Builder::inRange(Value coordinate, Value size) {
  return fold<arith::CmpIOp>(Predicate::ult, coordinate, size);
}

Value Builder::product(ValueRange factors) {
  Value result = index(1);
  for (Value factor : factors)
    result = multiply(result, factor);
  return result;
}

Value Builder::negate(Value condition) {
  return fold<arith::XOrIOp>(condition, number(condition.getType(), 1));
}

Value Builder::select(Value condition, Value ifTrue, Value ifFalse) {
  return fold<arith::SelectOp>(condition, ifTrue, ifFalse);
}

Value Builder::size(Value tensor, int64_t dimension) { return fold<SizeOp>(tensor, dimension); }

Values Builder::sizes(Value tensor) {
  return llvm::map_to_vector(llvm::seq(tensorTypeOf(tensor).getRank()),
                             [&](int64_t dimension) { return size(tensor, dimension); });
}

RankedTensorType Builder::tensorType(ValueRange sizes, Type element) {
  auto shape = llvm::map_to_vector(sizes, [](Value size) {
    int64_t known = getConstantIntValue(size).value_or(-1);
    return known < 0 ? ShapedType::kDynamic : known;
  });
  return RankedTensorType::get(shape, element);
}

Value Builder::read(Value tensor, ValueRange coordinates, bool guarded) {
  return fold<ReadOp>(tensor, coordinates, guarded);
}

Block *Builder::enter(Region &region, TypeRange arguments) {
  return createBlock(&region, {}, arguments, SmallVector<Location>(arguments.size(), getLoc()));
}

void Builder::fillCombiner(Region &region, TypeRange types, Combiner combiner) {
  InsertionGuard guard(*this);
  ValueRange arguments =
      enter(region, llvm::to_vector(llvm::concat<Type>(types, types)))->getArguments();
  make<YieldOp>(combiner(arguments.take_front(types.size()), arguments.drop_front(types.size())));
}

ComputeOp Builder::map(ValueRange sizes, Body body) {
  auto entry = [&](ValueRange variables) {
    return Entry{.values = body(variables), .coordinates = variables};
  };
  return scatter(sizes, sizes, {}, entry, nullptr);
}

ComputeOp Builder::scatter(ValueRange extents, ValueRange sizes, ValueRange inits, EntryBody body,
                           Combiner combiner) {
  // The body decides the result types, so it is built before its op. It stands
  // in a region meanwhile, where it can be told from the code around it.
  auto draft = make<ComputeOp>(TypeRange(), extents, sizes, inits);
  SmallVector<Type> elements;
  {
    InsertionGuard guard(*this);
    Entry entry = body(enter(draft.getBody(), extents.getTypes())->getArguments());
    make<StoreOp>(entry.values, entry.coordinates, entry.where ? entry.where : boolean(true));
    llvm::append_range(elements, ValueRange(entry.values).getTypes());
  }
  auto types = llvm::map_to_vector(elements, [&](Type e) -> Type { return tensorType(sizes, e); });
  auto op = make<ComputeOp>(types, extents, sizes, inits);
  op.getBody().takeBody(draft.getBody());
  draft.erase();
  if (combiner)
    fillCombiner(op.getCombiner(), elements, combiner);
  return op;
}

ReduceOp Builder::reduceWhere(ValueRange extents, ValueRange inits, EntryBody body,
                              Combiner combiner) {
  auto op = make<ReduceOp>(inits.getTypes(), getIndexType(), extents, inits);
  fillCombiner(op.getCombiner(), inits.getTypes(), combiner);
  InsertionGuard guard(*this);
  Entry entry = body(enter(op.getBody(), extents.getTypes())->getArguments());
  make<TermOp>(entry.values, entry.where ? entry.where : boolean(true));
  return op;
}

Values Builder::reduce(ValueRange extents, ValueRange inits, Body body, Combiner combiner) {
  auto entry = [&](ValueRange variables) { return Entry{.values = body(variables)}; };
  return reduceWhere(extents, inits, entry, combiner).getValues();
}

Value Builder::reduceAlone(ValueRange extents, Value init, Body body, Combiner combiner) {
  ComputeOp kernel = map({}, [&](ValueRange) { return reduce(extents, init, body, combiner); });
  return read(kernel.getResult(0), {});
}

Values Builder::forLoop(Value begin, Value end, Value step, ValueRange carried, Step body) {
  auto loop =
      make<scf::ForOp>(begin, end, step, carried, [](OpBuilder &, Location, Value, ValueRange) {});
  InsertionGuard guard(*this);
  setInsertionPointToEnd(loop.getBody());
  make<scf::YieldOp>(body(loop.getInductionVar(), loop.getRegionIterArgs()));
  return loop.getResults();
}

Values Builder::whileLoop(ValueRange carried, function_ref<Value(ValueRange)> condition,
                          Body body) {
  auto loop = make<scf::WhileOp>(carried.getTypes(), carried);
  InsertionGuard guard(*this);
  ValueRange before = enter(loop.getBefore(), carried.getTypes())->getArguments();
  make<scf::ConditionOp>(condition(before), before);
  make<scf::YieldOp>(body(enter(loop.getAfter(), carried.getTypes())->getArguments()));
  return loop.getResults();
}

Values Builder::ifElse(Value condition, function_ref<Values()> ifTrue,
                       function_ref<Values()> ifFalse) {
  if (matchPattern(condition, m_One()))
    return ifTrue();
  if (matchPattern(condition, m_Zero()))
    return ifFalse();
  auto draft = make<scf::IfOp>(TypeRange(), condition, /*addThenBlock=*/false,
                               /*addElseBlock=*/false);
  auto fill = [&](Region &region, function_ref<Values()> side) {
    InsertionGuard guard(*this);
    enter(region, {});
    return make<scf::YieldOp>(side());
  };
  fill(draft.getThenRegion(), ifTrue);
  scf::YieldOp last = fill(draft.getElseRegion(), ifFalse);
  auto op = make<scf::IfOp>(last.getOperandTypes(), condition, /*addThenBlock=*/false,
                            /*addElseBlock=*/false);
  op.getThenRegion().takeBody(draft.getThenRegion());
  op.getElseRegion().takeBody(draft.getElseRegion());
  draft.erase();
  return op.getResults();
}

void Builder::ifThen(Value condition, function_ref<void()> ifTrue) {
  auto run = [&] {
    ifTrue();
    return Values();
  };
  ifElse(condition, run, [] { return Values(); });
}

} // namespace spcc::kernel
