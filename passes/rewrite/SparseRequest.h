#pragma once

#include "llvm/Support/Error.h"

#include <string>

namespace spcc::rewrite {

/// One value of --sparse: `N=FORMAT` or `resultN=FORMAT`.
struct SparseRequest {
  /// Checks as much as can be checked without the model.
  static llvm::Expected<SparseRequest> parse(llvm::StringRef text);

  /// The text of the encoding for a tensor of some rank. Where a matrix format is asked of a
  /// higher rank, the leading dimensions are dense.
  llvm::Expected<std::string> encoding(unsigned rank) const;

  bool isResult = false;
  unsigned index = 0;
  std::string format;
};

} // namespace spcc::rewrite
