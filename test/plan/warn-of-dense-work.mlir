// RUN: spcc %s --emit plan -o %t 2>&1 | FileCheck %s --implicit-check-not=warning

#CSR = #sparse_tensor.encoding<{ map = (i, j) -> (i : dense, j : compressed) }>
!A = tensor<100000x100000xf32, #CSR>
!Full = tensor<100000x100000xf32>
!V = tensor<100000xf32>

func.func @result_without_format(%a: !A) -> !Full {
  // CHECK: mlir:[[#@LINE+2]]:{{.*}} warning: {{.*}} stored as a dense 100000 x 100000 f32 tensor
  // CHECK-SAME: try --sparse result0=csr
  %t = stablehlo.tanh %a : (!A) -> !Full
  return %t : !Full
}

func.func @no_zeros(%a: !A) -> !Full {
  // CHECK: mlir:[[#@LINE+1]]:{{.*}} warning: {{.*}} it is not zero where they have no entry
  %e = stablehlo.exponential %a : (!A) -> !Full
  return %e : !Full
}

func.func @sorted(%a: !A) -> !Full {
  // CHECK: warning: {{.*}} an operation that cannot follow its entries reads it
  // CHECK: mlir:[[#@LINE+1]]:{{.*}} note: read here
  %s = "stablehlo.sort"(%a) ({
  ^bb0(%p: tensor<f32>, %q: tensor<f32>):
    %less = stablehlo.compare LT, %p, %q : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %less : tensor<i1>
  }) {dimension = 1 : i64} : (!A) -> !Full
  return %s : !Full
}

func.func @terms_differ(%a: !A, %v: !V) -> !V {
  %shift = stablehlo.broadcast_in_dim %v, dims = [1] : (!V) -> !Full
  %sum = stablehlo.add %a, %shift : (!A, !Full) -> !Full
  %bent = stablehlo.tanh %sum : !Full
  %rows = stablehlo.broadcast_in_dim %v, dims = [0] : (!V) -> !Full
  %terms = stablehlo.multiply %bent, %rows : !Full
  %init = stablehlo.constant dense<0.0> : tensor<f32>
  // CHECK: mlir:[[#@LINE+1]]:{{.*}} warning: this reduction visits all 100000 x 100000 cells
  %m = stablehlo.reduce(%terms init: %init) applies stablehlo.maximum across dimensions = [1] : (!Full, tensor<f32>) -> !V
  return %m : !V
}

// Its caller has a dense matrix of this size already.
func.func @no_surprise(%a: !A, %b: !Full) -> !Full {
  %sum = stablehlo.add %a, %b : (!A, !Full) -> !Full
  return %sum : !Full
}
