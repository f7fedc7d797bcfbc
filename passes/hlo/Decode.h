#pragma once

#include "llvm/Support/MemoryBuffer.h"

namespace spcc::hlo {

/// A model's file as `parse` reads it and diagnostics quote it: UTF-8 with no byte-order mark, and
/// only spaces, tabs and line feeds between its words. A mark may announce UTF-16.
std::unique_ptr<llvm::MemoryBuffer> decode(std::unique_ptr<llvm::MemoryBuffer> file);

} // namespace spcc::hlo
