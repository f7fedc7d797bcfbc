#include "codegen/EntryPoints.h"

#include "llvm/IR/IRBuilder.h"

using namespace llvm;

namespace spcc::codegen {
namespace {

/// Starts a function that returns an int, and builds in it.
Function *beginFunction(Module &module, IRBuilder<> &builder, StringRef name,
                        ArrayRef<Type *> parameters) {
  auto *type = FunctionType::get(builder.getInt32Ty(), parameters, /*isVarArg=*/false);
  Function *function = Function::Create(type, GlobalValue::ExternalLinkage, name, module);
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", function));
  return function;
}

void returnCall(Module &module, IRBuilder<> &builder, StringRef name, ArrayRef<Value *> arguments) {
  auto parameters = map_to_vector(arguments, [](Value *argument) { return argument->getType(); });
  auto *type = FunctionType::get(builder.getInt32Ty(), parameters, /*isVarArg=*/false);
  builder.CreateRet(builder.CreateCall(module.getOrInsertFunction(name, type), arguments));
}

} // namespace

Constant *addDescriptor(ConstantData &data, const EntryPoint &entry, ArrayRef<Function *> bodies) {
  auto types = map_to_vector(entry.parameterTypes(),
                             [&](mlir::RankedTensorType type) { return data.type(type); });
  SmallVector<Constant *> variants;
  for (auto [variant, body] : zip_equal(entry.variants, bodies)) {
    auto cpu = variant->getAttrOfType<kernel::CpuAttr>(kernel::kCpuAttr);
    variants.push_back(data.fields({data.string(cpu.getFeatures()), body}));
  }
  return data.record({data.string(entry.symbol), data.int32(entry.signature.getNumInputs()),
                      data.int32(entry.signature.getNumResults()), data.record(types),
                      data.int64(variants.size()), data.record(variants), data.slot()});
}

mlir::LogicalResult addEntryPoint(Module &module, const EntryPoint &entry, Constant *descriptor) {
  IRBuilder<> builder(module.getContext());
  SmallVector<Type *> parameters(entry.parameterTypes().size(), builder.getPtrTy());
  Function *function = beginFunction(module, builder, entry.symbol, parameters);
  Type *arrayType = ArrayType::get(builder.getPtrTy(), parameters.size());
  Value *array = builder.CreateAlloca(arrayType);
  for (Argument &parameter : function->args())
    builder.CreateStore(&parameter,
                        builder.CreateConstGEP2_32(arrayType, array, 0, parameter.getArgNo()));

  constexpr StringLiteral kCall = "spcc_rt_call";
  if (function->getName() != entry.symbol || entry.symbol == kCall)
    return mlir::emitError(entry.location())
           << "the runtime already has a function " << entry.symbol << "; choose another --name";
  returnCall(module, builder, kCall, {descriptor, array});
  return mlir::success();
}

void addMain(Module &module, Constant *descriptor) {
  IRBuilder<> builder(module.getContext());
  Function *main =
      beginFunction(module, builder, "main", {builder.getInt32Ty(), builder.getPtrTy()});
  returnCall(module, builder, "spcc_rt_main", {descriptor, main->getArg(0), main->getArg(1)});
}

} // namespace spcc::codegen
