// RUN: spcc %s --explain --target x86_64-linux-gnu --cpu x86-64-v3 --emit loops -o %t \
// RUN:   | FileCheck %s --implicit-check-not="100000 x 100000{{$}}"

#CSR = #sparse_tensor.encoding<{ map = (i, j) -> (i : dense, j : compressed) }>
!A = tensor<100000x100000xf32, #CSR>
!Full = tensor<100000x100000xf32>
!V = tensor<100000xf32>
!X = tensor<100000x16xf32>
!Indices = tensor<100000x100000xi32>

// CHECK-LABEL: @background_is_folded_in_once
// CHECK: cost: nnz(arg0){{$}}
func.func @background_is_folded_in_once(%a: !A) -> !V {
  %e = stablehlo.exponential %a : (!A) -> !Full
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %s = stablehlo.reduce(%e init: %zero) applies stablehlo.add across dimensions = [1] : (!Full, tensor<f32>) -> !V
  return %s : !V
}

// CHECK-LABEL: @identity_is_never_stored
// CHECK-NOT: t1
// CHECK: j in arg0 or a band
func.func @identity_is_never_stored(%a: !A) -> !A {
  %i = stablehlo.iota dim = 0 : !Indices
  %j = stablehlo.iota dim = 1 : !Indices
  %on = stablehlo.compare EQ, %i, %j : (!Indices, !Indices) -> tensor<100000x100000xi1>
  %eye = stablehlo.convert %on : (tensor<100000x100000xi1>) -> !Full
  %s = stablehlo.add %a, %eye : (!A, !Full) -> !A
  return %s : !A
}

// CHECK-LABEL: @complex_zeros_have_no_sign
// CHECK: cost: nnz(arg0){{$}}
!C = tensor<100000x100000xcomplex<f32>, #CSR>
func.func @complex_zeros_have_no_sign(%a: !C, %v: tensor<100000xcomplex<f32>>) -> tensor<100000xcomplex<f32>> {
  %n = stablehlo.negate %a : !C
  %y = stablehlo.dot %n, %v : (!C, tensor<100000xcomplex<f32>>) -> tensor<100000xcomplex<f32>>
  return %y : tensor<100000xcomplex<f32>>
}

// CHECK-LABEL: @products_are_reassociated
// CHECK-NOT: scatter
// CHECK-COUNT-2: cost: nnz(arg0) x 16
func.func @products_are_reassociated(%a: !A, %x: !X) -> !X {
  %square = stablehlo.dot %a, %a : (!A, !A) -> !Full
  %y = stablehlo.dot %square, %x : (!Full, !X) -> !X
  return %y : !X
}

// CHECK-LABEL: @narrowing_comes_first
// CHECK: cost: nnz(arg0) x 2{{$}}
func.func @narrowing_comes_first(%a: !A, %x: !X, %w: tensor<16x2xf32>) -> tensor<100000x2xf32> {
  %p = stablehlo.dot %a, %x : (!A, !X) -> !X
  %y = stablehlo.dot %p, %w : (!X, tensor<16x2xf32>) -> tensor<100000x2xf32>
  return %y : tensor<100000x2xf32>
}

// CHECK-LABEL: @masked_product_is_one_sum
// CHECK-NOT: t1
// CHECK: sum over i < 100000, j in arg0, k in arg0
// CHECK-NEXT: threads: share i
func.func @masked_product_is_one_sum(%a: !A) -> tensor<f32> {
  %p = stablehlo.dot %a, %a : (!A, !A) -> !A
  %m = stablehlo.multiply %p, %a : !A
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %s = stablehlo.reduce(%m init: %zero) applies stablehlo.add across dimensions = [0, 1] : (!A, tensor<f32>) -> tensor<f32>
  return %s : tensor<f32>
}

// CHECK-LABEL: @pruned_weights
// CHECK: t1: 16 x 16 i8, CSR (constant
// CHECK: cost: nnz(t1) x 64
func.func @pruned_weights(%x: tensor<16x64xf32>) -> tensor<16x64xf32> {
  %narrow = stablehlo.constant dense<"0x03000000000000030000000000000300000000000003000000000000030000000000000300000000000003000000000000030000000000000300000000000003000000000000030000000000000300000000000003000000000000030000000000000300000000000003000000000000030000000000000300000000000003000000000000030000000000000300000000000003000000000000030000000000000300000000000003000000000000030000000000000300000000000003000000000000030000000000000300000000000003000000000000030000000000000300000000000003000000000000030000000000000300000000000003000000"> : tensor<16x16xi8>
  %w = stablehlo.convert %narrow : (tensor<16x16xi8>) -> tensor<16x16xf32>
  %y = stablehlo.dot %w, %x : (tensor<16x16xf32>, tensor<16x64xf32>) -> tensor<16x64xf32>
  return %y : tensor<16x64xf32>
}
