// RUN: spcc %s --explain --target x86_64-linux-gnu --cpu x86-64-v3 --emit loops -o %t \
// RUN:   | FileCheck %s --implicit-check-not="t1:"

#CSR = #sparse_tensor.encoding<{ map = (i, j) -> (i : dense, j : compressed) }>
!A = tensor<100000x100000xf32, #CSR>
!Full = tensor<100000x100000xf32>
!X = tensor<100000x16xf32>
!Edges = tensor<500000x1xi32>
!Messages = tensor<500000x16xf32>

// CHECK-LABEL: @mask_samples_a_product
// CHECK: cost: nnz(arg0) x 16
func.func @mask_samples_a_product(%a: !A, %x: !X) -> !A {
  %p = stablehlo.dot_general %x, %x, contracting_dims = [1] x [1] : (!X, !X) -> !Full
  %t = stablehlo.tanh %p : !Full
  %m = stablehlo.multiply %t, %a : (!Full, !A) -> !A
  return %m : !A
}

// CHECK-LABEL: @messages_are_never_stored
// CHECK: scatter kernel
// CHECK: cost: 500000 x 16
func.func @messages_are_never_stored(%from: !Edges, %to: !Edges, %w: tensor<500000xf32>, %x: !X) -> !X {
  %rows = "stablehlo.gather"(%x, %from) {
    dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>,
    slice_sizes = array<i64: 1, 16>} : (!X, !Edges) -> !Messages
  %weights = stablehlo.broadcast_in_dim %w, dims = [0] : (tensor<500000xf32>) -> !Messages
  %messages = stablehlo.multiply %rows, %weights : !Messages
  %zeros = stablehlo.constant dense<0.0> : !X
  %y = "stablehlo.scatter"(%zeros, %to, %messages) ({
  ^bb0(%p: tensor<f32>, %q: tensor<f32>):
    %sum = stablehlo.add %p, %q : tensor<f32>
    stablehlo.return %sum : tensor<f32>
  }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>} : (!X, !Edges, !Messages) -> !X
  return %y : !X
}
