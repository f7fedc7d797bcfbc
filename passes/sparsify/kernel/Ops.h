#pragma once

#include "passes/sparsify/kernel/Level.h"

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/TypeUtilities.h"

#include "passes/sparsify/kernel/Dialect.h.inc"
#define GET_ATTRDEF_CLASSES
#include "passes/sparsify/kernel/Attributes.h.inc"
#define GET_OP_CLASSES
#include "passes/sparsify/kernel/Ops.h.inc"

namespace spcc::kernel {

/// On each public function: its type as users see it, with unsigned elements.
constexpr llvm::StringLiteral kSignatureAttr = "kernel.signature";
/// On each function that is ready for loops: a CpuAttr.
constexpr llvm::StringLiteral kCpuAttr = "kernel.cpu";

/// On a scatter that never stores to one cell twice.
constexpr llvm::StringLiteral kUniqueAttr = "unique";
/// On a map that selects each of its reads just where that is in range, and whose reads would do as
/// the parts of a `kernel.place`.
constexpr llvm::StringLiteral kPlacesAttr = "places";

/// On a reduction or kernel that only unusual values reach, such as Inf.
constexpr llvm::StringLiteral kRareAttr = "rare";
/// On a kernel that may keep no array as long as a sparse dimension.
constexpr llvm::StringLiteral kNoScratchAttr = "no_scratch";
/// On a function whose memory is planned: the bytes of its arena.
constexpr llvm::StringLiteral kArenaAttr = "kernel.arena";

/// Null for a dense tensor or a scalar.
FormatAttr formatOf(mlir::Type type);
inline bool isSparse(mlir::Value value) { return static_cast<bool>(formatOf(value.getType())); }

/// A band's bound on a side where it has none. Sums with coordinates cannot overflow.
constexpr int64_t kUnbounded = int64_t{1} << 61;
inline int64_t bandWidth(BandOp band) {
  return std::max<int64_t>(band.getHighAttr().getInt() - band.getLowAttr().getInt() + 1, 0);
}

/// Which result of its function a tensor is, or `rt::kNoResult`.
int64_t resultNumberOf(mlir::Value tensor);

inline mlir::RankedTensorType tensorTypeOf(mlir::Value tensor) {
  return mlir::cast<mlir::RankedTensorType>(tensor.getType());
}

} // namespace spcc::kernel
