#pragma once

#include "passes/sparsify/import/Importer.h"

namespace spcc::import {

/// How one dimension is padded: `step - 1` elements go between neighbours.
struct Padding {
  mlir::Value low;
  mlir::Value high;
  mlir::Value step;
};

/// The size of `size` elements that lie `step` apart.
mlir::Value dilatedSize(Importer &b, mlir::Value size, mlir::Value step);

/// A dimension that negative padding more than removes is empty.
mlir::Value pad(Importer &b, mlir::Value operand, mlir::Value filler,
                llvm::ArrayRef<Padding> paddings);

} // namespace spcc::import
