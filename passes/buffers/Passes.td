include "mlir/Pass/PassBase.td"

def HoistAccessors : Pass<"hoist-accessors", "::mlir::func::FuncOp"> {
  let summary = "Asks for a tensor's arrays and sizes once, before the task that uses them";
}

def CountReferences : Pass<"count-references", "::mlir::func::FuncOp"> {
  let summary = "Releases each tensor after its last use";
  let description = [{
    A loop or a branch takes over the reference of each tensor that is passed to
    it, so a loop's values swap buffers, and an update of one is in place.
  }];
}

def PlanArena : Pass<"plan-arena", "::mlir::func::FuncOp"> {
  let summary = "Places dense tensors of static shape in the caller's memory or in one arena";
}

def OutlineTasks : Pass<"outline-tasks", "::mlir::ModuleOp"> {
  let summary = "Makes each `kernel.parallel` a function that the thread pool can run";
}

def LowerTensors : Pass<"lower-tensors", "::mlir::func::FuncOp"> {
  let summary = "Replaces tensors by pointers and runtime calls, and gives a function its ABI";
  let options = [Option<"runtimeStorage", "runtime-storage", "bool", "false",
                        "Treat a sparse tensor as an opaque pointer">];
}
