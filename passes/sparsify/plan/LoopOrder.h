#pragma once

#include "passes/sparsify/plan/Estimates.h"
#include "passes/sparsify/plan/Expression.h"

namespace spcc::plan {

/// An order for the loops of a kernel and of each reduction in it.
struct LoopOrder {
  llvm::SmallVector<std::pair<kernel::Nest, Values>> nests;
  /// In steps of a loop, with the conversions that it needs.
  double cost = 0;

  void apply() const;
};

LoopOrder cheapestOrder(kernel::ComputeOp kernel);

/// The dimensions of a reference in the order in which these loops fix them.
llvm::SmallVector<unsigned> visitingOrder(kernel::Dependencies &dependencies,
                                          mlir::ValueRange coordinates, mlir::ValueRange loops);

/// Whether these loops go through a sparse reference in its tensor's own order.
bool suitsFormat(kernel::Dependencies &dependencies, mlir::Operation *reference,
                 mlir::ValueRange loops);

/// The format that a result's only use converts it to, or null.
kernel::FormatAttr wantedFormat(mlir::Value result);

} // namespace spcc::plan
