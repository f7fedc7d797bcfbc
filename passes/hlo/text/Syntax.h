#pragma once

#include "mlir/IR/OpImplementation.h"

// MLIR's parser reads `mhlo`, `stablehlo` and `chlo` through three dialects that have no classes of
// their own: their ops are unregistered, and their attributes become builtin ones.
namespace spcc::hlo {

void loadSourceDialects(mlir::MLIRContext *context);
bool isSourceDialect(llvm::StringRef name);

/// An op's pretty form. Attributes get the names that they have in the generic form.
mlir::ParseResult parsePrettyOp(mlir::OpAsmParser &parser, mlir::OperationState &state);

/// What follows `name =` in a pretty op or in a dialect's attribute. A word becomes a string,
/// `[...]` an array, `[...] x [...] -> [...]` an array of arrays, and `<...>` or `{...}` a
/// dictionary.
mlir::ParseResult parseValue(mlir::AsmParser &parser, mlir::Attribute &value);

/// A sparse encoding from the fields of its `dimLevelType` or `lvlTypes` spelling, or null.
mlir::Attribute readOldEncoding(mlir::DictionaryAttr fields,
                                llvm::function_ref<mlir::InFlightDiagnostic()> error);

} // namespace spcc::hlo
