#include "codegen/Passes.h"

#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/ComplexToLLVM/ComplexToLLVM.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/FuncToLLVM/ConvertFuncToLLVM.h"
#include "mlir/Conversion/LLVMCommon/ConversionTarget.h"
#include "mlir/Conversion/LLVMCommon/Pattern.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/UBToLLVM/UBToLLVM.h"
#include "mlir/Conversion/VectorToLLVM/ConvertVectorToLLVM.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/Dialect/Vector/Transforms/VectorRewritePatterns.h"

using namespace mlir;

namespace spcc::codegen {
#define GEN_PASS_DEF_LOWERTOLLVM
#include "codegen/Passes.h.inc"

namespace {

/// Declares each C function and each piece of data once, at the end of the module.
class Declarations {
public:
  explicit Declarations(ModuleOp module) : builder(OpBuilder::atBlockEnd(module.getBody())) {}

  LLVM::LLVMFuncOp function(Location loc, StringAttr name, LLVM::LLVMFunctionType type) {
    LLVM::LLVMFuncOp &function = functions[name];
    if (!function)
      function = LLVM::LLVMFuncOp::create(builder, loc, name, type);
    return function;
  }

  LLVM::GlobalOp data(Location loc, Attribute contents) {
    LLVM::GlobalOp &global = globals[contents];
    if (!global) {
      global = LLVM::GlobalOp::create(builder, loc, builder.getI8Type(), /*isConstant=*/true,
                                      LLVM::Linkage::External,
                                      fmt::format("data#{}", globals.size()), Attribute());
      global->setAttr(kContentsAttr, contents);
    }
    return global;
  }

private:
  OpBuilder builder;
  DenseMap<StringAttr, LLVM::LLVMFuncOp> functions;
  DenseMap<Attribute, LLVM::GlobalOp> globals;
};

template <class Op> struct LinkOpLowering : ConvertOpToLLVMPattern<Op> {
  LinkOpLowering(const LLVMTypeConverter &types, Declarations &declarations)
      : ConvertOpToLLVMPattern<Op>(types), declarations(declarations) {}
  Declarations &declarations;
};

struct RuntimeCallLowering : LinkOpLowering<kernel::RuntimeCallOp> {
  using LinkOpLowering::LinkOpLowering;

  LogicalResult matchAndRewrite(kernel::RuntimeCallOp op, OpAdaptor adaptor,
                                ConversionPatternRewriter &rewriter) const override {
    Type result =
        op.getResult() ? typeConverter->convertType(op.getResult().getType()) : getVoidType();
    auto type =
        LLVM::LLVMFunctionType::get(result, llvm::to_vector(adaptor.getArguments().getTypes()));
    rewriter.replaceOpWithNewOp<LLVM::CallOp>(
        op, declarations.function(op.getLoc(), op.getCalleeAttr(), type), adaptor.getArguments());
    return success();
  }
};

struct AddressLowering : LinkOpLowering<kernel::AddressOp> {
  using LinkOpLowering::LinkOpLowering;

  LogicalResult matchAndRewrite(kernel::AddressOp op, OpAdaptor /*adaptor*/,
                                ConversionPatternRewriter &rewriter) const override {
    if (auto symbol = dyn_cast<FlatSymbolRefAttr>(op.getTarget()))
      rewriter.replaceOpWithNewOp<LLVM::AddressOfOp>(op, op.getType(), symbol);
    else
      rewriter.replaceOpWithNewOp<LLVM::AddressOfOp>(
          op, declarations.data(op.getLoc(), op.getTarget()));
    return success();
  }
};

struct SparseAddressLowering : LinkOpLowering<kernel::SparseAddressOp> {
  using LinkOpLowering::LinkOpLowering;

  LogicalResult matchAndRewrite(kernel::SparseAddressOp op, OpAdaptor /*adaptor*/,
                                ConversionPatternRewriter &rewriter) const override {
    Attribute contents = rewriter.getArrayAttr({op.getValueAttr(), op.getTypeAttr()});
    rewriter.replaceOpWithNewOp<LLVM::AddressOfOp>(op, declarations.data(op.getLoc(), contents));
    return success();
  }
};

/// For the ops that have no counterpart in LLVM.
void addExpansions(RewritePatternSet &patterns) {
  arith::populateCeilFloorDivExpandOpsPatterns(patterns);
  vector::populateVectorMaskMaterializationPatterns(patterns, /*force32BitVectorIndices=*/false);
  vector::populateVectorMaskOpLoweringPatterns(patterns);
  vector::populateVectorInsertExtractStridedSliceTransforms(patterns);
  vector::populateVectorStepLoweringPatterns(patterns);
}

struct LowerToLlvm : impl::LowerToLlvmBase<LowerToLlvm> {
  void runOnOperation() override {
    MLIRContext *context = &getContext();
    LLVMTypeConverter types(context);
    Declarations declarations(getOperation());
    SymbolTableCollection symbols;

    RewritePatternSet patterns(context);
    patterns.add<RuntimeCallLowering, AddressLowering, SparseAddressLowering>(types, declarations);
    addExpansions(patterns);
    arith::populateArithToLLVMConversionPatterns(types, patterns);
    cf::populateControlFlowToLLVMConversionPatterns(types, patterns);
    ub::populateUBToLLVMConversionPatterns(types, patterns);
    populateComplexToLLVMConversionPatterns(types, patterns);
    populateFuncToLLVMConversionPatterns(types, patterns, &symbols);
    populateMathToLLVMConversionPatterns(types, patterns, /*approximateLog1p=*/false);
    populateVectorToLLVMConversionPatterns(types, patterns, /*reassociateFPReductions=*/true);

    LLVMConversionTarget target(*context);
    target.addLegalOp<ModuleOp>();
    ConversionConfig config;
    config.allowPatternRollback = false; // much quicker, and no pattern here needs it
    if (failed(applyFullConversion(getOperation(), target, std::move(patterns), config)))
      signalPassFailure();

    SmallVector<UnrealizedConversionCastOp> casts;
    getOperation().walk([&](UnrealizedConversionCastOp cast) { casts.push_back(cast); });
    reconcileUnrealizedCasts(casts);
  }
};

} // namespace
} // namespace spcc::codegen
