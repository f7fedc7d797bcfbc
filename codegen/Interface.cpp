#include "codegen/Interface.h"

#include "codegen/Passes.h"

using namespace mlir;

namespace spcc::codegen {

SmallVector<RankedTensorType> EntryPoint::parameterTypes() const {
  return llvm::map_to_vector(
      llvm::concat<const Type>(signature.getInputs(), signature.getResults()),
      [](Type type) { return cast<RankedTensorType>(type); });
}

StringRef EntryPoint::parameterName(size_t index) const {
  auto names = variants.front()->getAttrOfType<ArrayAttr>("kernel.names");
  return names ? cast<StringAttr>(names[index]).getValue() : "";
}

std::optional<Interface> Interface::of(ModuleOp module, StringRef name) {
  Interface interface{.name = name.str(), .entryPoints = {}};
  llvm::StringMap<size_t> indices;
  for (auto function : module.getOps<LLVM::LLVMFuncOp>()) {
    auto entryName = function->getAttrOfType<StringAttr>(kEntryAttr);
    if (!entryName)
      continue;
    std::string symbol = interface.name + "_" + toIdentifierPart(entryName);
    auto [index, isNew] = indices.try_emplace(symbol, interface.entryPoints.size());
    if (isNew) {
      Type signature = function->getAttrOfType<TypeAttr>(kernel::kSignatureAttr).getValue();
      interface.entryPoints.push_back({entryName, symbol, cast<FunctionType>(signature), {}});
    }
    EntryPoint &entry = interface.entryPoints[index->second];
    if (entry.name != entryName) {
      emitError(function.getLoc()) << "the functions " << entry.name << " and " << entryName
                                   << " would both be the C function " << symbol << "; rename one";
      return std::nullopt;
    }
    entry.variants.push_back(function);
  }
  if (interface.entryPoints.empty()) {
    emitError(module.getLoc(), "the model has no public function");
    return std::nullopt;
  }
  return interface;
}

std::string toIdentifierPart(StringRef text, StringRef alsoAllowed) {
  std::string part = text.str();
  std::ranges::replace_if(
      part, [&](char c) { return !llvm::isAlnum(c) && !alsoAllowed.contains(c); }, '_');
  return part;
}

} // namespace spcc::codegen
