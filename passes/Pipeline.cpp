#include "passes/Pipeline.h"

#include "codegen/Passes.h"
#include "passes/sparsify/import/Passes.h"
#include "passes/sparsify/kernel/Ops.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/SparseTensor/IR/SparseTensor.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;

namespace spcc {
namespace {

void addRewritePasses(OpPassManager & /*passes*/, const PipelineOptions & /*options*/) {}

void addImportPasses(OpPassManager &passes, const PipelineOptions & /*options*/) {
  passes.addPass(import::createImportHlo());
  passes.addPass(createCanonicalizerPass());
  passes.addPass(createCSEPass());
}

void addPlanPasses(OpPassManager & /*passes*/, const PipelineOptions & /*options*/) {}

void addLoopPasses(OpPassManager &passes, const PipelineOptions &options) {
  // The plan holds for any CPU; a schedule is for one.
  passes.addPass(codegen::createCloneForCpus({options.triple, options.cpu}));
}

void addBufferPasses(OpPassManager & /*passes*/, const PipelineOptions & /*options*/) {}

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
  registry.insert<kernel::KernelDialect>();
}

void registerPasses() {
  registerCanonicalizerPass();
  registerCSEPass();
  import::registerimportPasses();
  codegen::registercodegenPasses();
}

} // namespace spcc
