#ifndef SPCC_IMPORT_PASSES
#define SPCC_IMPORT_PASSES

include "mlir/Pass/PassBase.td"

def ImportHlo : Pass<"import-hlo", "::mlir::ModuleOp"> {
  let summary = "Describes each op of plain HLO as a kernel";
  let description = [{
    Kernels are written as if every tensor were dense. Formats stay only where
    they are promised: on arguments, results, constants and explicit conversions.
  }];
  let dependentDialects = ["::spcc::kernel::KernelDialect"];
}

def LowerMath : Pass<"lower-math"> {
  let summary = "Rewrites arithmetic that LLVM lacks, on scalars and vectors";
  let description = [{
    Complex division is expanded, and bf16 is computed in f32. The
    common functions of f32 become straight-line code; the others are computed
    in f64 by libm or the runtime, a lane at a time.
  }];
  let dependentDialects = ["::spcc::kernel::KernelDialect", "::mlir::vector::VectorDialect"];
}

#endif
