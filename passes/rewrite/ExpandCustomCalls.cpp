#include "passes/rewrite/Passes.h"
#include "passes/rewrite/calls/Calls.h"

using namespace mlir;
using namespace spcc::hlo;

namespace spcc::rewrite {

#define GEN_PASS_DEF_EXPANDCUSTOMCALLS
#include "passes/rewrite/Passes.h.inc"

namespace {

LogicalResult expandCall(CustomCallOp call) {
  Check check(call);
  StringRef target = call.getCallTargetName();
  if (CallVerifier verify = findKeptCall(target))
    return success(verify(call));
  std::optional known = findSparseCall(target);
  if (!known)
    known = findJaxCall(target);
  if (!known)
    return emitError(call.getLoc()) << "the custom call @" << target
                                    << " is not supported: docs/operations.md lists those that are";
  size_t operands = call.getNumOperands();
  if (!check.count("operands", operands,
                   std::clamp(operands, known->operands, known->maxOperands)) ||
      !check.count("results", call.getNumResults(), known->results))
    return failure();
  return expand(call, known->expansion);
}

struct ExpandCustomCalls : impl::ExpandCustomCallsBase<ExpandCustomCalls> {
  void runOnOperation() override {
    if (getOperation()
            .walk([](CustomCallOp call) -> WalkResult { return expandCall(call); })
            .wasInterrupted())
      signalPassFailure();
  }
};

} // namespace

std::optional<List> parameter(Expander &e, size_t operand, StringRef what,
                              std::optional<size_t> count) {
  std::optional values = knownIntegers(e.inputs[operand]);
  if (!e.check.that(values.has_value(), "operand ", operand, " (", what,
                    ") must be a constant or an iota of integers") ||
      (values && count && !e.check.list(what, *values, *count)))
    return std::nullopt;
  return values;
}

} // namespace spcc::rewrite
