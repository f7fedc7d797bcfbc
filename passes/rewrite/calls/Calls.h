#pragma once

#include "passes/rewrite/Expander.h"

namespace spcc::rewrite {

/// A custom call that is other ops.
struct ExpandedCall {
  /// The least and the most.
  size_t operands;
  size_t maxOperands;
  size_t results;
  std::function<Expansion(Expander &)> expansion;
};

/// XLA's `sparse_tensor_*` arithmetic, whose parameters are constant operands.
std::optional<ExpandedCall> findSparseCall(llvm::StringRef target);
/// What JAX writes in place of an op, or wrote before 2025 for a call that stays.
std::optional<ExpandedCall> findJaxCall(llvm::StringRef target);

/// Checks a call that stays a call. Null for any other target.
using CallVerifier = bool (*)(hlo::CustomCallOp);
CallVerifier findKeptCall(llvm::StringRef target);

/// An operand that must be `count` integers known at compile time, or any number of them.
std::optional<List> parameter(Expander &e, size_t operand, llvm::StringRef what,
                              std::optional<size_t> count = {});

} // namespace spcc::rewrite
