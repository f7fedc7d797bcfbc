include "mlir/Pass/PassBase.td"

def CloneForCpus : Pass<"clone-for-cpus", "::mlir::ModuleOp"> {
  let summary = "Replaces each public function with a copy for each CPU variant, fastest first";
  let description = [{
    The copies of `@f` are `@f.CPU`. Each has its `kernel.cpu`, and `kernel.entry = "f"`.
  }];
  let options = [
    Option<"triple", "triple", "std::string", [{"x86_64-linux-gnu"}], "The target">,
    Option<"cpu", "cpu", "std::string", "", "One CPU, in place of the target's usual variants">,
  ];
  let dependentDialects = ["::spcc::kernel::KernelDialect"];
}

def LowerToBranches : Pass<"lower-to-branches", "::mlir::func::FuncOp"> {
  let summary = "Turns `scf` and `kernel.exit_unless` into blocks and branches";
  let dependentDialects = ["::mlir::cf::ControlFlowDialect", "::mlir::arith::ArithDialect"];
}

def LowerToLlvm : Pass<"lower-to-llvm", "::mlir::ModuleOp"> {
  let summary = "Converts everything to the LLVM dialect";
  let description = [{
    The data behind `kernel.address` and `kernel.sparse_address` become globals that are only
    declared. Their `kernel.contents` is filled in once they are LLVM IR, which saves a copy of
    each large constant.
  }];
  let dependentDialects = ["::mlir::LLVM::LLVMDialect", "::mlir::arith::ArithDialect",
                           "::mlir::ub::UBDialect", "::mlir::vector::VectorDialect"];
}
