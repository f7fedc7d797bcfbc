#pragma once

#include "passes/rewrite/Builder.h"

namespace spcc::rewrite {

/// The values that replace an op's results, or nothing once a check has failed.
class Expansion : public std::optional<Values> {
public:
  Expansion() = default;
  Expansion(mlir::ValueRange values) : optional(std::in_place, values) {}
  Expansion(const Values &values) : optional(values) {}
  template <std::convertible_to<mlir::Value> One> Expansion(One value) : optional(Values{value}) {}
};

/// Builds the replacement of one op. An expansion checks what it relies on; the verifiers of the
/// ops that it builds check the rest.
class Expander : public Builder {
public:
  explicit Expander(mlir::Operation *op)
      : Builder(op->getLoc(), op), op(op), inputs(op->getOperands()), check(op) {}

  mlir::RankedTensorType resultType(unsigned index = 0) const {
    return hlo::typeOf(op->getResult(index));
  }

  /// Of a derived op or a custom call.
  mlir::DictionaryAttr options() const;
  int64_t integerOption(llvm::StringRef name) const;
  bool booleanOption(llvm::StringRef name) const;
  llvm::StringRef wordOption(llvm::StringRef name) const;
  ListRef listOption(llvm::StringRef name) const;

  mlir::Operation *op;
  Values inputs;
  hlo::Check check;
};

/// Replaces an op with its expansion, or reports why not.
mlir::LogicalResult expand(mlir::Operation *op,
                           llvm::function_ref<Expansion(Expander &)> expansion);

} // namespace spcc::rewrite
