#include "passes/buffers/Passes.h"
#include "passes/sparsify/kernel/Memory.h"

#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::buffers {

#define GEN_PASS_DEF_OUTLINETASKS
#include "passes/buffers/Passes.h.inc"

namespace {

class Outliner {
public:
  Outliner(ParallelOp task, SymbolTable &symbols, size_t number)
      : task(task), symbols(symbols), builder(task.getLoc(), task),
        parent(task->getParentOfType<func::FuncOp>()),
        name((parent.getName() + ".kernel" + Twine(number)).str()) {}

  void run() {
    func::FuncOp loops = outlineLoops();
    builder.setInsertionPoint(task);
    if (isOneInteger(task.getChunks())) {
      llvm::append_range(captures, Values(2, builder.index(0)));
      builder.make<ExitUnlessOp>(builder.make<func::CallOp>(loops, captures).getResult(0));
    } else {
      Value entry = builder.address(SymbolRefAttr::get(entryFor(loops)));
      builder.callOrExit("spcc_rt_parallel", {builder.context(), entry, pack(), task.getChunks()});
    }
    task.erase();
  }

private:
  func::FuncOp declare(const Twine &symbol, SmallVector<Type> parameters) {
    parameters.append(2, builder.getIndexType());
    auto function = func::FuncOp::create(task.getLoc(), symbol.str(),
                                         builder.getFunctionType(parameters, builder.getI1Type()));
    function.setPrivate();
    function->setAttr(kCpuAttr, parent->getAttr(kCpuAttr));
    symbols.insert(function);
    builder.setInsertionPointToStart(function.addEntryBlock());
    return function;
  }

  /// Arrays are parameters of their own, so that LLVM knows that they are apart.
  func::FuncOp outlineLoops() {
    SetVector<Value> used;
    getUsedValuesDefinedAbove(task.getBody(), used);
    auto isConstant = [](Value value) {
      Operation *op = value.getDefiningOp();
      return op && (op->hasTrait<OpTrait::ConstantLike>() || isa<AddressOp>(op));
    };
    llvm::copy_if(used, std::back_inserter(captures), std::not_fn(isConstant));
    func::FuncOp function = declare(name, SmallVector<Type>(ValueRange(captures).getTypes()));
    IRMapping mapping;
    for (Value constant : llvm::make_filter_range(used, isConstant))
      builder.clone(*constant.getDefiningOp(), mapping);
    for (auto [number, capture] : llvm::enumerate(captures)) {
      mapping.map(capture, function.getArgument(number));
      if (capture.getDefiningOp<ValuesOp>() || capture.getDefiningOp<PositionsOp>() ||
          capture.getDefiningOp<CoordinatesOp>())
        function.setArgAttr(number, LLVM::LLVMDialect::getNoAliasAttrName(), builder.getUnitAttr());
    }
    Block &body = task.getBody().front();
    mapping.map(body.getArguments(), function.getArguments().take_back(2));
    body.back().erase();
    function.front().getOperations().splice(function.front().end(), body.getOperations());
    function.walk([&](Operation *op) {
      for (OpOperand &operand : op->getOpOperands())
        operand.set(mapping.lookupOrDefault(operand.get()));
    });
    builder.make<func::ReturnOp>(builder.boolean(true));
    return function;
  }

  /// Room for a complex double.
  static constexpr size_t kSlotBytes = 16;

  Value pack() {
    Value slots = builder.stack(builder.getI64Type(), 2 * std::ssize(captures));
    for (auto [number, capture] : llvm::enumerate(captures))
      builder.store(capture, builder.field(slots, number * kSlotBytes));
    return slots;
  }

  /// An `rt::Task`.
  func::FuncOp entryFor(func::FuncOp loops) {
    OpBuilder::InsertionGuard guard(builder);
    func::FuncOp entry = declare(name + ".task", {builder.pointerType()});
    Values arguments;
    for (auto [number, capture] : llvm::enumerate(captures))
      arguments.push_back(builder.load(capture.getType(),
                                       builder.field(entry.getArgument(0), number * kSlotBytes)));
    llvm::append_range(arguments, entry.getArguments().drop_front());
    builder.make<func::ReturnOp>(builder.make<func::CallOp>(loops, arguments).getResults());
    return entry;
  }

  ParallelOp task;
  SymbolTable &symbols;
  MemoryBuilder builder;
  func::FuncOp parent;
  std::string name;
  Values captures;
};

struct OutlineTasksPass : impl::OutlineTasksBase<OutlineTasksPass> {
  void runOnOperation() override {
    SymbolTable symbols(getOperation());
    for (func::FuncOp function : llvm::to_vector(getOperation().getOps<func::FuncOp>())) {
      size_t number = 0;
      function.walk([&](ParallelOp task) { Outliner(task, symbols, ++number).run(); });
    }
  }
};

} // namespace
} // namespace spcc::buffers
