#pragma once

#include "passes/Pipeline.h"

#include <optional>

namespace spcc::driver {

enum ExitStatus { kSuccess = 0, kRefused = 1, kWrongCommandLine = 2 };

// What --emit takes besides the pipeline's stages.
constexpr llvm::StringLiteral kEmitHlo = "hlo";
constexpr llvm::StringLiteral kEmitLlvm = "llvm";
constexpr llvm::StringLiteral kEmitAssembly = "asm";

/// A command line that has been checked, with its defaults filled in.
struct Options {
  std::string model;
  std::string name;
  PipelineOptions pipeline;
  bool hasLineTables = false;
  bool timesPasses = false;
  bool isVerbose = false;

  // For a build. Each is empty if it is not wanted.
  std::string output;
  std::string header;
  std::string emit;
  bool isStatic = false;

  bool isRun = false;
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
  std::optional<int64_t> repeat;
  bool freeze = false;
};

} // namespace spcc::driver
