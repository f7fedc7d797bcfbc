#ifndef SPCC_KERNEL_DIALECT
#define SPCC_KERNEL_DIALECT

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Kernel_Dialect : Dialect {
  let name = "kernel";
  let cppNamespace = "::spcc::kernel";
  let summary = "Tensor programs as loops over scalar bodies";
  let description = [{
    Elements are signless, and a tensor of rank 0 is a plain scalar except as a
    function's argument or result and as a kernel's result. A tensor is sparse
    if its encoding is a `#kernel.format`. Control flow is `scf`.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect", "::mlir::complex::ComplexDialect",
                           "::mlir::math::MathDialect", "::mlir::scf::SCFDialect",
                           "::mlir::LLVM::LLVMDialect"];
  let useDefaultAttributePrinterParser = 1;
  let hasConstantMaterializer = 1;
}

class Kernel_Op<string mnemonic, list<Trait> traits = []> : Op<Kernel_Dialect, mnemonic, traits>;

def Kernel_FormatAttr : AttrDef<Kernel_Dialect, "Format"> {
  let mnemonic = "format";
  let summary = "How a sparse tensor is stored: its levels, outermost first";
  let description = [{
    `#kernel.format<[d0: dense, d1: compressed], 32, 32>` is CSR with 32-bit
    positions and coordinates.
  }];
  let parameters = (ins ArrayRefParameter<"Level">:$levels, "unsigned":$positionWidth,
                        "unsigned":$coordinateWidth);
  let hasCustomAssemblyFormat = 1;
}

def Kernel_CpuAttr : AttrDef<Kernel_Dialect, "Cpu"> {
  let mnemonic = "cpu";
  let summary = "The CPU that a function is scheduled for";
  let parameters = (ins StringRefParameter<>:$name, StringRefParameter<>:$features,
                        "unsigned":$vectorBits, "unsigned":$vectorRegisters,
                        "bool":$hasMaskedMemory);
  let assemblyFormat = "`<` struct(params) `>`";
}

#endif
