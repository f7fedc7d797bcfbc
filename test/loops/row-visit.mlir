// RUN: spcc %s --target x86_64-linux-gnu --cpu x86-64-v3 --emit loops | FileCheck %s

#CSR = #sparse_tensor.encoding<{ map = (i, j) -> (i : dense, j : compressed) }>
!A = tensor<100000x100000xf32, #CSR>
!Square = tensor<100000x100000xf32>
!Mask = tensor<100000x100000xi1>
!Rows = tensor<100000xf32>
!H = tensor<100000x32xf32>

// The task that finds a row's maximum and weights also multiplies them with the features.
// CHECK: kernel.parallel
// CHECK-NOT: kernel.parallel
// CHECK: arith.maximumf
// CHECK-NOT: kernel.parallel
// CHECK: math.exp
// CHECK-NOT: kernel.parallel
// CHECK: kernel.values %arg1
func.func @main(%a: !A, %h: !H) -> !H {
  %zero = stablehlo.constant dense<0.0> : !Square
  %vast = stablehlo.constant dense<-1.0e9> : !Square
  %least = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %edge = stablehlo.compare GT, %a, %zero : (!A, !Square) -> !Mask
  %scores = stablehlo.select %edge, %a, %vast : (!Mask, !A, !Square) -> !Square
  %best = stablehlo.reduce(%scores init: %least) applies stablehlo.maximum across dimensions = [1]
    : (!Square, tensor<f32>) -> !Rows
  %spread = stablehlo.broadcast_in_dim %best, dims = [0] : (!Rows) -> !Square
  %shifted = stablehlo.subtract %scores, %spread : !Square
  %weights = stablehlo.exponential %shifted : !Square
  %y = stablehlo.dot %weights, %h : (!Square, !H) -> !H
  return %y : !H
}
