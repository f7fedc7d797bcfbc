// How loops reach memory and threads, before it is decided who owns what.
// A pointer into a tensor keeps that tensor alive.
#ifndef SPCC_KERNEL_STORAGE_OPS
#define SPCC_KERNEL_STORAGE_OPS

include "LinkOps.td"

def Kernel_AllocOp : Kernel_Op<"alloc", [AttrSizedOperandSegments]> {
  let summary = "A tensor with undefined values: dense, or on the pattern of a sparse one";
  let arguments = (ins Variadic<Index>:$sizes, Optional<AnyRankedTensor>:$pattern,
                       OptionalAttr<I64Attr>:$arenaOffset, UnitAttr:$inResult);
  let builders = [OpBuilder<(ins "::mlir::Type":$type, "::mlir::ValueRange":$sizes,
                                 "::mlir::Value":$pattern), [{
    build($_builder, $_state, type, sizes, pattern, nullptr, false);
  }]>];
  let results = (outs AnyRankedTensor:$result);
  let assemblyFormat = "`[` $sizes `]` (`like` $pattern^ `:` type($pattern))? attr-dict `->` type($result)";
}

def Kernel_WritableOp : Kernel_Op<"writable"> {
  let summary = "A dense tensor's values in memory that nothing else reads";
  let arguments = (ins AnyRankedTensor:$source, Variadic<Index>:$sizes);
  let results = (outs AnyRankedTensor:$result);
  let assemblyFormat = "$source `[` $sizes `]` attr-dict `:` type($source) `->` type($result)";
}

class Kernel_ReferenceOp<string mnemonic, string what> : Kernel_Op<mnemonic> {
  let summary = what # " a reference to a tensor";
  let arguments = (ins AnyRankedTensor:$tensor);
  let assemblyFormat = "$tensor attr-dict `:` type($tensor)";
}
def Kernel_RetainOp : Kernel_ReferenceOp<"retain", "Adds">;
def Kernel_ReleaseOp : Kernel_ReferenceOp<"release", "Drops">;

def Kernel_ValuesOp : Kernel_Op<"values", [Pure]> {
  let summary = "A tensor's array of values";
  let arguments = (ins AnyRankedTensor:$tensor);
  let results = (outs Kernel_Pointer:$result);
  let assemblyFormat = "$tensor attr-dict `:` type($tensor)";
}

def Kernel_ValueCountOp : Kernel_Op<"value_count", [Pure]> {
  let summary = "The length of a sparse tensor's array of values";
  let arguments = (ins AnyRankedTensor:$tensor);
  let results = (outs Index:$result);
  let assemblyFormat = "$tensor attr-dict `:` type($tensor)";
}

class Kernel_LevelArrayOp<string mnemonic> : Kernel_Op<mnemonic, [Pure]> {
  let summary = "A level's array of " # mnemonic;
  let arguments = (ins AnyRankedTensor:$tensor, I64Attr:$level);
  let results = (outs Kernel_Pointer:$result);
  let assemblyFormat = "$tensor `,` $level attr-dict `:` type($tensor)";
}
def Kernel_PositionsOp : Kernel_LevelArrayOp<"positions">;
def Kernel_CoordinatesOp : Kernel_LevelArrayOp<"coordinates">;

def Kernel_HandleOp : Kernel_Op<"handle", [Pure]> {
  let summary = "The `spcc_tensor` of a tensor that is sparse or has a dynamic shape";
  let arguments = (ins AnyRankedTensor:$tensor);
  let results = (outs Kernel_Pointer:$result);
  let assemblyFormat = "$tensor attr-dict `:` type($tensor)";
}

def Kernel_OwnOp : Kernel_Op<"own"> {
  let summary = "The tensor of a reference that the runtime returned; null ends the call";
  let arguments = (ins Kernel_Pointer:$handle);
  let results = (outs AnyRankedTensor:$result);
  let assemblyFormat = "$handle attr-dict `->` type($result)";
}

def Kernel_ContextOp : Kernel_Op<"context", [Pure]> {
  let summary = "The call's `rt::Context`";
  let results = (outs Kernel_Pointer:$result);
  let assemblyFormat = "attr-dict";
}

def Kernel_ParallelOp : Kernel_Op<"parallel"> {
  let summary = "Runs its body, which takes a chunk and a worker, once for each chunk";
  let arguments = (ins Index:$chunks);
  let regions = (region SizedRegion<1>:$body);
  let assemblyFormat = "$chunks $body attr-dict";
}

#endif
