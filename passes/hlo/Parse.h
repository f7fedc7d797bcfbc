#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/Support/SourceMgr.h"

namespace spcc::hlo {

/// Reads the main buffer, which is MHLO, StableHLO or CHLO text, as a verified module of `hlo`
/// ops, loading the dialects that it needs. Each location is a line and column of that buffer.
/// On a mistake, reports to the context's diagnostic handler and returns null.
mlir::OwningOpRef<mlir::ModuleOp> parse(const llvm::SourceMgr &sources, mlir::MLIRContext *context);

} // namespace spcc::hlo
