#include "passes/sparsify/import/Formats.h"
#include "passes/sparsify/import/Importer.h"
#include "passes/sparsify/import/Passes.h"

using namespace mlir;

namespace spcc::import {

#define GEN_PASS_DEF_IMPORTHLO
#include "passes/sparsify/import/Passes.h.inc"

namespace {

SmallVector<Type> signlessTensors(TypeRange types) {
  return llvm::map_to_vector(types, [](Type type) -> Type { return signlessTensor(type); });
}

/// The function's type with formats for encodings. Null after an error.
FunctionType signatureOf(func::FuncOp function) {
  SmallVector<Type> arguments(function.getArgumentTypes());
  SmallVector<Type> results(function.getResultTypes());
  for (Type &type : llvm::concat<Type>(arguments, results)) {
    if (!isa<RankedTensorType>(type)) {
      emitError(function.getLoc()) << "a public function takes and returns tensors, not " << type;
      return nullptr;
    }
    type = withFormat(cast<RankedTensorType>(type), function.getLoc());
    if (!type)
      return nullptr;
  }
  return FunctionType::get(function.getContext(), arguments, results);
}

LogicalResult importFunction(func::FuncOp source) {
  FunctionType signature = signatureOf(source);
  if (!signature)
    return failure();
  Importer b(source);
  auto function = b.make<func::FuncOp>(source.getName(),
                                       b.getFunctionType(signlessTensors(signature.getInputs()),
                                                         signlessTensors(signature.getResults())));
  function->setDiscardableAttrs(source->getDiscardableAttrDictionary());
  function->setAttr(kernel::kSignatureAttr, TypeAttr::get(signature));
  b.setInsertionPointToStart(function.addEntryBlock());
  for (auto [argument, original] : llvm::zip(function.getArguments(), source.getArguments()))
    argument.setLoc(original.getLoc());

  Values results = b.inlineRegion(source.getBody(), function.getArguments());
  b.setLoc(source.front().getTerminator()->getLoc());
  for (auto [result, type] : llvm::zip_equal(results, function.getResultTypes()))
    result = b.conform(result, type);
  b.make<func::ReturnOp>(results);
  source.erase();
  return failure(b.hasFailed());
}

struct ImportHlo : impl::ImportHloBase<ImportHlo> {
  void runOnOperation() override {
    for (func::FuncOp function : llvm::to_vector(getOperation().getOps<func::FuncOp>()))
      if (!function.isExternal() && failed(importFunction(function)))
        return signalPassFailure();
    // What else there was only served to name files.
    for (Operation &op : llvm::make_early_inc_range(getOperation().getOps()))
      if (!op.hasAttr(kernel::kSignatureAttr))
        op.erase();
  }
};

} // namespace
} // namespace spcc::import
