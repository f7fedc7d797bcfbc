#include "passes/sparsify/kernel/Combiner.h"
#include "passes/sparsify/loops/Passes.h"
#include "passes/sparsify/loops/Pull.h"
#include "passes/sparsify/loops/RareCases.h"
#include "passes/sparsify/loops/ScalarOps.h"
#include "passes/sparsify/loops/Sink.h"
#include "passes/sparsify/loops/Threads.h"
#include "passes/sparsify/loops/Unions.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::loops {

#define GEN_PASS_DEF_GENERATELOOPS
#include "passes/sparsify/loops/Passes.h.inc"

/// Runs a reduction that no loop encloses on all threads. Each chunk leaves its
/// value and count in memory, and they are combined in the order of the chunks.
static Values reduceInParallel(TileBuilder &builder, Schedule &schedule, ReduceOp reduce,
                               const Monoid &monoid, Value chunks,
                               const DenseMap<Value, Value> &known) {
  Type element = reduce.getValues()[0].getType();
  auto array = [&](Type type) -> Value {
    return builder.make<AllocOp>(Builder::tensorType(chunks, type), chunks, nullptr);
  };
  Value values = array(element);
  Value counts = array(builder.getI64Type());
  inParallel(builder, chunks, [&](Value chunk, Value worker) {
    Generator generator(builder, schedule, worker,
                        shareOf(builder, schedule, reduce.getVariables().front(), chunk, chunks));
    for (auto [result, value] : known)
      generator.bind(result, value);
    Value init = generator.evaluate(reduce.getInits()[0]).scalar();
    Tiles partial = generator.reduce(reduce, {builder.select(builder.equal(chunk, builder.index(0)),
                                                             init, monoid.identity(builder))});
    builder.store(partial[0].scalar(), builder.make<ValuesOp>(values), chunk);
    builder.store(partial[1].scalar(), builder.make<ValuesOp>(counts), chunk);
  });
  auto add = [&](Value chunk, ValueRange total) {
    Value value = builder.load(element, builder.make<ValuesOp>(values), chunk);
    Value count = builder.load(builder.getIndexType(), builder.make<ValuesOp>(counts), chunk);
    return Values{monoid.combine(builder, total[0], value), builder.add(total[1], count)};
  };
  return builder.forLoop(builder.index(0), chunks, builder.index(1),
                         {monoid.identity(builder), builder.index(0)}, add);
}

/// The results of the reductions in a kernel without loops that are worth threads.
static DenseMap<Value, Value> reduceWholeTensors(TileBuilder &builder, Schedule &schedule) {
  DenseMap<Value, Value> known;
  if (!schedule.order().empty())
    return known;
  for (ReduceOp reduce : schedule.kernel.getBody().getOps<ReduceOp>()) {
    std::optional monoid = Monoid::of(reduce.getCombiner());
    if (!monoid || reduce.getVariables().empty() ||
        reduce.getExtents().front().getParentBlock() == reduce->getBlock())
      continue;
    Value chunks = chunksFor(builder, schedule, reduce);
    if (isOneInteger(chunks))
      continue;
    Values totals = reduceInParallel(builder, schedule, reduce, *monoid, chunks, known);
    for (auto [result, total] : llvm::zip(reduce.getResults(), totals))
      known[result] = total;
  }
  return known;
}

std::unique_ptr<Sink> createSink(TileBuilder &builder, Schedule &schedule, Storage storage,
                                 SymbolTable &symbols) {
  ComputeOp kernel = schedule.kernel;
  return isSparse(kernel.getResult(0)) && !sharedPattern(kernel)
             ? createEntrySink(builder, kernel, storage, symbols)
             : createArraySink(builder, schedule);
}

/// The `rt::Slices` that a schedule asks for, which is null unless the matrix is frozen.
static Value requestSlices(TileBuilder &builder, Schedule &schedule, Value chunks) {
  const Slicing &slicing = *schedule.slicing;
  const Access &access = *slicing.accesses.front();
  Value columnBytes = builder.index(0);
  for (ReadOp read : schedule.rowReads(access.coordinates.back())) {
    Value cells = builder.product(ArrayRef(builder.sizes(read.getTensor())).drop_front());
    if (Value lanes = schedule.panels.laneVariable)
      cells = builder.index(schedule.unrolling(lanes).steps());
    columnBytes = builder.add(
        columnBytes, builder.multiply(cells, builder.index(TileBuilder::byteSize(read.getType()))));
  }
  auto dimension = [&](size_t step) { return static_cast<int32_t>(access.steps[step].dimension); };
  auto rows = FormatAttr::get(
      builder.getContext(), {Level(SPCC_DENSE, dimension(0)), Level(SPCC_COMPRESSED, dimension(1))},
      32, slicing.coordinateWidth);
  bool maySplitRows =
      slicing.resumable || (sharedPattern(schedule.kernel) && schedule.accesses.size() == 1);
  return builder.call("spcc_rt_slices", builder.pointerType(),
                      {builder.make<HandleOp>(access.pattern),
                       builder.descriptor(tensorTypeOf(access.pattern).cloneWithEncoding(rows)),
                       builder.index(schedule.unrolling(slicing.row).steps()), columnBytes,
                       builder.boolean(maySplitRows), chunks});
}

static Values generate(TileBuilder &builder, Schedule &schedule, std::unique_ptr<Sink> sink) {
  ComputeOp kernel = schedule.kernel;
  DenseMap<Value, Value> known = reduceWholeTensors(builder, schedule);
  Value shared = sink->sharedVariable();
  Value chunks = shared ? chunksFor(builder, schedule, kernel) : builder.index(1);
  sink->prepare(chunks);
  auto run = [&](Value slices) {
    inParallel(builder, chunks, [&](Value chunk, Value worker) {
      Generator generator(builder, schedule, worker,
                          slices ? sliceShare(builder, slices, chunk)
                                 : shareOf(builder, schedule, shared, chunk, chunks),
                          slices);
      for (auto [result, value] : known)
        generator.bind(result, value);
      sink->beginChunk(generator, chunk);
      generator.iterate(kernel, schedule.order().take_front(sink->rowDepth()), [&] {
        sink->beginRow(generator);
        generator.iterate(kernel, schedule.order().drop_front(sink->rowDepth()),
                          [&] { sink->store(generator); });
        sink->endRow(generator);
      });
      sink->endChunk();
    });
  };
  run(nullptr);
  // Whether a matrix is frozen shows only in the call, so there is a task for either case.
  if (Operation *plain = &*std::prev(builder.getInsertionPoint()); schedule.slice()) {
    Value slices = requestSlices(builder, schedule, chunks);
    Value isSliced = builder.isNotNull(slices);
    builder.ifThen(isSliced, [&] { run(slices); });
    builder.ifThen(builder.negate(isSliced), [&] {
      plain->moveBefore(builder.getInsertionBlock(), builder.getInsertionPoint());
    });
  }
  return sink->finish();
}

static void generateInto(TileBuilder &builder, ComputeOp kernel, CpuAttr cpu, ValueRange results) {
  Schedule schedule(builder, kernel, cpu);
  generate(builder, schedule, createArraySink(builder, schedule, results));
}

static Values lower(TileBuilder &builder, ComputeOp kernel, Storage storage, SymbolTable &symbols) {
  auto cpu = kernel->getParentOfType<func::FuncOp>()->getAttrOfType<CpuAttr>(kCpuAttr);
  // Only `buffers` storage keeps the conversions of a frozen tensor.
  if (Value matrix = storage == Storage::Buffers ? pushedMatrix(kernel) : nullptr) {
    Value result = builder.make<AllocOp>(kernel.getResult(0).getType(), kernel.getSizes(), nullptr);
    Value isFrozen =
        builder.call("spcc_rt_is_frozen", builder.getI1Type(), {builder.make<HandleOp>(matrix)});
    builder.ifThen(builder.negate(isFrozen), [&] { generateInto(builder, kernel, cpu, result); });
    builder.ifThen(isFrozen, [&] {
      ComputeOp pull = buildPull(builder, kernel);
      generateInto(builder, pull, cpu, result);
      pull.erase();
    });
    return {result};
  }
  uniteOperands(builder, kernel);
  std::optional rare = takeRareCase(builder, kernel);
  Schedule schedule(builder, kernel, cpu);
  Values results = generate(builder, schedule, createSink(builder, schedule, storage, symbols));
  if (rare) {
    builder.ifThen(builder.unlikely(rare->applies),
                   [&] { generateInto(builder, rare->map, cpu, results); });
    rare->map.erase();
  }
  return results;
}

static Values lower(TileBuilder &builder, ProcedureOp procedure) {
  Values results;
  ValueRange sizes = procedure.getSizes();
  for (Value result : procedure.getResults()) {
    int64_t rank = tensorTypeOf(result).getRank();
    results.push_back(builder.make<AllocOp>(result.getType(), sizes.take_front(rank), nullptr));
    sizes = sizes.drop_front(rank);
  }
  Value lines = procedure.getLines();
  Value cycles =
      builder.fold<arith::MulFOp>(toDouble(builder, lines), toDouble(builder, procedure.getWork()));
  Value chunks = isOneInteger(lines) ? lines : chunksForWork(builder, cycles, 1);
  inParallel(builder, chunks, [&](Value chunk, Value /*worker*/) {
    Share share = evenShare(builder, lines, 1, chunk, chunks);
    builder.forLoop(share.begin, share.end, builder.index(1), {}, [&](Value line, ValueRange) {
      Block &body = procedure.getBody().front();
      IRMapping mapping;
      mapping.map(body.getArgument(0), line);
      mapping.map(body.getArguments().drop_front(), results);
      for (Operation &op : body.without_terminator())
        builder.clone(op, mapping);
      return Values();
    });
  });
  return results;
}

namespace {

struct GenerateLoopsPass : impl::GenerateLoopsBase<GenerateLoopsPass> {
  using GenerateLoopsBase::GenerateLoopsBase;

  void runOnOperation() override {
    SymbolTable symbols(getOperation());
    Storage storage = runtimeStorage ? Storage::Runtime : Storage::Buffers;
    SmallVector<Operation *> kernels;
    getOperation().walk([&](Operation *op) {
      if (isa<ComputeOp, ProcedureOp>(op))
        kernels.push_back(op);
    });
    for (Operation *op : kernels) {
      TileBuilder builder(op->getLoc(), op);
      auto kernel = dyn_cast<ComputeOp>(op);
      op->replaceAllUsesWith(kernel ? lower(builder, kernel, storage, symbols)
                                    : lower(builder, cast<ProcedureOp>(op)));
      op->erase();
    }
    lowerScalarOps(getOperation());
  }
};

} // namespace
} // namespace spcc::loops
