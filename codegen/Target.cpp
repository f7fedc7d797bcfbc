#include "codegen/Target.h"

#include "llvm/IR/Function.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/SubtargetFeature.h"

using namespace llvm;

namespace spcc::codegen {
namespace {

constexpr StringLiteral kNative = "native";

Triple parseTriple(StringRef text) { return Triple(Triple::normalize(text)); }

const llvm::Target &backendFor(const Triple &triple) {
  LLVMInitializeX86TargetInfo();
  LLVMInitializeAArch64TargetInfo();
  if (triple.isX86()) {
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmPrinter();
  } else {
    LLVMInitializeAArch64Target();
    LLVMInitializeAArch64TargetMC();
    LLVMInitializeAArch64AsmPrinter();
  }
  std::string error;
  return *TargetRegistry::lookupTarget(triple, error);
}

std::unique_ptr<MCSubtargetInfo> describeCpu(StringRef target, StringRef cpu) {
  SubtargetFeatures features;
  if (cpu == kNative) {
    cpu = sys::getHostCPUName();
    // A virtual machine may hide some of what its model of CPU has. Turning a feature off also
    // turns off those that build on it, so these come last.
    StringMap<bool> host = sys::getHostCPUFeatures();
    for (bool present : {true, false})
      for (const auto &feature : host)
        if (feature.second == present)
          features.AddFeature(feature.first(), present);
  }
  Triple triple = parseTriple(target);
  return std::unique_ptr<MCSubtargetInfo>(
      backendFor(triple).createMCSubtargetInfo(triple, cpu, features.getString()));
}

kernel::CpuAttr toAttribute(mlir::MLIRContext *context, const MCSubtargetInfo &cpu) {
  SmallVector<StringRef> features;
  for (const SubtargetFeatureKV &feature : cpu.getEnabledProcessorFeatures())
    features.push_back(feature.Key);
  auto has = [&](StringRef feature) { return is_contained(features, feature); };
  unsigned bits = has("avx") ? 256 : 128;
  if (has("avx512f"))
    bits = 512;
  unsigned registers = has("avx512f") || has("neon") ? 32 : 16;
  return kernel::CpuAttr::get(context, cpu.getCPU(), join(features, ","), bits, registers,
                              /*hasMaskedMemory=*/has("avx2"));
}

} // namespace

ArrayRef<Target> Target::all() {
  static const std::array targets{Target("x86_64-linux-gnu", {"x86-64-v4", "x86-64-v3", "x86-64"}),
                                  Target("aarch64-linux-gnu", {"generic"})};
  return targets;
}

const Target &Target::host() {
  static const Target &target = cantFail(find(sys::getProcessTriple()));
  return target;
}

Expected<const Target &> Target::find(StringRef triple) {
  Triple wanted = parseTriple(triple);
  for (const Target &target : all())
    if (wanted.getArch() == parseTriple(target.name).getArch() && wanted.isOSLinux() &&
        wanted.getEnvironment() == Triple::GNU)
      return target;
  auto names = map_range(all(), [](const Target &target) { return target.name; });
  return createStringError("unknown target '" + triple + "'; use " + join(names, " or "));
}

Error Target::checkCpu(StringRef cpu) const {
  if (cpu == kNative && !isHost())
    return createStringError("this machine's CPU is no " + name + " CPU; name one, or omit --cpu");
  if (cpu.empty() || cpu == kNative)
    return Error::success();
  std::unique_ptr baseline = describeCpu(name, cpus.back());
  if (!baseline->isCPUStringValid(cpu) ||
      (baseline->getTargetTriple().isX86() && !describeCpu(name, cpu)->checkFeatures("+64bit")))
    return createStringError("'" + cpu + "' is no " + name + " CPU; `llc-22 -mtriple=" + name +
                             " -mcpu=help` lists them");
  return Error::success();
}

SmallVector<kernel::CpuAttr> Target::variants(mlir::MLIRContext *context, StringRef cpu) const {
  return map_to_vector(cpu.empty() ? ArrayRef(cpus) : ArrayRef(cpu), [&](StringRef variant) {
    return toAttribute(context, *describeCpu(name, variant));
  });
}

std::unique_ptr<TargetMachine> Target::createMachine() const {
  Triple triple = parseTriple(name);
  TargetOptions options;
  // So that a linker can drop the functions that a program does not call.
  options.FunctionSections = true;
  options.DataSections = true;
  options.MCOptions.AsmVerbose = true;
  return std::unique_ptr<TargetMachine>(
      backendFor(triple).createTargetMachine(triple, cpus.back(), "", options, Reloc::PIC_));
}

void Target::specialize(Function &function, kernel::CpuAttr cpu) {
  // Not through SubtargetFeatures, which loses the capitals that some names have.
  function.addFnAttr("target-features", "+" + join(split(cpu.getFeatures(), ','), ",+"));
  function.addFnAttr("tune-cpu", cpu.getName());
  // Otherwise LLVM splits 512-bit vectors in two on many CPUs.
  function.addFnAttr("prefer-vector-width", std::to_string(cpu.getVectorBits()));
}

} // namespace spcc::codegen
