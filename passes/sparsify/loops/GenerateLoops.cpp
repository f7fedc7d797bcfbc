#include "passes/sparsify/loops/Passes.h"
#include "passes/sparsify/loops/emit/ScalarOps.h"
#include "passes/sparsify/loops/tasks/Pull.h"
#include "passes/sparsify/loops/tasks/RareCases.h"
#include "passes/sparsify/loops/tasks/Reshapes.h"
#include "passes/sparsify/loops/tasks/RowVisit.h"
#include "passes/sparsify/loops/tasks/Threads.h"
#include "passes/sparsify/loops/tasks/Unions.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::loops {

#define GEN_PASS_DEF_GENERATELOOPS
#include "passes/sparsify/loops/Passes.h.inc"

static Values lowerProcedure(TileBuilder &builder, ProcedureOp procedure) {
  Values results;
  ValueRange sizes = procedure.getSizes();
  for (Value result : procedure.getResults()) {
    int64_t rank = tensorTypeOf(result).getRank();
    results.push_back(builder.make<AllocOp>(result.getType(), sizes.take_front(rank), nullptr));
    sizes = sizes.drop_front(rank);
  }
  Value lines = procedure.getLines();
  Value cycles =
      builder.fold<arith::MulFOp>(builder.toDouble(lines), builder.toDouble(procedure.getWork()));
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

/// Lowers kernels in program order, so that each finds the patterns that its operands share.
class Lowering {
public:
  Lowering(ModuleOp module, Storage storage)
      : builder(module.getLoc(), module), symbols(module), storage(storage), visit(builder) {}

  void lower(Operation *parent) {
    for (Region &region : parent->getRegions())
      for (Operation &op : llvm::make_early_inc_range(region.getOps())) {
        if (auto kernel = dyn_cast<ComputeOp>(op)) {
          lowerKernel(kernel);
          continue;
        }
        if (visit.isNeededBy(&op))
          visit.finish();
        if (auto procedure = dyn_cast<ProcedureOp>(op))
          replace(procedure, lowerProcedure(at(procedure), procedure));
        else
          lower(&op);
      }
  }

private:
  TileBuilder &at(Operation *op) {
    builder.setInsertionPoint(op);
    builder.setLoc(op->getLoc());
    return builder;
  }

  static void replace(Operation *op, ValueRange results) {
    op->replaceAllUsesWith(results);
    op->erase();
  }

  std::unique_ptr<Stage> stageFor(ComputeOp kernel) {
    return std::make_unique<Stage>(builder, kernel, [&](Schedule &schedule) {
      return createSink(builder, schedule, storage, symbols);
    });
  }

  Values runWithoutScratch(ComputeOp kernel) {
    kernel->setAttr(kNoScratchAttr, builder.getUnitAttr());
    return stageFor(kernel)->runAlone();
  }

  Value pushOrPull(ComputeOp scatter, Value matrix) {
    Value result =
        builder.make<AllocOp>(scatter.getResult(0).getType(), scatter.getSizes(), nullptr);
    Value isFrozen =
        builder.call("spcc_rt_is_frozen", builder.getI1Type(), {builder.make<HandleOp>(matrix)});
    builder.ifThen(builder.negate(isFrozen), [&] { runInto(builder, scatter, result); });
    builder.ifThen(isFrozen, [&] {
      ComputeOp pull = buildPull(builder, scatter);
      runInto(builder, pull, result);
      pull.erase();
    });
    return result;
  }

  void lowerKernel(ComputeOp kernel) {
    at(kernel);
    if (AllocOp reshaped = reshapedTensor(kernel)) {
      visit.finish();
      return replace(kernel, takeOver(kernel, reshaped));
    }
    // Only `buffers` storage keeps the conversions of a frozen tensor.
    if (Value matrix = storage == Storage::Buffers ? pushedMatrix(kernel) : nullptr) {
      visit.finish();
      return replace(kernel, pushOrPull(kernel, matrix));
    }
    if (Values patterns = patternsToUnite(kernel); !patterns.empty()) {
      visit.finish();
      if (uniteOperands(builder, kernel, patterns))
        return;
    }
    std::optional rare = takeRareCase(builder, kernel);
    std::unique_ptr stage = stageFor(kernel);
    Value affordsScratch = stage->affordsScratch();
    bool joins = !rare && !affordsScratch && RowVisit::suits(*stage);
    if (!joins || !visit.admits(*stage))
      visit.finish();
    if (joins)
      return visit.add(std::move(stage));
    Values results = builder.ifElse(
        affordsScratch ? affordsScratch : builder.boolean(true), [&] { return stage->runAlone(); },
        [&] { return runWithoutScratch(kernel); });
    if (rare) {
      builder.ifThen(builder.unlikely(rare->applies),
                     [&] { runInto(builder, rare->map, results); });
      rare->map.erase();
    }
    replace(kernel, results);
  }

  TileBuilder builder;
  SymbolTable symbols;
  Storage storage;
  RowVisit visit;
};

struct GenerateLoopsPass : impl::GenerateLoopsBase<GenerateLoopsPass> {
  using GenerateLoopsBase::GenerateLoopsBase;

  void runOnOperation() override {
    Lowering lowering(getOperation(), runtimeStorage ? Storage::Runtime : Storage::Buffers);
    for (auto function : llvm::to_vector(getOperation().getOps<func::FuncOp>()))
      lowering.lower(function);
    lowerScalarOps(getOperation());
  }
};

} // namespace
} // namespace spcc::loops
