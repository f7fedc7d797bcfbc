#include "passes/sparsify/loops/sinks/RuntimeAppender.h"

#include "spcc/sparse_tensor.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::loops {
namespace {

constexpr StringLiteral kAny = "Any";

StringRef suffixFor(Type element) {
  if (element.isF32())
    return "F32";
  return element.isF64() ? "F64" : kAny;
}

class RuntimeAppender : public Appender {
public:
  RuntimeAppender(TileBuilder &builder, ComputeOp kernel, bool inRows)
      : builder(builder), kernel(kernel), inRows(inRows), isList(!inRows && !kernel.isMap()) {}

  bool isParallel() const override { return inRows; }

  void prepare(Value chunks) override {
    Value result = kernel.getResult(0);
    target = builder.newSparseTensor(result.getType(), isList ? SPCC_EMPTY_COO : SPCC_EMPTY,
                                     builder.words(kernel.getSizes()));
    if (!inRows)
      return;
    rows = builder.call("spcc_rt_share_rows", builder.pointerType(),
                        {builder.context(), builder.make<HandleOp>(target), chunks,
                         builder.index(resultNumberOf(result))});
    builder.make<ExitUnlessOp>(builder.isNotNull(rows));
  }

  Value runBuilder() const override { return rows; }

  void beginChunk(Value chunk) override {
    receiver = inRows ? inserterFor(builder, *this, chunk) : builder.make<HandleOp>(target);
  }

  void append(ValueRange coordinates, Value value) override {
    StringRef suffix = suffixFor(value.getType());
    if (suffix == kAny) {
      Value address = builder.stack(value.getType());
      builder.store(std::exchange(value, address), address);
    }
    builder.call((isList ? "addElt" : "lexInsert") + suffix, builder.getI32Type(),
                 {receiver, builder.words(coordinates), value});
  }

  Value finish() override {
    Value handle = builder.make<HandleOp>(target);
    if (isList)
      return builder.newSparseTensor(target.getType(), SPCC_FROM_COO, handle);
    Value status = builder.call("endLexInsert", builder.getI32Type(), handle);
    // The arrays have moved, so this is a new value, with a reference of its own.
    builder.call("spcc_rt_retain", nullptr, {builder.context(), handle});
    Value isWhole = builder.equal(status, builder.number(status.getType(), SPCC_OK));
    return builder.make<OwnOp>(target.getType(), builder.select(isWhole, handle, builder.null()));
  }

private:
  TileBuilder &builder;
  ComputeOp kernel;
  bool inRows;
  bool isList;
  Value target;
  Value rows;
  /// What this chunk's entries are given to.
  Value receiver;
};

} // namespace

std::unique_ptr<Appender> createRuntimeAppender(TileBuilder &builder, ComputeOp kernel,
                                                bool inRows) {
  return std::make_unique<RuntimeAppender>(builder, kernel, inRows);
}

} // namespace spcc::loops
