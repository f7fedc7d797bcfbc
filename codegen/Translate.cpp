#include "codegen/Translate.h"

#include "codegen/EntryPoints.h"
#include "codegen/Passes.h"
#include "codegen/SparseConstant.h"
#include "codegen/Target.h"
#include "codegen/Types.h"

#include "mlir/Dialect/LLVMIR/Transforms/Passes.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/Target/TargetMachine.h"

using namespace mlir;

namespace spcc::codegen {
namespace {

std::unique_ptr<llvm::Module> translateFunctions(ModuleOp source, StringRef name,
                                                 const llvm::TargetMachine &machine,
                                                 llvm::LLVMContext &context) {
  registerBuiltinDialectTranslation(*source.getContext());
  registerLLVMDialectTranslation(*source.getContext());
  Builder builder(source);
  source->setDiscardableAttrs(
      {builder.getNamedAttr(
           LLVM::LLVMDialect::getDataLayoutAttrName(),
           builder.getStringAttr(machine.createDataLayout().getStringRepresentation())),
       builder.getNamedAttr(LLVM::LLVMDialect::getTargetTripleAttrName(),
                            builder.getStringAttr(machine.getTargetTriple().str()))});
  return translateModuleToLLVMIR(source, context, name, /*disableVerification=*/true);
}

LogicalResult addLineTables(ModuleOp source) {
  PassManager passes(source.getContext());
  // With less than this, gdb sees no functions, and sets a line's breakpoint in only one variant.
  passes.addPass(LLVM::createDIScopeForLLVMFuncOpPass({LLVM::DIEmissionKind::Full}));
  return passes.run(source);
}

llvm::Constant *addContents(ConstantData &data, LLVM::GlobalOp global) {
  Attribute contents = global->getAttr(kContentsAttr);
  if (auto text = dyn_cast<StringAttr>(contents))
    return data.string(text);
  if (auto type = dyn_cast<TypeAttr>(contents))
    return data.type(cast<RankedTensorType>(type.getValue()));
  if (auto elements = dyn_cast<DenseElementsAttr>(contents)) {
    std::string storage;
    return data.bytes(bytesOf(elements, storage));
  }
  auto sparse = cast<ArrayAttr>(contents);
  return addSparseConstant(data, cast<ElementsAttr>(sparse[0]),
                           cast<RankedTensorType>(cast<TypeAttr>(sparse[1]).getValue()),
                           global.getLoc());
}

LogicalResult defineGlobals(ModuleOp source, llvm::Module &module, ConstantData &data) {
  for (auto global : source.getOps<LLVM::GlobalOp>()) {
    llvm::Constant *address = addContents(data, global);
    if (!address)
      return failure();
    llvm::GlobalVariable *declaration = module.getGlobalVariable(global.getName());
    declaration->replaceAllUsesWith(address);
    declaration->eraseFromParent();
  }
  return success();
}

using Bodies = DenseMap<Operation *, llvm::Function *>;

/// Gives each function its CPU, and a local name that tells a profile whose it is.
Bodies localizeFunctions(ModuleOp source, llvm::Module &module, StringRef prefix) {
  Bodies bodies;
  for (auto function : source.getOps<LLVM::LLVMFuncOp>()) {
    if (function.isExternal())
      continue;
    llvm::Function *body = bodies[function] = module.getFunction(function.getName());
    body->setLinkage(llvm::GlobalValue::InternalLinkage);
    body->setUnnamedAddr(llvm::GlobalValue::UnnamedAddr::Global);
    body->setName(prefix + "." + toIdentifierPart(function.getName(), /*alsoAllowed=*/".-"));
    if (auto cpu = function->getAttrOfType<kernel::CpuAttr>(kernel::kCpuAttr))
      Target::specialize(*body, cpu);
  }
  return bodies;
}

void followCAbi(llvm::Function &function) {
  if (function.isIntrinsic())
    return;
  function.setDoesNotThrow();
  // So that profilers and debuggers can walk the stack.
  function.setUWTableKind(llvm::UWTableKind::Default);
  // A bool fills its register.
  if (function.getReturnType()->isIntegerTy(1))
    function.addRetAttr(llvm::Attribute::ZExt);
  for (llvm::Argument &argument : function.args())
    if (argument.getType()->isIntegerTy(1))
      argument.addAttr(llvm::Attribute::ZExt);
}

const EntryPoint *findMain(const Interface &interface) {
  for (const EntryPoint &entry : interface.entryPoints)
    if (entry.name == "main" || interface.entryPoints.size() == 1)
      return &entry;
  emitError(interface.entryPoints.front().location())
      << "a program runs @main, but none of the model's " << interface.entryPoints.size()
      << " public functions has that name";
  return nullptr;
}

} // namespace

std::unique_ptr<llvm::Module> translate(ModuleOp source, const Interface &interface,
                                        const llvm::TargetMachine &machine,
                                        const TranslateOptions &options,
                                        llvm::LLVMContext &context) {
  if (options.hasLineTables && failed(addLineTables(source)))
    return nullptr;
  std::unique_ptr module = translateFunctions(source, interface.name, machine, context);
  if (!module)
    return nullptr;
  module->setPICLevel(llvm::PICLevel::BigPIC);

  Bodies translated = localizeFunctions(source, *module, interface.name);
  ConstantData data(*module);
  if (failed(defineGlobals(source, *module, data)))
    return nullptr;

  auto describe = [&](const EntryPoint &entry) {
    auto bodies = llvm::map_to_vector(
        entry.variants, [&](Operation *variant) { return translated.lookup(variant); });
    return addDescriptor(data, entry, bodies);
  };
  if (options.isProgram) {
    const EntryPoint *entry = findMain(interface);
    if (!entry)
      return nullptr;
    addMain(*module, describe(*entry));
  } else {
    for (const EntryPoint &entry : interface.entryPoints)
      if (failed(addEntryPoint(*module, entry, describe(entry))))
        return nullptr;
  }
  llvm::for_each(*module, followCAbi);
  return module;
}

} // namespace spcc::codegen
