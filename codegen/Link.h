#pragma once

#include "codegen/Process.h"
#include "codegen/Target.h"

#include "llvm/Support/MemoryBuffer.h"

namespace spcc::codegen {

/// Joins an object with the runtime of its target.
class Linker {
public:
  enum class Product { SharedLibrary, Program, StaticProgram };

  /// Looks for the runtime relative to the running executable.
  static llvm::Expected<Linker> find(const Target &target);

  /// A static library with the object, as `name`.o, and the whole runtime.
  llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> archive(llvm::StringRef object,
                                                              llvm::StringRef name) const;

  /// Gives the path of the product, which is in `scratch`.
  llvm::Expected<std::string> link(llvm::StringRef object, Product product,
                                   const Scratch &scratch) const;

private:
  Linker(const Target &target, std::string runtime) : target(target), runtime(std::move(runtime)) {}

  const Target &target;
  std::string runtime;
};

} // namespace spcc::codegen
