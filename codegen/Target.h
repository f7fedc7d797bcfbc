#pragma once

#include "passes/sparsify/kernel/Ops.h"

#include "llvm/Support/Error.h"

namespace llvm {
class Function;
class TargetMachine;
} // namespace llvm

namespace spcc::codegen {

/// A kind of machine that spcc compiles for.
class Target {
public:
  static const Target &host();
  /// Takes any spelling of a supported triple.
  static llvm::Expected<const Target &> find(llvm::StringRef triple);

  /// As Debian spells it, which names the target's tools and folders.
  llvm::StringRef triple() const { return name; }
  llvm::StringRef architecture() const { return name.split('-').first; }
  bool isHost() const { return this == &host(); }

  /// `cpu` is an LLVM name, "native", or empty for the usual variants.
  llvm::Error checkCpu(llvm::StringRef cpu) const;
  /// Fastest first. `cpu` has passed checkCpu.
  llvm::SmallVector<kernel::CpuAttr> variants(mlir::MLIRContext *context,
                                              llvm::StringRef cpu) const;

  /// Generates code for the oldest CPU, except in functions given to `specialize`.
  std::unique_ptr<llvm::TargetMachine> createMachine() const;
  static void specialize(llvm::Function &function, kernel::CpuAttr cpu);

private:
  Target(llvm::StringRef name, llvm::SmallVector<llvm::StringRef> cpus)
      : name(name), cpus(std::move(cpus)) {}
  static llvm::ArrayRef<Target> all();

  llvm::StringRef name;
  /// The usual variants, of which the last runs anywhere.
  llvm::SmallVector<llvm::StringRef> cpus;
};

} // namespace spcc::codegen
