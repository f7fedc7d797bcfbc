#include "passes/hlo/text/Translate.h"

#include "passes/hlo/text/Catalog.h"
#include "passes/hlo/text/Syntax.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace spcc::hlo {
namespace {

/// MLIR's own ops that a model may use, and that later stages read as they are.
constexpr auto kKept = std::to_array<StringRef>(
    {"arith.constant", "func.call", "func.func", "func.return", "llvm.mlir.addressof",
     "llvm.mlir.global", "sparse_tensor.assemble", "sparse_tensor.disassemble",
     "sparse_tensor.load", "sparse_tensor.new", "sparse_tensor.number_of_entries",
     "sparse_tensor.out", "tensor.dim", "tensor.empty", "tensor.extract", "tensor.insert"});

/// The name in the catalog, or nothing.
std::string catalogName(OperationName name) {
  if (name.getStringRef() == "sparse_tensor.convert" || name.getStringRef() == "tensor.cast")
    return "convert";
  if (!isSourceDialect(name.getDialectNamespace()) &&
      !llvm::is_contained({"sparse_tensor.concatenate", "arith.constant"}, name.getStringRef()))
    return "";
  // Some names had hyphens in 2022.
  std::string plain = name.stripDialect().str();
  std::ranges::replace(plain, '-', '_');
  return plain;
}

/// Why an op is left out, and what to do instead.
StringRef adviceFor(OperationName op) {
  std::string plain = catalogName(op);
  StringRef name = plain;
  if (name.starts_with("all_") || name.starts_with("collective_") || name.starts_with("async_") ||
      name == "reduce_scatter" || name == "cross_replica_sum")
    return "spcc compiles for one process, without collectives; export the model for one device";
  if (llvm::is_contained({"infeed", "outfeed", "send", "recv"}, name))
    return "pass the data as arguments and results instead";
  if (name.starts_with("uniform_"))
    return "quantized types are left out; export the model with float or integer types";
  if (llvm::is_contained({"bitcast", "minimum_broadcast_shapes", "stochastic_convert"}, name) ||
      name.starts_with("xla."))
    return "it is private to XLA; export the model before XLA optimizes it";
  if (op.getDialectNamespace() == "vhlo")
    return "deserialize the portable artifact to StableHLO text first";
  if (op.getStringRef() == "builtin.module")
    return "a model is one module of functions";
  return "docs/operations.md lists the ops that spcc reads";
}

void checkCounts(const CatalogEntry &entry, Attributes &attributes) {
  Operation *op = attributes.source;
  for (auto [what, found, expected] : {std::tuple{"operands", op->getNumOperands(), entry.operands},
                                       {"results", op->getNumResults(), entry.results},
                                       {"regions", op->getNumRegions(), entry.regions}})
    if (expected != kAny && std::cmp_not_equal(found, expected))
      attributes.refuse("the number of ", what, " must be ", expected, ", not ", found);
  if (entry.target != "constant" && llvm::any_of(op->getResultTypes(), [](Type type) {
        return getElementTypeOrSelf(type).isIndex();
      }))
    attributes.refuse("cannot compute with elements of type 'index'; use i32 or i64");
}

void replace(Operation *source, StringRef name, const NamedAttrList &attributes, bool withRegions) {
  OperationState state(source->getLoc(), name, source->getOperands(), source->getResultTypes(),
                       attributes);
  if (withRegions)
    for (Region &region : source->getRegions())
      state.addRegion()->takeBody(region);
  source->replaceAllUsesWith(OpBuilder(source).create(state));
  source->erase();
}

/// Calling its decomposition is always right.
LogicalResult translateComposite(Operation *source) {
  Attributes attributes(source);
  auto callee = dyn_cast_if_present<FlatSymbolRefAttr>(attributes.given.get("decomposition"));
  if (!callee) {
    attributes.refuse("decomposition must name a function");
    return failure();
  }
  attributes.copied.set("callee", callee);
  replace(source, func::CallOp::getOperationName(), attributes.copied, false);
  return success();
}

} // namespace

LogicalResult checkKnown(OperationName name, Location location) {
  std::string plain = catalogName(name);
  if (lookUp(plain) || plain == "composite" || llvm::is_contained(kKept, name.getStringRef()))
    return success();
  return emitError(location) << "the op " << name.getStringRef()
                             << " is not supported: " << adviceFor(name);
}

LogicalResult translate(Operation *source) {
  std::string name = catalogName(source->getName());
  if (name == "composite")
    return translateComposite(source);
  std::optional entry = lookUp(name);
  bool isScalarConstant = source->isRegistered() && name == "constant" &&
                          llvm::none_of(source->getResultTypes(), llvm::IsaPred<ShapedType>);
  if (!entry || isScalarConstant)
    return success();

  Attributes attributes(source);
  checkCounts(*entry, attributes);
  if (entry->readAttributes != nullptr && !attributes.failed())
    entry->readAttributes(attributes);
  if (attributes.failed())
    return failure();

  NamedAttrList &copied = attributes.copied;
  if (entry->target == "derived") {
    DictionaryAttr options = copied.getDictionary(source->getContext());
    copied.clear();
    copied.set("options", options);
  }
  if ((entry->target == "derived" || entry->target == "elementwise") && !copied.get("kind"))
    copied.set("kind", attributes.builder.getStringAttr(entry->name));
  bool endsFunction = name == "return" && isa<func::FuncOp>(source->getParentOp());
  replace(source, ((endsFunction ? "func." : "hlo.") + entry->target).str(), copied, true);
  return success();
}

} // namespace spcc::hlo
