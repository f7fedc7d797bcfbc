// What each op becomes. A lowering gives the values that stand for the op's results.
#pragma once

#include "passes/sparsify/import/Coordinates.h"

namespace spcc::import {

/// Chooses among the lowerings below.
Values lowerOp(Importer &b, mlir::Operation *op);

// Elementwise.cpp
Values lower(Importer &b, hlo::ConstantOp op);
Values lower(Importer &b, hlo::IotaOp op);
Values lower(Importer &b, hlo::DynamicIotaOp op);
Values lower(Importer &b, hlo::ElementwiseOp op);
Values lower(Importer &b, hlo::ReducePrecisionOp op);
Values lower(Importer &b, hlo::BitcastConvertOp op);
Values lower(Importer &b, hlo::MapOp op);

// Shapes.cpp
Values lower(Importer &b, hlo::BroadcastInDimOp op);
Values lower(Importer &b, hlo::DynamicBroadcastInDimOp op);
Values lower(Importer &b, hlo::ReshapeOp op);
Values lower(Importer &b, hlo::DynamicReshapeOp op);
Values lower(Importer &b, hlo::TransposeOp op);
Values lower(Importer &b, hlo::ReverseOp op);
Values lower(Importer &b, hlo::GetDimensionSizeOp op);

// Slices.cpp
Values lower(Importer &b, hlo::SliceOp op);
Values lower(Importer &b, hlo::RealDynamicSliceOp op);
Values lower(Importer &b, hlo::DynamicSliceOp op);
Values lower(Importer &b, hlo::PadOp op);
Values lower(Importer &b, hlo::DynamicPadOp op);
Values lower(Importer &b, hlo::ConcatenateOp op);

// Indexing.cpp
/// The clamped starts of a slice with these extents, from scalars of the source program.
Values sliceStarts(Importer &b, mlir::ValueRange sources, mlir::ValueRange extents,
                   mlir::ValueRange sizes);
Values lower(Importer &b, hlo::DynamicUpdateSliceOp op);
Values lower(Importer &b, hlo::GatherOp op);
Values lower(Importer &b, hlo::ScatterOp op);

// Reductions.cpp
Values lower(Importer &b, hlo::ReduceOp op);
Values lower(Importer &b, hlo::DotGeneralOp op);

// Windows.cpp
Values lower(Importer &b, hlo::ReduceWindowOp op);
Values lower(Importer &b, hlo::ConvolutionOp op);

// Sort.cpp
Values lower(Importer &b, hlo::SortOp op);

// Fft.cpp
Values lower(Importer &b, hlo::FftOp op);

// LinearAlgebra.cpp
Values lower(Importer &b, hlo::CholeskyOp op);
Values lower(Importer &b, hlo::TriangularSolveOp op);
Values lowerPotrf(Importer &b, hlo::CustomCallOp op);
Values lowerGetrf(Importer &b, hlo::CustomCallOp op);
Values lowerTrsm(Importer &b, hlo::CustomCallOp op);

// ControlFlow.cpp
Values lower(Importer &b, hlo::IfOp op);
Values lower(Importer &b, hlo::CaseOp op);
Values lower(Importer &b, hlo::WhileOp op);

// Checks.cpp
Values lowerExpectation(Importer &b, hlo::CustomCallOp op);
Values lowerShapeAssertion(Importer &b, hlo::CustomCallOp op);

// Packing.cpp
Values lowerPack(Importer &b, hlo::CustomCallOp op);
Values lowerUnpack(Importer &b, hlo::CustomCallOp op);
Values lowerCsrProduct(Importer &b, hlo::CustomCallOp op);

// MlirOps.cpp
/// An op of MLIR's own dialects.
Values lowerMlirOp(Importer &b, mlir::Operation *op);

} // namespace spcc::import
