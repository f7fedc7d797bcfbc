#include "passes/sparsify/loops/sinks/Appender.h"

#include "runtime/Abi.h"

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

  Value runBuilder() const override { return handle; }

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
    Value row = rowNumber(builder, kernel, coordinates);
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

} // namespace

Value rowNumber(TileBuilder &builder, ComputeOp kernel, ValueRange coordinates) {
  Value row = builder.index(0);
  for (const Level &level : formatOf(kernel.getResult(0).getType()).getLevels().drop_back())
    row = builder.add(builder.multiply(row, kernel.getSizes()[level.dimension]),
                      coordinates[level.dimension]);
  return row;
}

Value inserterFor(TileBuilder &builder, const Appender &appender, Value chunk) {
  Value inserter =
      builder.call("spcc_rt_inserter", builder.pointerType(), {appender.runBuilder(), chunk});
  builder.make<ExitUnlessOp>(builder.isNotNull(inserter));
  return inserter;
}

std::unique_ptr<Appender> createRowsAppender(TileBuilder &builder, ComputeOp kernel) {
  return std::make_unique<RowsAppender>(builder, kernel);
}

std::unique_ptr<Appender> createListAppender(TileBuilder &builder, ComputeOp kernel,
                                             Attribute combine) {
  return std::make_unique<RunAppender>(builder, kernel, "spcc_rt_begin_list", combine);
}

} // namespace spcc::loops
