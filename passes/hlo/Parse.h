#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/Support/SourceMgr.h"

namespace spcc::hlo {

/// Reads the main buffer, which is decoded MHLO, StableHLO or CHLO text, as a verified module of
/// `hlo` ops, loading the dialects that it needs. Each location is a line and column of that
/// buffer. On a mistake, reports to the context's diagnostic handler and returns null.
mlir::OwningOpRef<mlir::ModuleOp> parse(const llvm::SourceMgr &sources, mlir::MLIRContext *context);

/// Reads a `#sparse_tensor.encoding<...>`, in any of its spellings, that must suit a type. On a
/// mistake, reports it and returns null. The context must have been through `parse`.
mlir::Attribute parseEncoding(llvm::StringRef text, mlir::RankedTensorType type,
                              llvm::function_ref<mlir::InFlightDiagnostic()> error);

/// On each public function, as an array of strings: what the text calls its arguments and then its
/// results, with tuples flattened; "" where it has no name.
constexpr llvm::StringLiteral kNamesAttr = "kernel.names";

} // namespace spcc::hlo
