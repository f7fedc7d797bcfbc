include "mlir/Pass/PassBase.td"

// Passes that expand ops add notes to diagnostics as they go, so none runs on several threads.
class RewritePass<string flag> : Pass<flag, "::mlir::ModuleOp"> {
  let dependentDialects = ["::spcc::hlo::HloDialect"];
}

def InlineCalls : RewritePass<"inline-calls"> {
  let summary = "Inlines every call, and leaves only the public functions";
}

def FlattenTuples : RewritePass<"flatten-tuples"> {
  let summary = "Replaces each tuple with its tensors, in signatures too";
}

def ApplySparseOptions : RewritePass<"apply-sparse-options"> {
  let summary = "Gives arguments and results the formats that --sparse asks for";
  let options = [ListOption<"requests", "requests", "std::string", "Such as 0=csr or result1=coo">];
}

def ExpandCustomCalls : RewritePass<"expand-custom-calls"> {
  let summary = "Turns custom calls into plain ops, checks those that stay, and refuses the rest";
}

def ExpandDerivedOps : RewritePass<"expand-derived-ops"> {
  let summary = "Replaces each op that is simply other ops, but for `rng`";
}

def ExpandRng : RewritePass<"expand-rng"> {
  let summary = "Replaces each `rng` with a hash of where it is, in the program and in its loops";
}

def BroadcastScalars : RewritePass<"broadcast-scalars"> {
  let summary = "Broadcasts the rank-0 operands of `clamp` and `select`";
}

def PromoteOperands : RewritePass<"promote-operands"> {
  let summary = "Converts the operands of a reduction or a scatter to the types that its body takes";
}

def FoldConstantOperands : RewritePass<"fold-constant-operands"> {
  let summary = "Picks constant branches, makes constant shapes static, and drops ops that do nothing";
}

def CaptureLoopInvariants : RewritePass<"capture-loop-invariants"> {
  let summary = "Stops a `while` from carrying the values that it only passes through";
}

def RemoveDeadOps : RewritePass<"remove-dead-ops"> {
  let summary = "Erases the ops that no result or check depends on";
}
