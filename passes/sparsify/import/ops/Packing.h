// Between a sparse tensor and its arrays. Arguments are values and types of the
// source program; `arrays` are in the order of `sparse_tensor.assemble`.
#pragma once

#include "passes/sparsify/import/Importer.h"

namespace spcc::import {

mlir::Value pack(Importer &b, mlir::Value values, mlir::ValueRange arrays, mlir::Type type);

/// One array of a tensor, and how much of it is used.
struct Unpacked {
  mlir::Value array;
  mlir::Value length;
};

/// The values and then the arrays, each written over the start of the given
/// one. A length has the type at its place in `lengthTypes`, if there are any.
llvm::SmallVector<Unpacked> unpack(Importer &b, mlir::Value tensor, mlir::Value values,
                                   mlir::ValueRange arrays, mlir::TypeRange lengthTypes);

} // namespace spcc::import
