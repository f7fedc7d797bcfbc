// What is left for code generation once tensors have become memory.
#ifndef SPCC_KERNEL_LINK_OPS
#define SPCC_KERNEL_LINK_OPS

include "Dialect.td"

def Kernel_Pointer : Type<CPred<"::llvm::isa<::mlir::LLVM::LLVMPointerType>($_self)">, "a pointer">,
                     BuildableType<"::mlir::LLVM::LLVMPointerType::get($_builder.getContext())">;

def Kernel_RuntimeCallOp : Kernel_Op<"runtime_call"> {
  let summary = "Calls a C function that need not be declared; `i1` is C's `bool`, `index` its `int64_t`";
  let arguments = (ins StrAttr:$callee, Variadic<AnyType>:$arguments);
  let results = (outs Optional<AnyType>:$result);
  let assemblyFormat = "$callee `(` $arguments `)` attr-dict `:` functional-type($arguments, results)";
}

def Kernel_ExitUnlessOp : Kernel_Op<"exit_unless"> {
  let summary = "Returns false from the function, at any depth of control flow, unless all is well";
  let arguments = (ins I1:$condition);
  let assemblyFormat = "$condition attr-dict";
}

def Kernel_AddressOp : Kernel_Op<"address", [Pure]> {
  let summary = "The address of something in the object, which holds each one once";
  let description = [{
    | `target` | What is there |
    |---|---|
    | a string | its bytes and a NUL |
    | dense elements | their row-major memory, 64-byte aligned, a byte for each `i1` |
    | a tensor type | its `spcc_tensor_type` |
    | a symbol | that function |
  }];
  let arguments = (ins AnyAttr:$target);
  let results = (outs Kernel_Pointer:$result);
  let assemblyFormat = "$target attr-dict";
}

def Kernel_SparseAddressOp : Kernel_Op<"sparse_address", [Pure]> {
  let summary = "The address of an `rt::Constant` with the elements of `value`, laid out as `type`";
  let arguments = (ins ElementsAttr:$value, TypeAttr:$type);
  let results = (outs Kernel_Pointer:$result);
  let assemblyFormat = "$value `as` $type attr-dict";
}

#endif
