#include "codegen/Passes.h"
#include "codegen/Target.h"

using namespace mlir;

namespace spcc::codegen {
#define GEN_PASS_DEF_CLONEFORCPUS
#include "codegen/Passes.h.inc"

namespace {

struct CloneForCpus : impl::CloneForCpusBase<CloneForCpus> {
  using Base::Base;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    const Target &target = llvm::cantFail(Target::find(triple));
    SmallVector<kernel::CpuAttr> variants = target.variants(&getContext(), cpu);
    SymbolTable symbols(module);
    for (func::FuncOp function : llvm::to_vector(module.getOps<func::FuncOp>())) {
      if (!function.isPublic())
        continue;
      for (kernel::CpuAttr variant : variants) {
        func::FuncOp copy = function.clone();
        copy.setName((function.getName() + "." + variant.getName()).str());
        copy->setAttr(kernel::kCpuAttr, variant);
        copy->setAttr(kEntryAttr, function.getNameAttr());
        symbols.insert(copy, function->getIterator());
      }
      symbols.erase(function);
    }
  }
};

} // namespace
} // namespace spcc::codegen
