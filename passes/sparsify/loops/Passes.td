include "mlir/Pass/PassBase.td"

def GenerateLoops : Pass<"generate-loops", "::mlir::ModuleOp"> {
  let summary = "Turns planned kernels into vectorized, threaded loops";
  let description = [{
    Each kernel becomes a `kernel.parallel` that reaches tensors through the
    storage ops. Each function needs a `kernel.cpu`.
  }];
  let options = [Option<"runtimeStorage", "runtime-storage", "bool", "false",
                        "Insert the entries of sparse results by runtime calls">];
  let dependentDialects = ["::mlir::vector::VectorDialect"];
}
