#pragma once

#include "passes/sparsify/import/Importer.h"

namespace spcc::import {

/// The sum over `extents` of the product of the factors that `body` reads, as
/// an element of type `result`. Those two have the elements `left` and `right`.
mlir::Value sumOfProducts(Importer &b, mlir::ValueRange extents, mlir::Type left, mlir::Type right,
                          mlir::Type result, Importer::Body body);

} // namespace spcc::import
