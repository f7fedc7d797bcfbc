#include "passes/rewrite/Passes.h"

#include "passes/hlo/Limits.h"
#include "passes/rewrite/Edits.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/SymbolTable.h"

using namespace mlir;
using namespace spcc::hlo;

namespace spcc::rewrite {

#define GEN_PASS_DEF_INLINECALLS
#include "passes/rewrite/Passes.h.inc"

namespace {

/// The one function that needs no body, as the runtime has it.
bool namesFiles(func::FuncOp function) {
  MLIRContext *context = function.getContext();
  return function.isExternal() && function.getName() == "getTensorFilename" &&
         function.getFunctionType() == FunctionType::get(context, IndexType::get(context),
                                                         LLVM::LLVMPointerType::get(context));
}

/// How large a function is once its calls are inlined.
struct Extent {
  size_t ops = 0;
  size_t depth = 0;
};

/// Measures before anything is copied, as a few lines of calls can stand for any number of ops.
class Measurer {
public:
  explicit Measurer(const SymbolTable &symbols) : symbols(symbols) {}

  /// Visits callees first, with a stack of its own, as calls may nest to any depth.
  LogicalResult check(func::FuncOp root) {
    if (failed(enter(root, root.getLoc())))
      return failure();
    while (!stack.empty()) {
      Frame &frame = stack.back();
      if (frame.calls.empty()) {
        if (failed(measure(stack.pop_back_val().function)))
          return failure();
      } else if (func::CallOp call = frame.calls.pop_back_val();
                 failed(enter(calleeOf(call), call.getLoc()))) {
        return failure();
      }
    }
    total += extents[root].ops;
    return checkOps(total, root);
  }

  func::FuncOp calleeOf(func::CallOp call) const {
    return symbols.lookup<func::FuncOp>(call.getCalleeAttr().getAttr());
  }

private:
  struct Frame {
    func::FuncOp function;
    SmallVector<func::CallOp> calls;
  };

  LogicalResult enter(func::FuncOp function, Location from) {
    if (extents.contains(function))
      return success();
    if (function.isExternal() && !namesFiles(function))
      return emitError(from) << "@" << function.getName() << " has no body; define it in this file";
    if (!entered.insert(function).second)
      return emitError(from) << "@" << function.getName()
                             << " is recursive, which is not supported; use a while loop";
    Frame &frame = stack.emplace_back(function, SmallVector<func::CallOp>());
    function.walk([&](func::CallOp call) { frame.calls.push_back(call); });
    return success();
  }

  Extent extentOf(Operation *op) const {
    Extent extent;
    if (auto call = dyn_cast<func::CallOp>(op))
      return extents.at(calleeOf(call));
    for (Region &region : op->getRegions()) {
      for (Operation &inner : region.getOps()) {
        Extent part = extentOf(&inner);
        extent.ops += part.ops + 1;
        extent.depth = std::max(extent.depth, part.depth + (isa<func::FuncOp>(op) ? 0 : 1));
      }
    }
    return extent;
  }

  LogicalResult measure(func::FuncOp function) {
    Extent extent = extentOf(function);
    extents[function] = extent;
    if (extent.depth > kMaxRegionDepth)
      return emitError(function.getLoc())
             << "regions may nest at most " << kMaxRegionDepth << " deep, with calls inlined";
    return checkOps(extent.ops, function);
  }

  static LogicalResult checkOps(size_t ops, func::FuncOp function) {
    if (ops <= kMaxOps)
      return success();
    return emitError(function.getLoc()) << "a model may have at most " << kMaxOps
                                        << " ops, with calls inlined; use a while loop to repeat";
  }

  const SymbolTable &symbols;
  SmallVector<Frame> stack;
  DenseSet<Operation *> entered;
  DenseMap<Operation *, Extent> extents;
  size_t total = 0;
};

/// From the top down, so that no op is copied twice.
void inlineInto(func::FuncOp function, const Measurer &functions) {
  SmallVector<func::CallOp> calls;
  auto note = [&](func::CallOp call) {
    if (!functions.calleeOf(call).isExternal())
      calls.push_back(call);
  };
  function.walk(note);
  while (!calls.empty()) {
    func::CallOp call = calls.pop_back_val();
    Block &body = functions.calleeOf(call).front();
    IRMapping copies;
    copies.map(body.getArguments(), call.getOperands());
    OpBuilder builder(call);
    for (Operation &op : body.without_terminator())
      builder.clone(op, copies)->walk(note);
    for (auto [result, value] : llvm::zip(call.getResults(), body.getTerminator()->getOperands()))
      result.replaceAllUsesWith(copies.lookup(value));
    call.erase();
  }
}

struct InlineCalls : impl::InlineCallsBase<InlineCalls> {
  void runOnOperation() override {
    SymbolTable symbols(getOperation());
    Measurer measurer(symbols);
    for (func::FuncOp function : publicFunctions(getOperation()))
      if (failed(measurer.check(function)))
        return signalPassFailure();
    for (func::FuncOp function : publicFunctions(getOperation()))
      inlineInto(function, measurer);
    for (auto function : llvm::make_early_inc_range(getOperation().getOps<func::FuncOp>()))
      if (!function.isPublic() && !namesFiles(function))
        function.erase();
  }
};

} // namespace
} // namespace spcc::rewrite
