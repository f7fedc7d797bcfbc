#include "passes/hlo/Parse.h"

#include "passes/hlo/Ops.h"
#include "passes/hlo/text/Supported.h"
#include "passes/hlo/text/Syntax.h"
#include "passes/hlo/text/Tokens.h"
#include "passes/hlo/text/Translate.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SparseTensor/IR/SparseTensor.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace mlir;

namespace spcc::hlo {
namespace {

/// A copy of the model's text that MLIR's parser can read.
class Text {
public:
  LogicalResult prepare(const llvm::MemoryBuffer &original, MLIRContext *context) {
    auto copy = llvm::WritableMemoryBuffer::getNewUninitMemBuffer(original.getBufferSize(),
                                                                  original.getBufferIdentifier());
    bytes = copy->getBuffer();
    llvm::copy(original.getBuffer(), bytes.begin());
    sources.AddNewSourceBuffer(std::move(copy), SMLoc());
    auto error = [&](size_t offset) {
      auto [line, column] = sources.getLineAndColumn(SMLoc::getFromPointer(bytes.data() + offset));
      return emitError(FileLineColLoc::get(context, original.getBufferIdentifier(), line, column));
    };
    std::optional<LocationNames> found = prepareTokens(bytes, error);
    if (found)
      locationNames = std::move(*found);
    return success(found.has_value());
  }

  OwningOpRef<ModuleOp> parse(MLIRContext *context) const {
    // For attributes such as shardings, which are then dropped.
    bool allowed = context->allowsUnregisteredDialects();
    context->allowUnregisteredDialects(true);
    OwningOpRef<ModuleOp> module =
        parseSourceFile<ModuleOp>(sources, ParserConfig(context, /*verifyAfterParse=*/false));
    context->allowUnregisteredDialects(allowed);
    return module;
  }

  /// The name in its `loc(...)`, or else its own, unless a printer made that up.
  StringRef nameOf(BlockArgument argument) const {
    auto location = dyn_cast<FileLineColLoc>(argument.getLoc());
    if (!location)
      return "";
    const char *line = sources.getBufferInfo(1).getPointerForLineNumber(location.getLine());
    size_t offset = line - bytes.data() + location.getColumn() - 1;
    if (auto found = locationNames.find(offset); found != locationNames.end())
      return found->second;
    StringRef name =
        StringRef(bytes.data(), bytes.size()).substr(offset + 1).take_until([](char c) {
          return c == ':' || llvm::isSpace(c);
        });
    return llvm::is_contained({"", "arg"}, name.rtrim("0123456789")) ? "" : name;
  }

private:
  llvm::SourceMgr sources;
  MutableArrayRef<char> bytes;
  LocationNames locationNames;
};

ArrayAttr signatureNames(func::FuncOp function, const Text &text) {
  SmallVector<StringRef> names;
  auto add = [&](Type type, StringAttr stated, StringRef otherwise) {
    SmallVector<Type> parts;
    if (auto tuple = dyn_cast<TupleType>(type))
      tuple.getFlattenedTypes(parts);
    else
      names.push_back(stated ? stated.getValue() : otherwise);
    names.append(parts.size(), "");
  };
  for (auto [index, argument] : llvm::enumerate(function.getArguments()))
    add(argument.getType(), function.getArgAttrOfType<StringAttr>(index, "jax.arg_info"),
        text.nameOf(argument));
  for (auto [index, type] : llvm::enumerate(function.getResultTypes()))
    add(type, function.getResultAttrOfType<StringAttr>(index, "jax.result_info"), "");
  return Builder(function).getStrArrayAttr(names);
}

/// Keeps the names of a signature, and drops the attributes that do not change values.
void tidyAttributes(ModuleOp module, const Text &text) {
  module->walk([](Operation *op) { op->setDiscardableAttrs(ArrayRef<NamedAttribute>()); });
  for (auto function : module.getOps<func::FuncOp>()) {
    if (function.isPublic())
      function->setAttr(kNamesAttr, signatureNames(function, text));
    function.removeArgAttrsAttr();
    function.removeResAttrsAttr();
  }
}

} // namespace

OwningOpRef<ModuleOp> parse(const llvm::SourceMgr &sources, MLIRContext *context) {
  context->loadDialect<HloDialect, LLVM::LLVMDialect, sparse_tensor::SparseTensorDialect,
                       tensor::TensorDialect>();
  loadSourceDialects(context);

  Text text;
  if (failed(text.prepare(*sources.getMemoryBuffer(sources.getMainFileID()), context)))
    return nullptr;
  OwningOpRef<ModuleOp> module = text.parse(context);
  if (!module || failed(checkSupported(*module)) ||
      module.get()
          ->walk([](Operation *op) -> WalkResult { return translate(op); })
          .wasInterrupted() ||
      failed(verify(*module)))
    return nullptr;
  if (llvm::none_of(module->getOps<func::FuncOp>(), [](func::FuncOp f) { return f.isPublic(); })) {
    emitError(module->getLoc()) << "there is nothing to compile: the model has no public function";
    return nullptr;
  }
  tidyAttributes(*module, text);
  return module;
}

Attribute parseEncoding(StringRef text, RankedTensorType type,
                        function_ref<InFlightDiagnostic()> error) {
  std::string copy = text.str();
  if (failed(prepareTokens({copy.data(), copy.size()}, [&](size_t) { return error(); })))
    return {};
  std::string mistake = "this is not a sparse encoding";
  sparse_tensor::SparseTensorEncodingAttr encoding;
  {
    // The parser would point into a buffer that the user has never seen.
    ScopedDiagnosticHandler keep(type.getContext(),
                                 [&](Diagnostic &found) { mistake = found.str(); });
    encoding = dyn_cast_if_present<sparse_tensor::SparseTensorEncodingAttr>(
        parseAttribute(StringRef(copy).trim(), type.getContext()));
  }
  if (!encoding)
    return error() << mistake, nullptr;
  return succeeded(encoding.verifyEncoding(type.getShape(), type.getElementType(), error))
             ? encoding
             : nullptr;
}

} // namespace spcc::hlo
