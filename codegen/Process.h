#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace spcc::codegen {

/// A private temporary folder, removed with all that it holds.
class Scratch {
public:
  static llvm::Expected<Scratch> create();
  Scratch(Scratch &&other) noexcept : folder(std::exchange(other.folder, {})) {}
  ~Scratch();

  const std::string &path() const { return folder; }
  std::string path(llvm::StringRef file) const { return folder + "/" + file.str(); }

private:
  explicit Scratch(std::string folder) : folder(std::move(folder)) {}
  std::string folder;
};

/// "-" is standard output.
llvm::Error writeFile(llvm::StringRef path, llvm::StringRef contents);

/// Runs a program, which is found on the PATH, with no shell in between. Gives its exit status,
/// or as a shell does 128 plus the signal that ended it. Signals that ask us to stop meanwhile
/// go to the program, so that our temporary files still get removed.
llvm::Expected<int> execute(llvm::ArrayRef<std::string> command);

/// Makes `execute` print each command to standard error.
void showCommands();

} // namespace spcc::codegen
