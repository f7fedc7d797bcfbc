#pragma once

#include "mlir/IR/Diagnostics.h"
#include "llvm/ADT/DenseMap.h"

namespace spcc::hlo {

/// The name in `%x: type loc("name")`, by the offset of its `%`.
using LocationNames = llvm::DenseMap<size_t, std::string>;

/// Starts an error at an offset in the text.
using ErrorAt = llvm::function_ref<mlir::InFlightDiagnostic(size_t offset)>;

/// Makes a model's text fit for MLIR's parser, in one pass and in place, so that everything keeps
/// its line and column. It refuses text that would overflow the parser's stack, blanks what has no
/// bearing on values (locations, meshes, bounds), hands old sparse encodings to
/// the `mhlo` dialect, aligns resources, and packs i1 constants that have a byte for each element.
mlir::FailureOr<LocationNames> prepareTokens(llvm::MutableArrayRef<char> text, ErrorAt error);

} // namespace spcc::hlo
