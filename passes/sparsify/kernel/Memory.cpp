#include "passes/sparsify/kernel/Memory.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace spcc::kernel {

static Type withElement(Type type, Type element) {
  auto vector = dyn_cast<VectorType>(type);
  return vector ? vector.clone(element) : element;
}

Type MemoryBuilder::memoryType(Type type) {
  Type element = getElementTypeOrSelf(type);
  if (auto complex = dyn_cast<ComplexType>(type))
    return LLVM::LLVMArrayType::get(complex.getElementType(), 2);
  if (element.isIndex() || element.isInteger(1))
    return withElement(type, element.isIndex() ? getI64Type() : getI8Type());
  return type;
}

int64_t MemoryBuilder::byteSize(Type element) {
  if (auto complex = dyn_cast<ComplexType>(element))
    return 2 * byteSize(complex.getElementType());
  return element.isIntOrFloat() ? llvm::divideCeil(element.getIntOrFloatBitWidth(), 8) : 8;
}

Value MemoryBuilder::toInteger(Value index, unsigned width) {
  return fold<arith::IndexCastOp>(withElement(index.getType(), getIntegerType(width)), index);
}

Value MemoryBuilder::toIndex(Value integer) {
  return make<arith::IndexCastUIOp>(withElement(integer.getType(), getIndexType()), integer);
}

Value MemoryBuilder::toMemory(Value value) {
  Type element = getElementTypeOrSelf(value);
  if (element.isInteger(1))
    return fold<arith::ExtUIOp>(memoryType(value.getType()), value);
  return element.isIndex() ? toInteger(value) : value;
}

Value MemoryBuilder::fromMemory(Value value, Type type) {
  Type element = getElementTypeOrSelf(type);
  if (element.isInteger(1))
    return unequal(value, zero(value.getType()));
  return element.isIndex() ? toIndex(value) : value;
}

Value MemoryBuilder::at(Value array, Type element, Value position) {
  return make<LLVM::GEPOp>(withElement(position.getType(), pointerType()), memoryType(element),
                           array, ValueRange(toInteger(position)));
}

Value MemoryBuilder::field(Value pointer, size_t byteOffset) {
  return at(pointer, getI8Type(), index(static_cast<int64_t>(byteOffset)));
}

Value MemoryBuilder::load(Type type, Value address) {
  if (auto complex = dyn_cast<ComplexType>(type)) {
    Value real = load(complex.getElementType(), address);
    return make<complex::CreateOp>(type, real, load(real.getType(), address, index(1)));
  }
  unsigned alignment = byteSize(getElementTypeOrSelf(type));
  return fromMemory(make<LLVM::LoadOp>(memoryType(type), address, alignment), type);
}

void MemoryBuilder::store(Value value, Value address) {
  if (isa<ComplexType>(value.getType())) {
    store(fold<complex::ReOp>(value), address);
    store(fold<complex::ImOp>(value), address, index(1));
    return;
  }
  unsigned alignment = byteSize(getElementTypeOrSelf(value));
  make<LLVM::StoreOp>(toMemory(value), address, alignment);
}

Value MemoryBuilder::load(Type element, Value array, Value position) {
  return load(element, at(array, element, position));
}

void MemoryBuilder::store(Value value, Value array, Value position) {
  store(value, at(array, value.getType(), position));
}

Value MemoryBuilder::loadIf(Value condition, Type element, Value array, Value position) {
  if (matchPattern(condition, m_One()))
    return load(element, array, position);
  Value zeros = address(getI64TensorAttr({0, 0}));
  return load(element, select(condition, at(array, element, position), zeros));
}

void MemoryBuilder::fill(Value array, Value begin, Value end, Value value) {
  Type element = value.getType();
  if (matchPattern(value, m_Zero()) || matchPattern(value, m_PosZeroFloat())) {
    Value bytes = multiply(subtract(end, begin), index(byteSize(element)));
    make<LLVM::MemsetOp>(at(array, element, begin), zero(getI8Type()), toInteger(bytes), false);
    return;
  }
  if (element.isIntOrFloat()) {
    constexpr int64_t kLanes = 16;
    Value lanes = make<vector::BroadcastOp>(VectorType::get(kLanes, element), value);
    Value rest = subtract(end, remainder(subtract(end, begin), index(kLanes)));
    forLoop(std::exchange(begin, rest), rest, index(kLanes), {}, [&](Value position, ValueRange) {
      store(lanes, at(array, element, position));
      return Values();
    });
  }
  forLoop(begin, end, index(1), {}, [&](Value position, ValueRange) {
    store(value, array, position);
    return Values();
  });
}

void MemoryBuilder::copy(Value target, Value source, Type element, Value count) {
  make<LLVM::MemcpyOp>(target, source, toInteger(multiply(count, index(byteSize(element)))), false);
}

Value MemoryBuilder::stack(Type type, int64_t count) {
  InsertionGuard guard(*this);
  Block *frame = getInsertionBlock();
  while (!isa<ParallelOp, func::FuncOp>(frame->getParentOp()))
    frame = frame->getParentOp()->getBlock();
  setInsertionPointToStart(frame);
  return make<LLVM::AllocaOp>(pointerType(), memoryType(type), number(getI64Type(), count));
}

Value MemoryBuilder::words(ValueRange values) {
  Value array = stack(getI64Type(), std::ssize(values));
  for (auto [position, value] : llvm::enumerate(values))
    store(value, field(array, position * sizeof(int64_t)));
  return array;
}

Value MemoryBuilder::null() { return make<LLVM::ZeroOp>(pointerType()); }

Value MemoryBuilder::isNotNull(Value pointer) {
  return make<LLVM::ICmpOp>(LLVM::ICmpPredicate::ne, pointer, null());
}

Value MemoryBuilder::call(const Twine &callee, Type result, ValueRange arguments) {
  return make<RuntimeCallOp>(result, getStringAttr(callee), arguments).getResult();
}

void MemoryBuilder::callOrExit(const Twine &callee, ValueRange arguments) {
  make<ExitUnlessOp>(call(callee, getI1Type(), arguments));
}

Value MemoryBuilder::newSparseTensor(Type type, int action, Value source) {
  Value made = call("newSparseTensor", pointerType(),
                    {descriptor(type), number(getI32Type(), action), source});
  return make<OwnOp>(type, call("spcc_rt_adopt", pointerType(), {context(), made}));
}

Value MemoryBuilder::unlikely(Value condition) {
  return make<LLVM::ExpectOp>(condition, boolean(false));
}

Variable::Variable(MemoryBuilder &builder, Value initial)
    : builder(&builder), type(initial.getType()), slot(builder.stack(type)) {
  set(initial);
}

} // namespace spcc::kernel
