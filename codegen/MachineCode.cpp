#include "codegen/MachineCode.h"

#include "llvm-c/Transforms/PassBuilder.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SmallVectorMemoryBuffer.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace spcc::codegen {
namespace {

// Loops arrive vectorised, tiled and unrolled, and nothing needs inlining, so this is a small
// part of -O2: clean up, hoist and simplify loops, and clean up again.
constexpr const char *kPasses = "globaldce,inferattrs,mergefunc,"
                                "function("
                                "sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,"
                                "loop-mssa(loop-rotate,licm,simple-loop-unswitch),"
                                "loop(loop-idiom,indvars,loop-deletion,loop-unroll-full),"
                                "sroa,early-cse<memssa>,correlated-propagation,vector-combine,"
                                "instcombine<no-verify-fixpoint>,loop-mssa(licm),"
                                "adce,div-rem-pairs,simplifycfg),"
                                "globaldce";

} // namespace

void optimize(Module &module, TargetMachine &machine) {
  // The C interface does all that is needed, and spares us llvm/Passes' huge headers.
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  auto *handle = reinterpret_cast<LLVMTargetMachineRef>(&machine);
  cantFail(unwrap(LLVMRunPasses(wrap(&module), kPasses, handle, options)));
  LLVMDisposePassBuilderOptions(options);
}

std::unique_ptr<MemoryBuffer> emit(Module &module, TargetMachine &machine, CodeGenFileType type) {
  SmallVector<char, 0> bytes;
  {
    raw_svector_ostream stream(bytes);
    legacy::PassManager passes;
    passes.add(new TargetLibraryInfoWrapperPass(module.getTargetTriple()));
    machine.addPassesToEmitFile(passes, stream, nullptr, type);
    passes.run(module);
  }
  return std::make_unique<SmallVectorMemoryBuffer>(std::move(bytes),
                                                   /*RequiresNullTerminator=*/false);
}

} // namespace spcc::codegen
