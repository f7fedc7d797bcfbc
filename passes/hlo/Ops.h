#pragma once

#include "passes/hlo/Elementwise.h"

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include "passes/hlo/Dialect.h.inc"
#define GET_OP_CLASSES
#include "passes/hlo/Ops.h.inc"

namespace spcc::hlo {

/// Sizes, or dimension numbers.
using List = llvm::SmallVector<int64_t>;

inline mlir::RankedTensorType typeOf(mlir::Value tensor) {
  return mlir::cast<mlir::RankedTensorType>(tensor.getType());
}
inline llvm::ArrayRef<int64_t> shapeOf(mlir::Value tensor) { return typeOf(tensor).getShape(); }
inline int64_t rankOf(mlir::Value tensor) { return typeOf(tensor).getRank(); }
inline mlir::Type elementOf(mlir::Value tensor) { return typeOf(tensor).getElementType(); }

/// The dimensions below `rank` that are in neither list, in order.
List otherDimensions(int64_t rank, llvm::ArrayRef<int64_t> these,
                     llvm::ArrayRef<int64_t> those = {});

/// The values that a region of an HLO op returns.
inline mlir::OperandRange returnedBy(mlir::Region &region) {
  return region.front().getTerminator()->getOperands();
}

} // namespace spcc::hlo
