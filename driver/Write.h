#pragma once

#include "driver/Options.h"

#include "llvm/Support/MemoryBuffer.h"

namespace spcc::driver {

struct File {
  /// "-" is standard output.
  llvm::StringRef path;
  std::unique_ptr<llvm::MemoryBuffer> contents;
  bool isExecutable = false;
};

/// No file takes its name until all of them are written.
ExitStatus write(llvm::ArrayRef<File> files);

} // namespace spcc::driver
