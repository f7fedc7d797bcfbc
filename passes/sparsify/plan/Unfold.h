#pragma once

#include "passes/sparsify/kernel/Ops.h"

namespace spcc::plan {

/// Makes a sum of products with constant weights a product of two matrices. Each weight then serves
/// full vectors however short the input's rows are, and the input can be packed in panels:
///
///     sum_c,u,v W[o, c, u, v] * X[n, c, y + u, x + v]
///       ->  T[c, v, r, n, x] = X[n, c, r, x + v]
///           P[o, (y n x)] = sum_(c v u) W[o, (c v u)] * T[c, v, (y n x) + u * rowLength]
///
/// Returns the kernel `P`, which the sum's map now reads. Null if the sum is of another kind, is
/// a product of matrices already, or has too few nonzero weights to repay the copies.
kernel::ComputeOp unfoldProduct(kernel::ReadOp weights, double density);

} // namespace spcc::plan
