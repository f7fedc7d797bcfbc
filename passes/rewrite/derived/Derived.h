#pragma once

#include "passes/rewrite/Expander.h"

// The expansion of each `hlo.derived` op. passes/hlo/text/Catalog.cpp has counted its operands,
// results and regions, and filled in its options.
namespace spcc::rewrite {

/// Whether an op only guides XLA's scheduling, and gives its operands as they are.
bool passesThrough(llvm::StringRef kind);

// Elements.cpp
Expansion expandAsinAcosKernel(Expander &e);
Expansion expandBroadcast(Expander &e);
Expansion expandBroadcasting(Expander &e);
Expansion expandConj(Expander &e);
Expansion expandConstantLike(Expander &e);
Expansion expandIsInfinite(Expander &e);

// BatchNorm.cpp
Expansion expandBatchNormGrad(Expander &e);
Expansion expandBatchNormInference(Expander &e);
Expansion expandBatchNormTraining(Expander &e);

// Products.cpp and Einsum.cpp
Expansion expandDot(Expander &e);
Expansion expandDynamicConv(Expander &e);
Expansion expandRaggedDot(Expander &e);
Expansion expandEinsum(Expander &e);

// Selections.cpp
Expansion expandSelectAndScatter(Expander &e);
Expansion expandSetDimensionSize(Expander &e);
Expansion expandTopK(Expander &e);
Expansion expandTorchIndexSelect(Expander &e);

// Scan.cpp
Expansion expandScan(Expander &e);

// Random.cpp
Expansion expandRngBitGenerator(Expander &e);
/// `place` tells this execution from every other one: sizes, as `Builder` has them.
Expansion expandRng(Expander &e, mlir::ValueRange place);

} // namespace spcc::rewrite
