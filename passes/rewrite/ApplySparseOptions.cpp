#include "passes/hlo/Parse.h"
#include "passes/rewrite/Edits.h"
#include "passes/rewrite/Passes.h"
#include "passes/rewrite/SparseRequest.h"

using namespace mlir;
using namespace spcc::hlo;

namespace spcc::rewrite {

#define GEN_PASS_DEF_APPLYSPARSEOPTIONS
#include "passes/rewrite/Passes.h.inc"

namespace {

/// `jit` drops unused arguments, so the numbers may not be those that the user expects.
void listSignature(InFlightDiagnostic &error, func::FuncOp function, bool results) {
  auto names = function->getAttrOfType<ArrayAttr>(kNamesAttr);
  size_t first = results ? function.getNumArguments() : 0;
  for (auto [index, type] :
       llvm::enumerate(results ? function.getResultTypes() : function.getArgumentTypes())) {
    error << "\n  " << (results ? "result" : "") << index << ": " << type;
    if (StringRef name = names ? cast<StringAttr>(names[first + index]).getValue() : "";
        !name.empty())
      error << " (" << name << ")";
  }
}

LogicalResult applyRequest(StringRef text, func::FuncOp function) {
  Location location = function.getLoc();
  auto error = [&] { return emitError(location) << "--sparse " << text << ": "; };
  llvm::Expected<SparseRequest> request = SparseRequest::parse(text);
  if (!request)
    return error() << toString(request.takeError());

  SmallVector<Type> arguments(function.getArgumentTypes());
  SmallVector<Type> results(function.getResultTypes());
  SmallVector<Type> &types = request->isResult ? results : arguments;
  if (request->index >= types.size() || !isa<RankedTensorType>(types[request->index])) {
    InFlightDiagnostic missing = error()
                                 << "@" << function.getName() << " has no such tensor among its "
                                 << types.size() << (request->isResult ? " results" : " arguments");
    listSignature(missing, function, request->isResult);
    return missing;
  }
  auto old = cast<RankedTensorType>(types[request->index]);
  llvm::Expected<std::string> spelling = request->encoding(old.getRank());
  if (!spelling)
    return error() << "the type is " << old << ", and " << toString(spelling.takeError());
  Attribute encoding = parseEncoding(*spelling, old, error);
  if (!encoding)
    return failure();

  Type type = types[request->index] = old.cloneWithEncoding(encoding);
  function.setType(FunctionType::get(function.getContext(), arguments, results));
  if (!request->isResult) {
    Block &body = function.front();
    Value argument = body.getArgument(request->index);
    replaceValue(argument, body.insertArgument(request->index, type, argument.getLoc()));
    body.eraseArgument(request->index + 1);
  }
  convertResults(function);
  return success();
}

struct ApplySparseOptions : impl::ApplySparseOptionsBase<ApplySparseOptions> {
  using Base::Base;

  void runOnOperation() override {
    SmallVector<func::FuncOp> entries = publicFunctions(getOperation());
    if (auto main = getOperation().lookupSymbol<func::FuncOp>("main"))
      entries = {main};
    for (func::FuncOp entry : entries)
      for (const std::string &request : requests)
        if (failed(applyRequest(request, entry)))
          return signalPassFailure();
  }
};

} // namespace
} // namespace spcc::rewrite
