// Functions of f32 as straight-line code, for scalars and vectors alike. Each
// is within 2 ULP on every input, subnormal numbers, infinities and NaN included.
#pragma once

#include "passes/sparsify/import/scalar/Real.h"

namespace spcc::import {

Real approximateErf(Real x);
Real approximateExp(Real x);
Real approximateExpm1(Real x);
Real approximateLog(Real x);
Real approximateLog1p(Real x);
Real approximateTanh(Real x);

// These two follow the formulas that CHLO defines them by, and share the error
// that those make in x - log(2), which grows with x.
Real approximateCosh(Real x);
Real approximateSinh(Real x);

} // namespace spcc::import
