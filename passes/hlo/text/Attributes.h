#pragma once

#include "mlir/IR/Builders.h"
#include "mlir/IR/Operation.h"

namespace spcc::hlo {

/// Copies a source op's attributes, in any of their spellings, to the one that `hlo` has. Each
/// function copies the attribute of that name, which is required unless it has a default. After a
/// mistake, which is reported once, the functions do nothing of use.
class Attributes {
public:
  using List = llvm::SmallVector<int64_t>;

  explicit Attributes(mlir::Operation *source);

  int64_t integer(llvm::StringRef name, std::optional<int64_t> otherwise = {});
  void boolean(llvm::StringRef name, std::optional<bool> otherwise = {});
  llvm::StringRef word(llvm::StringRef name, std::optional<llvm::StringRef> otherwise = {});
  List list(llvm::StringRef name, const std::optional<List> &otherwise = {});
  /// Lists that are empty by default.
  void dimensions(std::initializer_list<llvm::StringRef> names);
  /// `padding`, a pair for each dimension, as `padding_low` and `padding_high`.
  void padding(size_t rank);
  /// The value of a constant, with no encoding and not in a resource.
  void elements(llvm::StringRef name);

  /// The source's attributes, with those of nested dictionaries of dimension numbers among them.
  mlir::NamedAttrList given;
  mlir::NamedAttrList copied;
  mlir::Builder builder;
  mlir::Operation *source;

  /// Of the first operand, or 0.
  int64_t rank() const;
  /// Lets an attribute be given under another name.
  void alias(llvm::StringRef other, llvm::StringRef name);

  template <class... Parts> void refuse(const Parts &...message) {
    if (!std::exchange(refused, true))
      ((mlir::emitError(source->getLoc()) << source->getName().stripDialect() << ": ")
       << ... << message);
  }
  bool failed() const { return refused; }

private:
  mlir::Attribute find(llvm::StringRef name, bool hasDefault);
  void flatten(mlir::DictionaryAttr attributes);

  bool refused = false;
};

} // namespace spcc::hlo
