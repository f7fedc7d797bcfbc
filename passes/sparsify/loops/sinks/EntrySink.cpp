#include "passes/sparsify/kernel/Combiner.h"
#include "passes/sparsify/loops/emit/Vacancy.h"
#include "passes/sparsify/loops/sinks/RuntimeAppender.h"
#include "passes/sparsify/loops/sinks/Sink.h"
#include "runtime/Abi.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::loops {
namespace {

/// Hands each store to an appender as it comes.
class EntrySink : public Sink {
public:
  /// `inRows` if the outermost loops are the result's rows.
  EntrySink(TileBuilder &builder, ComputeOp kernel, std::unique_ptr<Appender> appender, bool inRows)
      : builder(builder), kernel(kernel), appender(std::move(appender)), inRows(inRows),
        lastDimension(formatOf(kernel.getResult(0).getType()).getLevels().back().dimension) {}

  Value sharedVariable() const override {
    ValueRange variables = Nest(kernel).variables();
    bool isApart = appender->isParallel() && !variables.empty() && (!inRows || rowDepth() > 0);
    return isApart ? variables.front() : nullptr;
  }

  size_t rowDepth() const override {
    ComputeOp op = kernel;
    size_t depth = 0;
    for (auto [dimension, coordinate] : llvm::enumerate(op.getStore().getCoordinates()))
      depth += inRows && dimension != lastDimension && !getConstantIntValue(coordinate);
    return depth;
  }

  Value workspaceLength() const override {
    ComputeOp op = kernel;
    return inRows && !op.isMap() && !op->hasAttr(kUniqueAttr) ? op.getSizes()[lastDimension]
                                                              : nullptr;
  }

  void prepare(Value chunks) override { appender->prepare(chunks); }
  void beginChunk(Generator & /*generator*/, Value chunk) override { appender->beginChunk(chunk); }
  void beginRow(Generator & /*generator*/) override { appender->beginRow(); }

  void store(Generator &generator) override {
    Values coordinates = rowCoordinates(generator);
    coordinates[lastDimension] = lastCoordinate(generator);
    appender->append(coordinates, generator.evaluate(kernel.getStore().getValues()[0]).scalar());
  }

  void endRow(Generator &generator) override {
    if (!inRows)
      return;
    Values coordinates = rowCoordinates(generator);
    Value exists = builder.boolean(true);
    for (auto [dimension, own] : llvm::enumerate(kernel.getStore().getCoordinates()))
      if (dimension != lastDimension && !isVariable(own))
        exists = builder.both(
            exists, builder.inRange(coordinates[dimension], kernel.getSizes()[dimension]));
    builder.ifThen(exists, [&] { appender->endRow(coordinates); });
  }
  void endChunk() override { appender->endChunk(); }
  Values finish() override { return {appender->finish()}; }

protected:
  /// With a gap for the last level's.
  Values rowCoordinates(Generator &generator) {
    Values coordinates;
    for (auto [dimension, coordinate] : llvm::enumerate(kernel.getStore().getCoordinates()))
      coordinates.push_back(dimension == lastDimension ? builder.index(0)
                                                       : generator.evaluate(coordinate).scalar());
    return coordinates;
  }

  Value lastCoordinate(Generator &generator) {
    return generator.evaluate(kernel.getStore().getCoordinates()[lastDimension]).scalar();
  }

  TileBuilder &builder;
  ComputeOp kernel;
  std::unique_ptr<Appender> appender;
  bool inRows;
  size_t lastDimension;
};

/// Gathers one row in a dense array, and has the runtime insert the cells that it touched.
class WorkspaceSink : public EntrySink {
public:
  WorkspaceSink(TileBuilder &builder, ComputeOp kernel, std::unique_ptr<Appender> appender,
                Monoid monoid)
      : EntrySink(builder, kernel, std::move(appender), /*inRows=*/true), monoid(monoid) {
    if (Type element = getElementTypeOrSelf(kernel.getResult(0));
        monoid.isSum() && Vacancy::suits(element))
      vacancy.emplace(builder, element);
  }

  void beginChunk(Generator &generator, Value chunk) override {
    inserter = inserterFor(builder, *appender, chunk);
    auto length = [&] {
      return builder.add(kernel.getSizes()[lastDimension], builder.index(rt::kRowSlack));
    };
    cells = generator.scratch(length, vacant().getType(), [&] { return vacant(); });
    isTouched = vacancy ? builder.null() : generator.scratch(length, builder.getI1Type(), [&] {
      return builder.boolean(false);
    });
    touched = generator.scratch(length, builder.getI32Type());
    Value vacantCell = builder.stack(vacant().getType());
    builder.store(vacant(), vacantCell);
    expandedRow = builder.words({cells, vacantCell, isTouched, touched});
  }

  void beginRow(Generator & /*generator*/) override {
    count = std::make_unique<Variable>(builder, builder.index(0));
  }

  void store(Generator &generator) override {
    Value cell = lastCoordinate(generator);
    Value value = generator.evaluate(kernel.getStore().getValues()[0]).scalar();
    Value held = builder.load(vacant().getType(), cells, cell);
    Value wasTouched =
        vacancy ? vacancy->isTaken(held) : builder.load(builder.getI1Type(), isTouched, cell);
    if (vacancy) {
      // Masking, as a select of floats may become a branch.
      Value mask = builder.make<arith::ExtSIOp>(held.getType(), wasTouched);
      Value earlier = vacancy->valueOf(builder.both(held, mask));
      builder.store(vacancy->cellForSum(monoid.combine(builder, earlier, value)), cells, cell);
    } else {
      builder.store(monoid.combine(builder, held, value), cells, cell);
      builder.store(builder.boolean(true), isTouched, cell);
    }
    // No branch: a cell that was already listed is overwritten by the next one.
    Value listed = count->get();
    builder.store(builder.toInteger(cell, 32), touched, listed);
    count->set(builder.add(listed, builder.toIndex(builder.negate(wasTouched))));
  }

  void endRow(Generator &generator) override {
    compress(rowNumber(builder, kernel, rowCoordinates(generator)), count->get());
  }

  void endChunk() override { compress(builder.index(0), builder.index(0)); }

private:
  void compress(Value row, Value entries) {
    builder.callOrExit("spcc_rt_compress_row", {inserter, row, expandedRow, entries});
  }

  Value vacant() { return vacancy ? vacancy->vacant() : monoid.identity(builder); }

  Monoid monoid;
  Value cells;
  /// One of these two says which cells the row has touched.
  std::optional<Vacancy> vacancy;
  Value isTouched;
  Value touched;
  /// The `rt::ExpandedRow` of these arrays.
  Value expandedRow;
  Value inserter;
  std::unique_ptr<Variable> count;
};

} // namespace

/// An `rt::Combine`. Without a monoid, the later value wins.
static Attribute outlineCombiner(ComputeOp kernel, std::optional<Monoid> monoid,
                                 SymbolTable &symbols) {
  MemoryBuilder builder(kernel.getLoc(), kernel.getContext());
  auto parent = kernel->getParentOfType<func::FuncOp>();
  Type pointer = builder.pointerType();
  auto function = func::FuncOp::create(kernel.getLoc(), (parent.getName() + ".combine").str(),
                                       builder.getFunctionType({pointer, pointer}, {}));
  function.setPrivate();
  function->setAttr(kCpuAttr, parent->getAttr(kCpuAttr));
  builder.setInsertionPointToStart(function.addEntryBlock());
  Type element = getElementTypeOrSelf(kernel.getResult(0));
  Value earlier = builder.load(element, function.getArgument(0));
  Value later = builder.load(element, function.getArgument(1));
  builder.store(monoid ? monoid->combine(builder, earlier, later) : later, function.getArgument(0));
  builder.make<func::ReturnOp>();
  return FlatSymbolRefAttr::get(symbols.insert(function));
}

std::unique_ptr<Sink> createEntrySink(TileBuilder &builder, ComputeOp kernel, Storage storage,
                                      SymbolTable &symbols) {
  FormatAttr format = formatOf(kernel.getResult(0).getType());
  std::optional monoid = Monoid::of(kernel.getCombiner());
  bool isUnique = kernel.isMap() || kernel->hasAttr(kUniqueAttr);
  bool inRows =
      isRows(format) && (isUnique ? storesInOrder(kernel, dimensionOrder(format))
                                  : monoid && fillsRowsInOrder(kernel, dimensionOrder(format)));

  std::unique_ptr<Appender> appender;
  if (storage == Storage::Runtime && (inRows || isUnique || (monoid && monoid->isSum())))
    appender = createRuntimeAppender(builder, kernel, inRows);
  else if (inRows)
    appender = createRowsAppender(builder, kernel);
  else
    appender = createListAppender(builder, kernel,
                                  isUnique ? nullptr : outlineCombiner(kernel, monoid, symbols));
  if (inRows && !isUnique && monoid)
    return std::make_unique<WorkspaceSink>(builder, kernel, std::move(appender), *monoid);
  return std::make_unique<EntrySink>(builder, kernel, std::move(appender), inRows);
}

} // namespace spcc::loops
