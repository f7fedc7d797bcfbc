include "mlir/Pass/PassBase.td"

def TrimLoops : Pass<"trim-loops", "::mlir::func::FuncOp"> {
  let summary = "Removes loops that run once";
}

def MergeCommonCode : Pass<"merge-common-code", "::mlir::func::FuncOp"> {
  let summary = "Keeps one of each expression, and erases dead code";
  let description = [{
    MLIR's `cse` does not hash regions, so it compares each pair of kernels of one shape.
  }];
}

def UnifySizes : Pass<"unify-sizes", "::mlir::func::FuncOp"> {
  let summary = "Uses one value for dynamic sizes that have been checked to be equal";
}

def UnrollLoops : Pass<"unroll-loops", "::mlir::func::FuncOp"> {
  let summary = "Unrolls short element-wise loops, so that a mask can sample their result";
}

def PropagateSparsity : Pass<"propagate-sparsity", "::mlir::func::FuncOp"> {
  let summary = "Finds, in program order, where each kernel and reduction has work to do";
  let description = [{
    A value that differs from a cheap background only at some stored entries is
    split in two: a sparse kernel that computes those entries, and an expression
    that its readers inline. Afterwards each nest's condition says what to visit.
  }];
}

def FuseKernels : Pass<"fuse-kernels", "::mlir::func::FuncOp"> {
  let summary = "Computes a value where it is read, if that costs less than storing it";
  let description = [{
    Kernels are taken last to first, so a mask reaches back into whatever it samples.
  }];
}

def OrderLoops : Pass<"order-loops", "::mlir::func::FuncOp"> {
  let summary = "Picks each kernel's loop order and formats, and converts operands to suit";
}
