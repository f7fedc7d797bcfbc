include "mlir/Pass/PassBase.td"

def ExplainPlan : Pass<"explain-plan", "::mlir::ModuleOp"> {
  let summary = "Describes each kernel in the user's terms, as scheduled for the best CPU variant";
  let dependentDialects = ["::mlir::vector::VectorDialect"];
}

def WarnOfDenseWork : Pass<"warn-of-dense-work", "::mlir::func::FuncOp"> {
  let summary = "Warns where a large sparse value is stored or visited in full";
}
