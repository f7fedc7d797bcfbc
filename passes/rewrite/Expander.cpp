#include "passes/rewrite/Expander.h"

#include "passes/hlo/Limits.h"

using namespace mlir;

namespace spcc::rewrite {
namespace {

struct BuiltOps : OpBuilder::Listener {
  void notifyOperationInserted(Operation *op, OpBuilder::InsertPoint /*previous*/) override {
    ops.push_back(op);
  }
  SmallVector<Operation *> ops;
};

bool verifyBuilt(Operation *op) {
  return succeeded(op->getName().verifyInvariants(op)) &&
         succeeded(op->getName().verifyRegionInvariants(op)) &&
         llvm::all_of(op->getResults(), [&](Value result) {
           return hlo::Check(op).that(hlo::rankOf(result) <= hlo::kMaxRank, "needs more than ",
                                      hlo::kMaxRank, " dimensions");
         });
}

} // namespace

DictionaryAttr Expander::options() const { return op->getAttrOfType<DictionaryAttr>("options"); }

int64_t Expander::integerOption(StringRef name) const {
  return options().getAs<IntegerAttr>(name).getInt();
}

bool Expander::booleanOption(StringRef name) const {
  return options().getAs<BoolAttr>(name).getValue();
}

StringRef Expander::wordOption(StringRef name) const { return options().getAs<StringAttr>(name); }

ListRef Expander::listOption(StringRef name) const {
  return options().getAs<DenseI64ArrayAttr>(name);
}

LogicalResult expand(Operation *op, function_ref<Expansion(Expander &)> expansion) {
  BuiltOps built;
  Expander expander(op);
  expander.setListener(&built);
  Expansion values = expansion(expander);
  if (!values)
    return failure();
  {
    ScopedDiagnosticHandler explain(op->getContext(), [&](Diagnostic &diagnostic) {
      diagnostic.attachNote() << "that op is a part of what " << hlo::nameOf(op) << " means";
      return failure();
    });
    if (!llvm::all_of(built.ops, verifyBuilt))
      return failure();
  }
  if (!expander.check.types("the results", op->getResultTypes(), ValueRange(*values).getTypes()))
    return failure();
  for (auto [result, value] : llvm::zip_equal(op->getResults(), *values))
    replaceValue(result, value);
  op->erase();
  return success();
}

} // namespace spcc::rewrite
