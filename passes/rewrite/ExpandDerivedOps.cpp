#include "passes/rewrite/Passes.h"
#include "passes/rewrite/derived/Derived.h"

using namespace mlir;
using namespace spcc::hlo;

namespace spcc::rewrite {

#define GEN_PASS_DEF_EXPANDDERIVEDOPS
#include "passes/rewrite/Passes.h.inc"

bool passesThrough(StringRef kind) {
  return llvm::is_contained({"add_dependency", "copy", "domain", "optimization_barrier", "trace"},
                            kind);
}

namespace {

/// What follows the values, such as a token, is dropped.
Expansion passThrough(Expander &e) {
  size_t results = e.op->getNumResults();
  return ValueRange(e.inputs).take_front(
      nameOf(e.op) == "add_dependency" || results == 0 ? results : SIZE_MAX);
}

Expansion makeToken(Expander &e) { return e.broadcast(e.number(e.getI1Type(), 0), e.integer(0)); }

/// There is one process.
Expansion processId(Expander &e) { return e.number(e.getIntegerType(32, false), 0); }

Expansion expandSquare(Expander &e) { return e.multiply(e.inputs[0], e.inputs[0]); }

Expansion expandFusion(Expander &e) {
  Region &body = e.op->getRegion(0);
  if (!e.check.region("the body", body, e.op->getOperandTypes(), e.op->getResultTypes()))
    return {};
  return inlineRegion(e, body, e.inputs);
}

auto expansionOf(StringRef kind) {
  return llvm::StringSwitch<Expansion (*)(Expander &)>(kind)
      .Cases({"after_all", "create_token"}, makeToken)
      .Cases({"partition_id", "replica_id"}, processId)
      .Cases({"einsum", "unary_einsum"}, expandEinsum)
      .Cases({"is_inf", "is_neg_inf", "is_pos_inf"}, expandIsInfinite)
      .Case("_asin_acos_kernel", expandAsinAcosKernel)
      .Case("batch_norm_grad", expandBatchNormGrad)
      .Case("batch_norm_inference", expandBatchNormInference)
      .Case("batch_norm_training", expandBatchNormTraining)
      .Case("broadcast", expandBroadcast)
      .Case("broadcasting", expandBroadcasting)
      .Case("conj", expandConj)
      .Case("constant_like", expandConstantLike)
      .Case("dot", expandDot)
      .Case("dynamic_conv", expandDynamicConv)
      .Case("fusion", expandFusion)
      .Case("ragged_dot", expandRaggedDot)
      .Case("rng_bit_generator", expandRngBitGenerator)
      .Case("scan", expandScan)
      .Case("select_and_scatter", expandSelectAndScatter)
      .Case("set_dimension_size", expandSetDimensionSize)
      .Case("square", expandSquare)
      .Case("top_k", expandTopK)
      .Case("torch_index_select", expandTorchIndexSelect)
      .Default(passesThrough(kind) ? passThrough : nullptr);
}

struct ExpandDerivedOps : impl::ExpandDerivedOpsBase<ExpandDerivedOps> {
  void runOnOperation() override {
    WalkResult walk = getOperation().walk([](DerivedOp op) -> WalkResult {
      auto *expansion = expansionOf(op.getKind());
      return expansion == nullptr ? success() : expand(op, expansion);
    });
    if (walk.wasInterrupted())
      signalPassFailure();
  }
};

} // namespace
} // namespace spcc::rewrite
