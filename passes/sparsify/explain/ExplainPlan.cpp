#include "codegen/Passes.h"
#include "passes/sparsify/explain/Cost.h"
#include "passes/sparsify/explain/Passes.h"
#include "passes/sparsify/kernel/Combiner.h"
#include "passes/sparsify/kernel/Formats.h"
#include "passes/sparsify/loops/sinks/Sink.h"
#include "passes/sparsify/loops/tasks/Threads.h"
#include "passes/sparsify/loops/tasks/WholeReductions.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::explain {

#define GEN_PASS_DEF_EXPLAINPLAN
#include "passes/sparsify/explain/Passes.h.inc"

static StringRef describeCombiner(Region &combiner) {
  std::optional monoid = Monoid::of(combiner);
  if (monoid && monoid->isSum())
    return "sum";
  return monoid && monoid->isProduct() ? "product" : "reduction";
}

namespace {

/// Describes a function, and spoils it: a schedule leaves code behind.
class Explanation {
public:
  Explanation(raw_ostream &out, func::FuncOp function, Storage storage, SymbolTable &symbols)
      : out(out), function(function), storage(storage), symbols(symbols), names(function),
        cpu(function->getAttrOfType<CpuAttr>(kCpuAttr)) {}

  void print(StringRef name) {
    out << fmt::format("@{} for {}, with {}-bit vectors\n", name.str(), cpu.getName().str(),
                       cpu.getVectorBits());
    for (Value argument : function.getArguments())
      line() << declare(argument) << '\n';
    out << '\n';
    print(function.getBody());
  }

private:
  raw_ostream &line(unsigned extra = 0) { return out.indent(2 * (depth + extra)); }

  std::string declare(ValueRange values) {
    SmallVector<std::string> parts;
    for (Value value : values)
      if (isa<TensorType>(value.getType()))
        parts.push_back(names.tensor(value) + ": " + describeType(value.getType()));
    return llvm::join(parts, "; ");
  }

  void heading(Operation *op, StringRef what) {
    line() << declare(op->getResults()) << " (" << what << ", " << describeLines(op) << ")\n";
  }

  void print(Region &region) {
    for (Operation *op : llvm::to_vector(llvm::make_pointer_range(region.getOps())))
      TypeSwitch<Operation *>(op)
          .Case<ComputeOp, ConvertOp, PlaceOp, ProcedureOp, scf::WhileOp, scf::IfOp>(
              [&](auto typed) { print(typed); })
          .Case([&](ConstantOp) { heading(op, "constant"); })
          .Case([&](RoutineOp) { heading(op, "runtime routine"); });
  }

  void printNested(Region &region) {
    ++depth;
    print(region);
    --depth;
  }

  void print(scf::WhileOp loop) {
    std::string carried = declare(loop.getAfterArguments());
    for (auto [argument, before, result] :
         llvm::zip(loop.getAfterArguments(), loop.getConditionOp().getArgs(), loop.getResults())) {
      if (!isa<TensorType>(argument.getType()))
        continue;
      names.alias(result, argument);
      if (before.getParentBlock() == loop.getBeforeBody())
        names.alias(before, argument);
    }
    line() << "while" << (carried.empty() ? "" : ", carrying ") << carried << '\n';
    printNested(loop.getBefore());
    printNested(loop.getAfter());
  }

  void print(scf::IfOp branch) {
    std::string results = declare(branch.getResults());
    line() << "if" << (results.empty() ? "" : ", giving ") << results << '\n';
    printNested(branch.getThenRegion());
    line() << "else\n";
    printNested(branch.getElseRegion());
  }

  void print(ConvertOp convert) {
    heading(convert, "conversion");
    line(1) << "cost: nnz(" << names.tensor(convert.getSource()) << ")\n";
  }

  void print(PlaceOp place) {
    heading(place, "operands side by side");
    auto entries = [&](Value part) { return "nnz(" + names.tensor(part) + ")"; };
    line(1) << "cost: " << llvm::join(llvm::map_to_vector(place.getParts(), entries), " + ")
            << '\n';
  }

  void print(ProcedureOp procedure) {
    heading(procedure, "sequential algorithm");
    printOperands(procedure);
    line(1) << "cost: " << names.size(procedure.getLines()) << " x "
            << names.size(procedure.getWork()) << '\n';
  }

  void print(ComputeOp kernel) {
    heading(kernel, kernel.isMap() ? "kernel" : "scatter kernel");
    printOperands(kernel);
    loops::TileBuilder builder(kernel.getLoc(), kernel);
    loops::Schedule schedule(builder, kernel, cpu);
    if (!schedule.order().empty())
      line(1) << "loops: " << describeLoops(schedule, schedule.order()) << '\n';
    printReductions(schedule, kernel.getBody(), 2);
    line(1) << "threads: " << describeThreads(builder, schedule) << '\n';
    line(1) << "cost: " << describeCost(schedule, names) << '\n';
    // Later schedules know a shared pattern by its allocation.
    if (StoredOp pattern = sharedPattern(kernel)) {
      Value result = kernel.getResult(0);
      Value values =
          builder.make<AllocOp>(result.getType(), kernel.getSizes(), pattern.getTensor());
      names.alias(values, result);
      result.replaceAllUsesWith(values);
    }
  }

  void printOperands(Operation *op) {
    SmallVector<std::string> operands;
    op->walk([&](ReadOp read) {
      if (std::string text = names.reference(read); !llvm::is_contained(operands, text))
        operands.push_back(text);
    });
    if (!operands.empty())
      line(1) << "reads: " << llvm::join(operands, ", ") << '\n';
  }

  void printReductions(loops::Schedule &schedule, Region &region, unsigned indent) {
    region.walk<WalkOrder::PreOrder>([&](ReduceOp reduce) {
      line(indent) << (reduce->hasAttr(kRareAttr) ? "only for unusual values, " : "")
                   << describeCombiner(reduce.getCombiner()) << " over "
                   << describeLoops(schedule, reduce.getVariables()) << '\n';
      printReductions(schedule, reduce.getBody(), indent + 1);
      return WalkResult::skip();
    });
  }

  std::string describeLoops(loops::Schedule &schedule, ValueRange variables) {
    auto describe = [&](Value variable) {
      return Names::variable(variable) + describeRange(schedule, variable) +
             (areLanesTaken(schedule, variable) ? ""
                                                : describeUnrolling(schedule.unrolling(variable)));
    };
    return llvm::join(llvm::map_to_vector(variables, describe), ", ");
  }

  /// Whether vectors run along a loop around this one's reduction instead.
  static bool areLanesTaken(loops::Schedule &schedule, Value variable) {
    return llvm::any_of(schedule.dependencies.of(Nest::of(variable).get()),
                        [&](Value outer) { return schedule.unrolling(outer).width > 1; });
  }

  std::string describeRange(loops::Schedule &schedule, Value variable) {
    const loops::Cover &cover = schedule.drivers.of(variable);
    if (cover.drivers.empty())
      return " < " + names.size(extentOf(variable));
    auto describe = [&](const loops::Driver &driver) -> std::string {
      if (driver.access)
        return names.tensor(driver.access->pattern);
      return driver.band ? "a band" : "a full line";
    };
    return " in " + llvm::join(llvm::map_to_vector(cover.drivers, describe), " or ");
  }

  static std::string describeUnrolling(loops::Unrolling unrolling) {
    if (unrolling.width > 1)
      return fmt::format(" ({} x {} lanes)", unrolling.vectors, unrolling.width);
    return unrolling.rows > 1 ? fmt::format(" ({} at a time)", unrolling.rows) : "";
  }

  std::string describeThreads(loops::TileBuilder &builder, loops::Schedule &schedule) {
    Nest nest = schedule.kernel;
    Value shared = loops::createSink(builder, schedule, storage, symbols)->sharedVariable();
    for (ReduceOp reduce : loops::wholeReductionsOf(schedule.kernel))
      std::tie(nest, shared) = std::pair(reduce, reduce.getVariables().front());
    if (!shared || isOneInteger(loops::chunksFor(builder, schedule, nest)))
      return "one";
    return "share " + Names::variable(shared) + ", if there is enough work";
  }

  raw_ostream &out;
  func::FuncOp function;
  Storage storage;
  SymbolTable &symbols;
  Names names;
  CpuAttr cpu;
  unsigned depth = 1;
};

struct ExplainPlanPass : impl::ExplainPlanBase<ExplainPlanPass> {
  explicit ExplainPlanPass(raw_ostream &out = llvm::outs(), Storage storage = Storage::Buffers)
      : out(out), storage(storage) {}

  void runOnOperation() override {
    OwningOpRef<ModuleOp> copy = getOperation().clone();
    SymbolTable symbols(*copy);
    // A function's variants come best first.
    DenseSet<StringAttr> explained;
    for (func::FuncOp function : llvm::to_vector(copy->getOps<func::FuncOp>()))
      if (auto name = function->getAttrOfType<StringAttr>(codegen::kEntryAttr);
          explained.insert(name).second)
        Explanation(out, function, storage, symbols).print(name);
    markAllAnalysesPreserved();
  }

  raw_ostream &out;
  Storage storage;
};

} // namespace

std::unique_ptr<Pass> createExplainPlan(raw_ostream &out, Storage storage) {
  return std::make_unique<ExplainPlanPass>(out, storage);
}

} // namespace spcc::explain
