// The ops mean what their namesakes in the StableHLO specification mean.
#ifndef SPCC_HLO_OPS
#define SPCC_HLO_OPS

include "mlir/IR/OpBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Hlo_Dialect : Dialect {
  let name = "hlo";
  let cppNamespace = "::spcc::hlo";
  let summary = "MHLO, StableHLO and CHLO as one op set";
  let description = [{
    Attributes are flat and complete: lists are `array<i64>`, and defaults are
    filled in. Types that the specification requires to be equal may differ in
    their encodings, and in whether a size is dynamic. `i32` is signed, `ui32`
    unsigned. A region may use values from outside.
  }];
  let dependentDialects = ["::mlir::func::FuncDialect"];
}

class Hlo_Op<string mnemonic, list<Trait> traits = [Pure]> : Op<Hlo_Dialect, mnemonic, traits> {
  let hasVerifier = 1;
  let hasCustomAssemblyFormat = 1;
  let extraClassDefinition = [{
    ::mlir::ParseResult $cppClass::parse(::mlir::OpAsmParser &parser, ::mlir::OperationState &state) {
      return parseOp(parser, state);
    }
    void $cppClass::print(::mlir::OpAsmPrinter &printer) { printOp(printer, *this); }
  }];
}

class Hlo_TensorOp<string mnemonic, list<Trait> traits = []> : Hlo_Op<mnemonic, traits # [Pure]> {
  let results = (outs AnyRankedTensor:$result);
}

// Its regions are verified before it is.
class Hlo_RegionOp<string mnemonic, list<Trait> traits = []>
    : Hlo_Op<mnemonic, traits # [RecursiveMemoryEffects]> {
  let results = (outs Variadic<AnyRankedTensor>:$results);
  let hasVerifier = 0;
  let hasRegionVerifier = 1;
}

defvar Tensor = AnyRankedTensor;
defvar Tensors = Variadic<AnyRankedTensor>;
defvar Values = Variadic<AnyTypeOf<[AnyRankedTensor, AnyTuple]>>;
defvar List = DenseI64ArrayAttr;
defvar Body = SizedRegion<1>;

def Int : TypedSignlessIntegerAttrBase<I64, "int64_t", "64-bit integer"> {
  let convertFromStorage = "$_self.getInt()";
}

def Hlo_KindAttr : StringBasedAttr<CPred<"::spcc::hlo::isKindAttr($_self)">, "elementwise kind"> {
  let returnType = "::spcc::hlo::Kind";
  let convertFromStorage = "*::spcc::hlo::kindNamed($_self.getValue())";
  let constBuilderCall = "$_builder.getStringAttr(::spcc::hlo::infoOf($0).name)";
}

//===--- Elements ---------------------------------------------------------===//

def Hlo_ConstantOp : Hlo_TensorOp<"constant"> {
  let summary = "A DenseElementsAttr or a SparseElementsAttr, whose type has no encoding";
  let arguments = (ins ElementsAttr:$value);
}

def Hlo_IotaOp : Hlo_TensorOp<"iota"> {
  let arguments = (ins Int:$iota_dimension);
}

def Hlo_ElementwiseOp : Hlo_TensorOp<"elementwise"> {
  let summary = "Each op that computes an element from the same element of its operands";
  let description = [{
    `convert` also changes encodings and makes sizes static or dynamic. Only a
    comparison of floats has `total_order`. Until the rewrite passes have run,
    the bounds of `clamp` and the condition of `select` may have rank 0.
  }];
  let arguments = (ins Hlo_KindAttr:$kind, Tensors:$inputs, UnitAttr:$total_order);
}

def Hlo_ReducePrecisionOp : Hlo_TensorOp<"reduce_precision"> {
  let arguments = (ins Tensor:$operand, Int:$exponent_bits, Int:$mantissa_bits);
}

def Hlo_BitcastConvertOp : Hlo_TensorOp<"bitcast_convert"> {
  let arguments = (ins Tensor:$operand);
}

def Hlo_MapOp : Hlo_RegionOp<"map"> {
  let arguments = (ins Tensors:$inputs);
  let results = (outs Tensor:$result);
  let regions = (region Body:$body);
}

//===--- Shapes -----------------------------------------------------------===//

def Hlo_BroadcastInDimOp : Hlo_TensorOp<"broadcast_in_dim"> {
  let arguments = (ins Tensor:$operand, List:$broadcast_dimensions);
}

def Hlo_ReshapeOp : Hlo_TensorOp<"reshape"> {
  let arguments = (ins Tensor:$operand);
}

def Hlo_TransposeOp : Hlo_TensorOp<"transpose"> {
  let arguments = (ins Tensor:$operand, List:$permutation);
}

def Hlo_ReverseOp : Hlo_TensorOp<"reverse"> {
  let arguments = (ins Tensor:$operand, List:$dimensions);
}

def Hlo_SliceOp : Hlo_TensorOp<"slice"> {
  let arguments = (ins Tensor:$operand, List:$start_indices, List:$limit_indices, List:$strides);
}

def Hlo_PadOp : Hlo_TensorOp<"pad"> {
  let arguments = (ins Tensor:$operand, Tensor:$padding_value, List:$edge_padding_low,
                       List:$edge_padding_high, List:$interior_padding);
}

def Hlo_ConcatenateOp : Hlo_TensorOp<"concatenate"> {
  let arguments = (ins Tensors:$inputs, Int:$dimension);
}

//===--- Shapes that are computed -----------------------------------------===//
// A list operand is a vector of any integer type, with a static size.

def Hlo_GetDimensionSizeOp : Hlo_TensorOp<"get_dimension_size"> {
  let summary = "A size, as a rank-0 tensor of i32 or i64";
  let arguments = (ins Tensor:$operand, Int:$dimension);
}

def Hlo_DynamicIotaOp : Hlo_TensorOp<"dynamic_iota"> {
  let arguments = (ins Tensor:$output_shape, Int:$iota_dimension);
}

def Hlo_DynamicBroadcastInDimOp : Hlo_TensorOp<"dynamic_broadcast_in_dim"> {
  let arguments = (ins Tensor:$operand, Tensor:$output_dimensions, List:$broadcast_dimensions,
                       List:$known_nonexpanding_dimensions);
}

def Hlo_DynamicReshapeOp : Hlo_TensorOp<"dynamic_reshape"> {
  let arguments = (ins Tensor:$operand, Tensor:$output_shape);
}

def Hlo_RealDynamicSliceOp : Hlo_TensorOp<"real_dynamic_slice"> {
  let arguments = (ins Tensor:$operand, Tensor:$start_indices, Tensor:$limit_indices, Tensor:$strides);
}

def Hlo_DynamicPadOp : Hlo_TensorOp<"dynamic_pad"> {
  let arguments = (ins Tensor:$operand, Tensor:$padding_value, Tensor:$edge_padding_low,
                       Tensor:$edge_padding_high, Tensor:$interior_padding);
}

//===--- Indexing ---------------------------------------------------------===//

def Hlo_DynamicSliceOp : Hlo_TensorOp<"dynamic_slice"> {
  let arguments = (ins Tensor:$operand, Tensors:$start_indices, List:$slice_sizes);
}

def Hlo_DynamicUpdateSliceOp : Hlo_TensorOp<"dynamic_update_slice"> {
  let arguments = (ins Tensor:$operand, Tensor:$update, Tensors:$start_indices);
}

def Hlo_GatherOp : Hlo_TensorOp<"gather"> {
  let summary = "`gather`, or `dynamic_gather` if it has `dynamic_slice_sizes` and empty `slice_sizes`";
  let arguments = (ins Tensor:$operand, Tensor:$start_indices, Optional<Tensor>:$dynamic_slice_sizes,
                       List:$offset_dims, List:$collapsed_slice_dims, List:$operand_batching_dims,
                       List:$start_indices_batching_dims, List:$start_index_map,
                       Int:$index_vector_dim, List:$slice_sizes);
}

def Hlo_ScatterOp : Hlo_RegionOp<"scatter", [SameVariadicOperandSize]> {
  let arguments = (ins Tensors:$inputs, Tensor:$scatter_indices, Tensors:$updates,
                       List:$update_window_dims, List:$inserted_window_dims, List:$input_batching_dims,
                       List:$scatter_indices_batching_dims, List:$scatter_dims_to_operand_dims,
                       Int:$index_vector_dim);
  let regions = (region Body:$body);
}

def Hlo_SortOp : Hlo_RegionOp<"sort"> {
  let summary = "A stable sort, along a dimension that is not negative";
  let arguments = (ins Tensors:$inputs, Int:$dimension);
  let regions = (region Body:$body);
}

//===--- Reductions and linear algebra ------------------------------------===//

def Hlo_ReduceOp : Hlo_RegionOp<"reduce", [SameVariadicOperandSize]> {
  let arguments = (ins Tensors:$inputs, Tensors:$init_values, List:$dimensions);
  let regions = (region Body:$body);
}

def Hlo_ReduceWindowOp : Hlo_RegionOp<"reduce_window", [SameVariadicOperandSize]> {
  let arguments = (ins Tensors:$inputs, Tensors:$init_values, List:$window_dimensions,
                       List:$window_strides, List:$base_dilations, List:$window_dilations,
                       List:$padding_low, List:$padding_high);
  let regions = (region Body:$body);
}

def Hlo_DotGeneralOp : Hlo_TensorOp<"dot_general"> {
  let summary = "The operands and the result may have three different element types";
  let arguments = (ins Tensor:$lhs, Tensor:$rhs, List:$lhs_batching_dimensions,
                       List:$rhs_batching_dimensions, List:$lhs_contracting_dimensions,
                       List:$rhs_contracting_dimensions);
}

def Hlo_ConvolutionOp : Hlo_TensorOp<"convolution"> {
  let summary = "Element types are as for `dot_general`; `window_reversal` is a list of 0 and 1";
  let arguments = (ins Tensor:$lhs, Tensor:$rhs, List:$window_strides, List:$padding_low,
                       List:$padding_high, List:$lhs_dilation, List:$rhs_dilation, List:$window_reversal,
                       Int:$input_batch_dimension, Int:$input_feature_dimension,
                       List:$input_spatial_dimensions,
                       Int:$kernel_input_feature_dimension, Int:$kernel_output_feature_dimension,
                       List:$kernel_spatial_dimensions,
                       Int:$output_batch_dimension, Int:$output_feature_dimension,
                       List:$output_spatial_dimensions,
                       Int:$feature_group_count, Int:$batch_group_count);
}

def Hlo_FftOp : Hlo_TensorOp<"fft"> {
  let summary = "`fft_type` is FFT, IFFT, RFFT or IRFFT";
  let arguments = (ins Tensor:$operand, StrAttr:$fft_type, List:$fft_length);
}

def Hlo_CholeskyOp : Hlo_TensorOp<"cholesky"> {
  let arguments = (ins Tensor:$a, BoolAttr:$lower);
}

def Hlo_TriangularSolveOp : Hlo_TensorOp<"triangular_solve"> {
  let summary = "`transpose_a` is NO_TRANSPOSE, TRANSPOSE or ADJOINT";
  let arguments = (ins Tensor:$a, Tensor:$b, BoolAttr:$left_side, BoolAttr:$lower,
                       BoolAttr:$unit_diagonal, StrAttr:$transpose_a);
}

//===--- Control flow -----------------------------------------------------===//

def Hlo_ReturnOp : Hlo_Op<"return", [Pure, Terminator]> {
  let arguments = (ins Values:$values);
  let hasVerifier = 0;
}

def Hlo_IfOp : Hlo_RegionOp<"if"> {
  let arguments = (ins Tensor:$pred);
  let results = (outs Values:$results);
  let regions = (region Body:$true_branch, Body:$false_branch);
}

def Hlo_CaseOp : Hlo_RegionOp<"case"> {
  let arguments = (ins Tensor:$index);
  let results = (outs Values:$results);
  let regions = (region VariadicRegion<Body>:$branches);
}

def Hlo_WhileOp : Hlo_RegionOp<"while"> {
  let arguments = (ins Values:$inits);
  let results = (outs Values:$results);
  let regions = (region Body:$cond, Body:$body);
}

//===--- Ops that are known by name ---------------------------------------===//

def Hlo_CustomCallOp : Hlo_Op<"custom_call", [DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]> {
  let summary = "One without results is a check, and is never dead";
  let arguments = (ins StrAttr:$call_target_name, Values:$inputs, DictionaryAttr:$options);
  let results = (outs Values:$results);
  let hasVerifier = 0;
}

def Hlo_DerivedOp : Hlo_RegionOp<"derived"> {
  let summary = "An op that is simply other ops, such as `dot` or `top_k`";
  let description = [{
    The rewrite passes replace each, and check it as they do. `options` are its
    attributes.
  }];
  let arguments = (ins StrAttr:$kind, Values:$inputs, DictionaryAttr:$options);
  let results = (outs Values:$results);
  let regions = (region VariadicRegion<Body>:$bodies);
  let hasRegionVerifier = 0;
}

#endif
