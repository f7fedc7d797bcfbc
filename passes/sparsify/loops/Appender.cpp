#include "passes/sparsify/loops/Appender.h"

#include "runtime/Abi.h"
#include "spcc/sparse_tensor.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::loops {
namespace {

/// Each chunk fills an `rt::Run`, whose fields it keeps in registers.
class RunAppender : public Appender {
public:
  RunAppender(TileBuilder &builder, ComputeOp kernel, StringRef begin, Attribute combine)
      : builder(builder), kernel(kernel), type(tensorTypeOf(kernel.getResult(0))), begin(begin),
        combine(combine) {}

  bool isParallel() const override { return true; }

  void prepare(Value chunks) override {
    handle =
        builder.call(begin, builder.pointerType(),
                     {builder.context(), builder.descriptor(type), builder.words(kernel.getSizes()),
                      chunks, builder.index(resultNumberOf(kernel.getResult(0)))});
    builder.make<ExitUnlessOp>(builder.isNotNull(handle));
  }

  void beginChunk(Value number) override {
    chunk = number;
    Value runs =
        builder.load(builder.pointerType(), builder.field(handle, offsetof(rt::Builder, runs)));
    run = builder.at(runs, builder.getI8Type(),
                     builder.multiply(chunk, builder.index(sizeof(rt::Run))));
    size = std::make_unique<Variable>(builder, builder.index(0));
    for (Value value : loadArrays())
      arrays.emplace_back(builder, value);
  }

  void append(ValueRange coordinates, Value value) override {
    Value position = size->get();
    builder.ifThen(builder.unlikely(builder.equal(position, arrays[kCapacity].get())), [&] {
      constexpr int64_t kLeastGrowth = 1024;
      endChunk();
      Value capacity = builder.add(builder.add(position, position), builder.index(kLeastGrowth));
      builder.callOrExit("spcc_rt_grow", {handle, chunk, capacity});
      for (auto [array, grown] : llvm::zip(arrays, loadArrays()))
        array.set(grown);
    });
    storeCoordinates(coordinates, arrays[kCoordinates].get(), position);
    builder.store(value, arrays[kValues].get(), position);
    size->set(builder.add(position, builder.index(1)));
  }

  void endChunk() override {
    builder.store(size->get(), builder.field(run, offsetof(rt::Run, size)));
  }

  Value finish() override {
    Value function = combine ? builder.address(combine) : builder.null();
    return builder.make<OwnOp>(
        type, builder.call("spcc_rt_finish", builder.pointerType(), {handle, function}));
  }

protected:
  virtual void storeCoordinates(ValueRange coordinates, Value array, Value position) {
    Value first = builder.multiply(position, builder.index(type.getRank()));
    for (auto [dimension, coordinate] : llvm::enumerate(coordinates))
      builder.store(coordinate, array, builder.add(first, builder.index(dimension)));
  }

  TileBuilder &builder;
  ComputeOp kernel;
  RankedTensorType type;
  Value handle;
  std::unique_ptr<Variable> size;

private:
  enum { kCoordinates, kValues, kCapacity };

  Values loadArrays() {
    return {builder.load(builder.pointerType(), builder.field(run, offsetof(rt::Run, coordinates))),
            builder.load(builder.pointerType(), builder.field(run, offsetof(rt::Run, values))),
            builder.load(builder.getIndexType(), builder.field(run, offsetof(rt::Run, capacity)))};
  }

  StringRef begin;
  Attribute combine;
  Value chunk;
  Value run;
  SmallVector<Variable> arrays;
};

class RowsAppender : public RunAppender {
public:
  RowsAppender(TileBuilder &builder, ComputeOp kernel)
      : RunAppender(builder, kernel, "spcc_rt_begin_rows", nullptr), format(formatOf(type)) {}

  void beginChunk(Value chunk) override {
    RunAppender::beginChunk(chunk);
    lengths = builder.load(builder.pointerType(),
                           builder.field(handle, offsetof(rt::Builder, rowLengths)));
  }

  void beginRow() override { rowBegin = size->get(); }

  void endRow(ValueRange coordinates) override {
    Value row = builder.index(0);
    for (const Level &level : format.getLevels().drop_back())
      row = builder.add(builder.multiply(row, kernel.getSizes()[level.dimension]),
                        coordinates[level.dimension]);
    unsigned width = std::max({format.getPositionWidth(), format.getCoordinateWidth(), 32U});
    builder.store(builder.toInteger(builder.subtract(size->get(), rowBegin), width), lengths, row);
  }

protected:
  void storeCoordinates(ValueRange coordinates, Value array, Value position) override {
    Value last = coordinates[format.getLevels().back().dimension];
    builder.store(builder.toInteger(last, format.getCoordinateWidth()), array, position);
  }

private:
  FormatAttr format;
  Value lengths;
  Value rowBegin;
};

class RuntimeAppender : public Appender {
public:
  RuntimeAppender(TileBuilder &builder, ComputeOp kernel, bool isOrdered)
      : builder(builder), kernel(kernel), type(kernel.getResult(0).getType()),
        isOrdered(isOrdered) {}

  bool isParallel() const override { return false; }

  void prepare(Value /*chunks*/) override {
    target = builder.newSparseTensor(type, isOrdered ? SPCC_EMPTY : SPCC_EMPTY_COO,
                                     builder.words(kernel.getSizes()));
  }

  // A failed insertion shows when the tensor is finished.
  void append(ValueRange coordinates, Value value) override {
    SmallVector<Value> arguments{builder.make<HandleOp>(target), builder.words(coordinates)};
    std::string callee = isOrdered ? "lexInsert" : "addElt";
    if (value.getType().isF32() || value.getType().isF64()) {
      callee += value.getType().isF32() ? "F32" : "F64";
      arguments.push_back(value);
    } else {
      callee += "Any";
      builder.store(value, arguments.emplace_back(builder.stack(value.getType())));
    }
    builder.call(callee, builder.getI32Type(), arguments);
  }

  Value finish() override {
    Value handle = builder.make<HandleOp>(target);
    if (!isOrdered)
      return builder.newSparseTensor(type, SPCC_FROM_COO, handle);
    Value status = builder.call("endLexInsert", builder.getI32Type(), handle);
    // The arrays have moved, so this is a new value, with a reference of its own.
    builder.call("spcc_rt_retain", nullptr, {builder.context(), handle});
    Value isWhole = builder.equal(status, builder.number(status.getType(), SPCC_OK));
    return builder.make<OwnOp>(type, builder.select(isWhole, handle, builder.null()));
  }

private:
  TileBuilder &builder;
  ComputeOp kernel;
  Type type;
  bool isOrdered;
  Value target;
};

} // namespace

std::unique_ptr<Appender> createRowsAppender(TileBuilder &builder, ComputeOp kernel) {
  return std::make_unique<RowsAppender>(builder, kernel);
}

std::unique_ptr<Appender> createListAppender(TileBuilder &builder, ComputeOp kernel,
                                             Attribute combine) {
  return std::make_unique<RunAppender>(builder, kernel, "spcc_rt_begin_list", combine);
}

std::unique_ptr<Appender> createRuntimeAppender(TileBuilder &builder, ComputeOp kernel,
                                                bool isOrdered) {
  return std::make_unique<RuntimeAppender>(builder, kernel, isOrdered);
}

} // namespace spcc::loops
