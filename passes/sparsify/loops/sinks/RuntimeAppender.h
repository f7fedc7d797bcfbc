#pragma once

#include "passes/sparsify/loops/sinks/Appender.h"

namespace spcc::loops {

/// A runtime call for each entry: `lexInsert` if they come in order, else `addElt`, which adds up
/// those that repeat. Threads share the work if they come `inRows`. A failed insertion shows when
/// the tensor is finished.
std::unique_ptr<Appender> createRuntimeAppender(TileBuilder &builder, kernel::ComputeOp kernel,
                                                bool inRows);

} // namespace spcc::loops
