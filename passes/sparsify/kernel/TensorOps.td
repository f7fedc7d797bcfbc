// The ops that HLO is imported to and that the plan rewrites.
#ifndef SPCC_KERNEL_TENSOR_OPS
#define SPCC_KERNEL_TENSOR_OPS

include "Dialect.td"

def Kernel_ComputeOp : Kernel_Op<"compute", [AttrSizedOperandSegments, RecursiveMemoryEffects,
                                             AlwaysSpeculatableImplTrait]> {
  let summary = "A kernel: loops that store scalars into new tensors";
  let description = [{
    The body runs for each point below `extents`, and ends in a `kernel.store`.
    All results have the shape `sizes`.

    A *map* has no `inits`. Its store's coordinates are its loop variables, and
    a cell that it does not store is zero.

    A *scatter* starts each result as its init, a tensor or a scalar to fill it
    with. It stores at any coordinates in range, in lexicographic order of the
    points. The combiner takes the old values, then the stored ones, and yields
    the new; without one, the stored values replace the old.
  }];
  let arguments = (ins Variadic<Index>:$extents, Variadic<Index>:$sizes, Variadic<AnyType>:$inits);
  let results = (outs Variadic<AnyRankedTensor>:$results);
  let regions = (region SizedRegion<1>:$body, MaxSizedRegion<1>:$combiner);
  let assemblyFormat = [{
    `[` $extents `]` `into` `[` $sizes `]` (`from` $inits^ `:` type($inits))? `->` type($results)
    $body (`combine` $combiner^)? attr-dict
  }];
  let extraClassDeclaration = [{
    bool isMap() { return getInits().empty(); }
    ::mlir::Block::BlockArgListType getVariables() { return getBody().getArguments(); }
    StoreOp getStore();
  }];
  let hasVerifier = 1;
}

def Kernel_StoreOp : Kernel_Op<"store", [AttrSizedOperandSegments, Pure, Terminator,
                                         HasParent<"ComputeOp">]> {
  let summary = "Ends a kernel's body: stores a value in each result, where a condition holds";
  let arguments = (ins Variadic<AnyType>:$values, Variadic<Index>:$coordinates, I1:$where);
  let assemblyFormat = "$values `at` `[` $coordinates `]` `where` $where attr-dict `:` type($values)";
}

def Kernel_ReduceOp : Kernel_Op<"reduce", [AttrSizedOperandSegments, RecursiveMemoryEffects]> {
  let summary = "Folds terms into scalars, inside a kernel's body";
  let description = [{
    The body runs for each point below `extents`, and ends in a `kernel.term`.
    The combiner takes the running values, which start as `inits`, then the
    term's. `count` is the number of terms whose condition held. Terms are
    folded in lexicographic order unless the combiner is known to commute.
  }];
  let arguments = (ins Variadic<Index>:$extents, Variadic<AnyType>:$inits);
  let results = (outs Variadic<AnyType>:$values, Index:$count);
  let regions = (region SizedRegion<1>:$body, SizedRegion<1>:$combiner);
  let assemblyFormat = [{
    `[` $extents `]` `from` $inits `:` type($inits) `->` type($values) $body `combine` $combiner attr-dict
  }];
  let extraClassDeclaration = [{
    ::mlir::Block::BlockArgListType getVariables() { return getBody().getArguments(); }
    TermOp getTerm();
  }];
}

def Kernel_TermOp : Kernel_Op<"term", [Pure, Terminator, HasParent<"ReduceOp">]> {
  let summary = "Ends a reduction's body: gives its term, where a condition holds";
  let arguments = (ins Variadic<AnyType>:$values, I1:$where);
  let assemblyFormat = "$values `where` $where attr-dict `:` type($values)";
}

def Kernel_YieldOp : Kernel_Op<"yield", [Pure, Terminator]> {
  let summary = "Ends a combiner, a procedure or a task";
  let arguments = (ins Variadic<AnyType>:$values);
  let assemblyFormat = "attr-dict ($values^ `:` type($values))?";
}

def Kernel_ReadOp : Kernel_Op<"read", [NoMemoryEffect,
    TypesMatchWith<"the result is an element", "tensor", "result",
                   "::llvm::cast<::mlir::ShapedType>($_self).getElementType()">]> {
  let summary = "One element of a tensor";
  let description = [{
    Coordinates must be in range, unless the read is `guarded`: then it gives
    zero outside. A coordinate that is a bare loop variable promises that the
    loop spans the whole dimension; a loop over a part uses `kernel.stride`.
    Outside a kernel, the tensor must be dense.
  }];
  let arguments = (ins AnyRankedTensor:$tensor, Variadic<Index>:$coordinates, UnitAttr:$guarded);
  let results = (outs AnyType:$result);
  let builders = [OpBuilder<(ins "::mlir::Value":$tensor, "::mlir::ValueRange":$coordinates,
                                 CArg<"bool", "false">:$guarded), [{
    build($_builder, $_state, ::mlir::getElementTypeOrSelf(tensor), tensor, coordinates, guarded);
  }]>];
  let assemblyFormat = "(`guarded` $guarded^)? $tensor `[` $coordinates `]` attr-dict `:` type($tensor)";
  let hasFolder = 1;
}

def Kernel_StoredOp : Kernel_Op<"stored", [NoMemoryEffect]> {
  let summary = "Whether a sparse tensor has an entry at these coordinates, which may be out of range";
  let arguments = (ins AnyRankedTensor:$tensor, Variadic<Index>:$coordinates);
  let results = (outs I1:$result);
  let assemblyFormat = "$tensor `[` $coordinates `]` attr-dict `:` type($tensor)";
}

def Kernel_BandOp : Kernel_Op<"band", [Pure]> {
  let summary = "Whether low <= column - row <= high: a pattern that needs no storage";
  let arguments = (ins Index:$row, Index:$column, I64Attr:$low, I64Attr:$high);
  let results = (outs I1:$result);
  let assemblyFormat = "$row `,` $column `in` $low `to` $high attr-dict";
}

// The three coordinate maps below can be inverted, so that a kernel can follow
// a sparse operand's entries through them.

def Kernel_StrideOp : Kernel_Op<"stride", [Pure]> {
  let summary = "offset + step * index, as a slice, a reversal or a window reads";
  let arguments = (ins Index:$index, Index:$offset, Index:$step);
  let results = (outs Index:$result);
  let assemblyFormat = "$index `by` $step `from` $offset attr-dict";
  let hasFolder = 1;
}

def Kernel_UnstrideOp : Kernel_Op<"unstride", [Pure]> {
  let summary = "(index - offset) / step, or -1 if that leaves a remainder, as a padding reads";
  let arguments = (ins Index:$index, Index:$offset, Index:$step);
  let results = (outs Index:$result);
  let assemblyFormat = "$index `by` $step `from` $offset attr-dict";
  let hasFolder = 1;
}

def Kernel_RegroupOp : Kernel_Op<"regroup", [Pure, AttrSizedOperandSegments]> {
  let summary = "The coordinates of the same row-major offset in another shape, as a reshape reads";
  let arguments = (ins Variadic<Index>:$indices, Variadic<Index>:$fromSizes, Variadic<Index>:$toSizes);
  let results = (outs Variadic<Index>:$results);
  let assemblyFormat = "`[` $indices `]` `in` `[` $fromSizes `]` `to` `[` $toSizes `]` attr-dict `:` type($results)";
}

def Kernel_SizeOp : Kernel_Op<"size", [Pure]> {
  let summary = "The size of a dimension";
  let arguments = (ins AnyRankedTensor:$tensor, I64Attr:$dimension);
  let results = (outs Index:$result);
  let assemblyFormat = "$tensor `,` $dimension attr-dict `:` type($tensor)";
  let hasFolder = 1;
}

def Kernel_FunctionOp : Kernel_Op<"function", [Pure, SameOperandsAndResultType] #
                                              ElementwiseMappable.traits> {
  let summary = "Calls a C function of numbers that has no effects, as those of libm";
  let description = [{
    `keepsZero` promises that where all arguments are zero, the result is too.
  }];
  let arguments = (ins StrAttr:$callee, Variadic<AnyType>:$arguments, UnitAttr:$keepsZero);
  let results = (outs AnyType:$result);
  let assemblyFormat = "$callee `(` $arguments `)` attr-dict `:` type($result)";
  let hasFolder = 1;
}

def Kernel_ConstantOp : Kernel_Op<"constant", [Pure]> {
  let summary = "A tensor whose elements are known, and are not all the same";
  let description = [{
    `value` is a `DenseElementsAttr`, or for a sparse result it may be a
    `SparseElementsAttr`. Only the bits of its elements matter.
  }];
  let arguments = (ins ElementsAttr:$value);
  let results = (outs AnyStaticShapeTensor:$result);
  let assemblyFormat = "$value attr-dict `->` type($result)";
}

def Kernel_ConvertOp : Kernel_Op<"convert", [Pure]> {
  let summary = "The same tensor in exactly the result's format, with as many static sizes as it states";
  let arguments = (ins AnyRankedTensor:$source);
  let results = (outs AnyRankedTensor:$result);
  let assemblyFormat = "$source attr-dict `:` type($source) `to` type($result)";
}

def Kernel_PlaceOp : Kernel_Op<"place", [Pure, AttrSizedOperandSegments]> {
  let summary = "Sparse tensors side by side in a larger one, as a concatenation or a padding has them";
  let description = [{
    `offsets` has the coordinates of each part's first cell in turn. The parts
    lie inside `sizes` and do not overlap, and those that one line of cells goes
    through come in its order. All formats are free.
  }];
  let arguments = (ins Variadic<AnyRankedTensor>:$parts, Variadic<Index>:$offsets, Variadic<Index>:$sizes);
  let results = (outs AnyRankedTensor:$result);
  let assemblyFormat = [{
    $parts `at` `[` $offsets `]` `into` `[` $sizes `]` attr-dict `:` functional-type($parts, $result)
  }];
}

def Kernel_RequireOp : Kernel_Op<"require"> {
  let summary = "Fails the call unless a condition holds";
  let description = [{
    `{k}` in the message stands for `values[k]`. An `index` or `i64` value is
    shown as signed, or unsigned if `isUnsigned`; the only other type is `f64`.
    Not for use inside a kernel.
  }];
  let arguments = (ins I1:$condition, StrAttr:$message, Variadic<AnyTypeOf<[Index, I64, F64]>>:$values,
                       UnitAttr:$isUnsigned);
  let assemblyFormat = "$condition `,` $message (`(` $values^ `:` type($values) `)`)? attr-dict";
  let hasCanonicalizeMethod = 1;
}

def Kernel_ProcedureOp : Kernel_Op<"procedure", [Pure]> {
  let summary = "A sequential algorithm, such as a sort or a scan, for each of many independent lines";
  let description = [{
    The body takes a line number below `lines`, then the results, whose values
    start undefined. It holds scalar ops, `scf` control flow, `kernel.read` of
    any tensor, which is made dense, and `kernel.write` and `kernel.load` of the
    results. Lines may run in parallel. A result without uses is scratch memory.
    `sizes` has the sizes of each result in turn, and `work` is a rough count of
    the operations in one line.
  }];
  let arguments = (ins Index:$lines, Index:$work, Variadic<Index>:$sizes);
  let results = (outs Variadic<AnyRankedTensor>:$results);
  let regions = (region SizedRegion<1>:$body);
  let assemblyFormat = "$lines `work` $work `into` `[` $sizes `]` `->` type($results) $body attr-dict";
}

def Kernel_LoadOp : Kernel_Op<"load", [MemoryEffects<[MemRead]>,
    TypesMatchWith<"the result is an element", "tensor", "result",
                   "::llvm::cast<::mlir::ShapedType>($_self).getElementType()">]> {
  let summary = "Reads an element of a procedure's result";
  let arguments = (ins AnyRankedTensor:$tensor, Variadic<Index>:$coordinates);
  let results = (outs AnyType:$result);
  let builders = [OpBuilder<(ins "::mlir::Value":$tensor, "::mlir::ValueRange":$coordinates), [{
    build($_builder, $_state, ::mlir::getElementTypeOrSelf(tensor), tensor, coordinates);
  }]>];
  let assemblyFormat = "$tensor `[` $coordinates `]` attr-dict `:` type($tensor)";
}

def Kernel_WriteOp : Kernel_Op<"write", [MemoryEffects<[MemWrite]>]> {
  let summary = "Writes an element of a procedure's result";
  let arguments = (ins AnyType:$value, AnyRankedTensor:$tensor, Variadic<Index>:$coordinates);
  let assemblyFormat = "$value `,` $tensor `[` $coordinates `]` attr-dict `:` type($value) `,` type($tensor)";
}

def Kernel_RoutineOp : Kernel_Op<"routine", [AttrSizedOperandSegments]> {
  let summary = "Calls a function of the runtime on whole tensors";
  let description = [{
    The callee is `bool callee(Context *, arguments..., results...)`. A scalar
    argument is passed as it is, an `index` as `int64_t`. A dense tensor is its
    row-major memory, which the caller provides for a result. A sparse argument
    is an `spcc_tensor *` in the format that its type has on import. A sparse
    result is three parameters: its `spcc_tensor_type *`, its `int64_t` sizes,
    and an `spcc_tensor **` for the one reference that the callee returns.
    `sizes` has the sizes of each result in turn.
  }];
  let arguments = (ins StrAttr:$callee, Variadic<AnyType>:$arguments, Variadic<Index>:$sizes);
  let results = (outs Variadic<AnyRankedTensor>:$results);
  let assemblyFormat = [{
    $callee `(` $arguments `)` `into` `[` $sizes `]` attr-dict `:` functional-type($arguments, $results)
  }];
}

#endif
