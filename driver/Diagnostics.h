#pragma once

#include "driver/Options.h"

#include "mlir/IR/Diagnostics.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/SourceMgr.h"

namespace spcc::driver {

/// Prints `file:line:col: error: message`, the part of the line around the column, and the notes.
void printDiagnostic(const llvm::SourceMgr &sources, const mlir::Diagnostic &diagnostic);

/// Prints a failure that has no place in the model.
ExitStatus refuse(llvm::Error error);

} // namespace spcc::driver
