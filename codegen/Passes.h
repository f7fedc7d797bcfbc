#pragma once

#include "passes/sparsify/kernel/Ops.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Pass/Pass.h"

namespace spcc::codegen {

/// On each CPU variant of a public function: that function's name.
constexpr llvm::StringLiteral kEntryAttr = "kernel.entry";
/// On a global: the target of a `kernel.address`, or a `kernel.sparse_address`'s [value, type].
constexpr llvm::StringLiteral kContentsAttr = "kernel.contents";

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "codegen/Passes.h.inc"

} // namespace spcc::codegen
