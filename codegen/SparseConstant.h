#pragma once

#include "codegen/ConstantData.h"

namespace spcc::codegen {

/// Adds an rt::Constant that holds the nonzero `elements` in the format of `type`. Reports at
/// `loc`, and returns null, if they do not fit that format.
llvm::Constant *addSparseConstant(ConstantData &data, mlir::ElementsAttr elements,
                                  mlir::RankedTensorType type, mlir::Location loc);

} // namespace spcc::codegen
