#pragma once

#include "passes/hlo/text/Attributes.h"

namespace spcc::hlo {

/// A count that the op's verifier checks, or that is free.
constexpr int kAny = -1;

/// How to read the source op of some name.
struct CatalogEntry {
  llvm::StringRef name;
  /// The `hlo` op that it becomes. An `elementwise` or `derived` op's kind is `name`, unless
  /// `readAttributes` sets another.
  llvm::StringRef target;
  int operands;
  void (*readAttributes)(Attributes &) = nullptr;
  int results = 1;
  int regions = 0;
};

/// `name` has no dialect: mhlo, stablehlo and chlo agree on the ops that they share.
std::optional<CatalogEntry> lookUp(llvm::StringRef name);

} // namespace spcc::hlo
