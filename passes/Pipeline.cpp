#include "passes/Pipeline.h"

#include "codegen/Passes.h"
#include "passes/buffers/Passes.h"
#include "passes/rewrite/Passes.h"
#include "passes/sparsify/explain/Passes.h"
#include "passes/sparsify/import/Passes.h"
#include "passes/sparsify/kernel/Ops.h"
#include "passes/sparsify/loops/Passes.h"
#include "passes/sparsify/plan/Passes.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/SparseTensor/IR/SparseTensor.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;

namespace spcc {
namespace {

void addRewritePasses(OpPassManager &passes, const PipelineOptions &options) {
  passes.addPass(rewrite::createInlineCalls());
  passes.addPass(rewrite::createFlattenTuples());
  passes.addPass(rewrite::createApplySparseOptions({llvm::to_vector(options.sparse)}));
  // Some custom calls become derived ops, and a derived op may become a loop around an rng.
  passes.addPass(rewrite::createExpandCustomCalls());
  passes.addPass(rewrite::createExpandDerivedOps());
  passes.addPass(rewrite::createExpandRng());
  passes.addPass(rewrite::createBroadcastScalars());
  passes.addPass(rewrite::createPromoteOperands());
  // Folding shows which values a loop passes through, and those may be constants to fold.
  passes.addPass(rewrite::createFoldConstantOperands());
  passes.addPass(rewrite::createCaptureLoopInvariants());
  passes.addPass(rewrite::createFoldConstantOperands());
  passes.addPass(rewrite::createRemoveDeadOps());
  passes.addPass(createCSEPass());
}

void addCleanup(OpPassManager &passes) {
  passes.addPass(createCanonicalizerPass());
  passes.addPass(plan::createMergeCommonCode());
}

void addImportPasses(OpPassManager &passes, const PipelineOptions & /*options*/) {
  passes.addPass(import::createImportHlo());
  addCleanup(passes.nest<func::FuncOp>());
}

void addPlanPasses(OpPassManager &passes, const PipelineOptions & /*options*/) {
  OpPassManager &function = passes.nest<func::FuncOp>();
  function.addPass(plan::createTrimLoops());
  function.addPass(plan::createUnrollLoops());
  addCleanup(function);
  function.addPass(plan::createUnifySizes());
  function.addPass(plan::createPropagateSparsity());
  function.addPass(plan::createTrimLoops());
  addCleanup(function);
  // What a loop leaves unchanged moves out before it can be fused into the loop's kernels.
  function.addPass(createLoopInvariantCodeMotionPass());
  function.addPass(plan::createFuseKernels());
  addCleanup(function);
  function.addPass(plan::createOrderLoops());
  function.addPass(createLoopInvariantCodeMotionPass());
  function.addPass(plan::createMergeCommonCode());
  function.addPass(explain::createWarnOfDenseWork());
}

void addLoopPasses(OpPassManager &passes, const PipelineOptions &options) {
  // The plan holds for any CPU; a schedule is for one.
  passes.addPass(codegen::createCloneForCpus({options.triple, options.cpu}));
  if (options.explanation)
    passes.addPass(explain::createExplainPlan(*options.explanation, options.storage));
  passes.addPass(loops::createGenerateLoops({options.storage == Storage::Runtime}));
}

void addBufferPasses(OpPassManager &passes, const PipelineOptions &options) {
  passes.addNestedPass<func::FuncOp>(buffers::createHoistAccessors());
  // A task's uses of its arrays show only until it is outlined.
  passes.addNestedPass<func::FuncOp>(buffers::createCountReferences());
  passes.addNestedPass<func::FuncOp>(buffers::createPlanArena());
  passes.addPass(buffers::createOutlineTasks());
  passes.addNestedPass<func::FuncOp>(
      buffers::createLowerTensors({options.storage == Storage::Runtime}));
  passes.addNestedPass<func::FuncOp>(createCSEPass());
}

void addCodegenPasses(OpPassManager &passes, const PipelineOptions & /*options*/) {
  passes.addPass(import::createLowerMath());
  passes.addNestedPass<func::FuncOp>(codegen::createLowerToBranches());
  passes.addPass(codegen::createLowerToLlvm());
}

constexpr std::array kStages{
    Stage{"rewrite", "plain HLO", addRewritePasses},
    Stage{"kernels", "a kernel for each op", addImportPasses},
    Stage{"plan", "fused kernels with their formats", addPlanPasses},
    Stage{"loops", "scheduled loops for each CPU variant", addLoopPasses},
    Stage{"buffers", "loops over memory", addBufferPasses},
    Stage{"codegen", "the LLVM dialect", addCodegenPasses},
};

} // namespace

ArrayRef<Stage> stages() { return kStages; }

void registerDialects(DialectRegistry &registry) {
  registry.insert<arith::ArithDialect, cf::ControlFlowDialect, complex::ComplexDialect,
                  func::FuncDialect, LLVM::LLVMDialect, math::MathDialect, scf::SCFDialect,
                  sparse_tensor::SparseTensorDialect, ub::UBDialect, vector::VectorDialect>();
  registry.insert<hlo::HloDialect, kernel::KernelDialect>();
}

void registerPasses() {
  registerCanonicalizerPass();
  registerCSEPass();
  plan::registerPlanPasses();
  explain::registerExplainPasses();
  loops::registerLoopsPasses();
  buffers::registerBuffersPasses();
  rewrite::registerrewritePasses();
  import::registerimportPasses();
  codegen::registercodegenPasses();
}

} // namespace spcc
