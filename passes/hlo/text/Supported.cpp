#include "passes/hlo/text/Supported.h"

#include "passes/hlo/Elementwise.h"
#include "passes/hlo/Limits.h"
#include "passes/hlo/text/Translate.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SparseTensor/IR/SparseTensor.h"

using namespace mlir;

namespace spcc::hlo {
namespace {

LogicalResult checkElement(Type element, Location location) {
  if (isIn(element, AnyElement) && !isa<ShapedType>(element))
    return success();
  InFlightDiagnostic error = emitError(location)
                             << "the element type " << element << " is not supported: ";
  auto opaque = dyn_cast<OpaqueType>(element);
  if (opaque && opaque.getDialectNamespace() == "quant")
    return error << "quantized types are left out; export the model with float or integer types";
  if (isa<FloatType>(element) && element.getIntOrFloatBitWidth() <= 8)
    return error << "floats of 8 bits or fewer are left out; use f16 or bf16";
  return error
         << "use i1, i8 to i64, ui8 to ui64, f16, bf16, f32, f64, complex<f32> or complex<f64>";
}

LogicalResult checkType(Type type, Location location) {
  if (auto tuple = dyn_cast<TupleType>(type)) {
    if (!llvm::all_of(tuple.getTypes(), llvm::IsaPred<TensorType, TupleType>))
      return emitError(location) << "a tuple may only hold tensors and tuples, unlike " << type;
    return success(llvm::all_of(tuple.getTypes(),
                                [&](Type part) { return succeeded(checkType(part, location)); }));
  }
  if (isa<UnrankedTensorType>(type))
    return emitError(location) << "the unranked " << type
                               << " is not supported: state the rank, with ? for each unknown size";
  auto tensor = dyn_cast<RankedTensorType>(type);
  if (!tensor) {
    // Scalars, and the file that sparse_tensor.new reads, are for MLIR's own ops.
    if (isa<ShapedType, FunctionType, OpaqueType>(type))
      return emitError(location) << "the type " << type << " is not supported: use a tensor";
    return isa<IntegerType, FloatType, ComplexType>(type) ? checkElement(type, location)
                                                          : success();
  }
  if (tensor.getRank() > kMaxRank)
    return emitError(location) << "a tensor may have at most " << kMaxRank << " dimensions, not "
                               << tensor.getRank();
  if (llvm::any_of(tensor.getShape(), [](int64_t size) { return size > kMaxSize; }))
    return emitError(location) << "a size may be at most 2^62, unlike those of " << type;
  if (tensor.getEncoding() && !isa<sparse_tensor::SparseTensorEncodingAttr>(tensor.getEncoding()))
    return emitError(location) << "the encoding " << tensor.getEncoding()
                               << " is not supported: use #sparse_tensor.encoding or none";
  Type element = tensor.getElementType();
  return element.isIndex() ? success() : checkElement(element, location);
}

LogicalResult checkOp(Operation *op) {
  Location location = op->getLoc();
  if (failed(checkKnown(op->getName(), location)))
    return failure();
  bool isSymbol = isa<func::FuncOp, LLVM::GlobalOp>(op);
  if (isSymbol != isa<ModuleOp>(op->getParentOp()))
    return emitError(location) << op->getName().getStringRef()
                               << (isSymbol ? " cannot be inside a function"
                                            : " must be inside a function");
  if (op->getNumSuccessors() > 0 ||
      llvm::any_of(op->getRegions(), [](Region &region) { return region.getBlocks().size() > 1; }))
    return emitError(location)
           << "a region must be one block; use while, if or case for control flow";
  for (Region &region : op->getRegions())
    for (BlockArgument argument : region.getArguments())
      if (failed(checkType(argument.getType(), argument.getLoc())))
        return failure();
  return success(llvm::all_of(op->getResultTypes(),
                              [&](Type type) { return succeeded(checkType(type, location)); }));
}

} // namespace

LogicalResult checkSupported(ModuleOp module) {
  WalkResult walk = module->walk<WalkOrder::PreOrder>(
      [&](Operation *op) -> WalkResult { return op == module ? success() : checkOp(op); });
  return failure(walk.wasInterrupted());
}

} // namespace spcc::hlo
