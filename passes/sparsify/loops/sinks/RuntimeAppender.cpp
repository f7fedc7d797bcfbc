#include "passes/sparsify/loops/sinks/RuntimeAppender.h"

#include "spcc/sparse_tensor.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::loops {

constexpr StringLiteral kAny = "Any";

static StringRef suffixFor(Type element) {
  if (element.isF32())
    return "F32";
  return element.isF64() ? "F64" : kAny;
}

void RuntimeAppender::prepare(Value /*chunks*/) {
  target = builder.newSparseTensor(kernel.getResult(0).getType(),
                                   isOrdered ? SPCC_EMPTY : SPCC_EMPTY_COO,
                                   builder.words(kernel.getSizes()));
}

void RuntimeAppender::call(StringRef stem, ValueRange coordinates, ValueRange rest) {
  Values arguments{builder.make<HandleOp>(target), builder.words(coordinates)};
  llvm::append_range(arguments, rest);
  builder.call(stem + suffixFor(getElementTypeOrSelf(target)), builder.getI32Type(), arguments);
}

void RuntimeAppender::append(ValueRange coordinates, Value value) {
  if (suffixFor(value.getType()) == kAny) {
    Value address = builder.stack(value.getType());
    builder.store(std::exchange(value, address), address);
  }
  call(isOrdered ? "lexInsert" : "addElt", coordinates, value);
}

void RuntimeAppender::appendExpanded(ValueRange coordinates, ValueRange row) {
  call("expInsert", coordinates, row);
}

Value RuntimeAppender::finish() {
  Value handle = builder.make<HandleOp>(target);
  if (!isOrdered)
    return builder.newSparseTensor(target.getType(), SPCC_FROM_COO, handle);
  Value status = builder.call("endLexInsert", builder.getI32Type(), handle);
  // The arrays have moved, so this is a new value, with a reference of its own.
  builder.call("spcc_rt_retain", nullptr, {builder.context(), handle});
  Value isWhole = builder.equal(status, builder.number(status.getType(), SPCC_OK));
  return builder.make<OwnOp>(target.getType(), builder.select(isWhole, handle, builder.null()));
}

} // namespace spcc::loops
