// RUN: spcc %s --emit buffers --cpu native | FileCheck %s

// CHECK-LABEL: func.func @small
// CHECK-NOT: spcc_rt_parallel
// CHECK: return
func.func @small(%x: tensor<100xf32>) -> tensor<100xf32> {
  %y = stablehlo.add %x, %x : tensor<100xf32>
  return %y : tensor<100xf32>
}

// CHECK-LABEL: func.func @large
// CHECK: "spcc_rt_parallel"
func.func @large(%x: tensor<1000000xf32>) -> tensor<1000000xf32> {
  %y = stablehlo.add %x, %x : tensor<1000000xf32>
  return %y : tensor<1000000xf32>
}

// The work of a masked product is that of the product, not the few terms that the mask keeps.
// CHECK-LABEL: func.func @masked
// CHECK: arith.minnumf %{{[0-9]+}}, %{{[0-9]+}}
// CHECK: "spcc_rt_parallel"
#csr = #sparse_tensor.encoding<{ map = (i, j) -> (i : dense, j : compressed) }>
!graph = tensor<9000x9000xf32, #csr>
func.func @masked(%a: !graph) -> tensor<f32> {
  %paths = stablehlo.dot %a, %a : (!graph, !graph) -> !graph
  %closed = stablehlo.multiply %paths, %a : !graph
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %sum = stablehlo.reduce(%closed init: %zero) applies stablehlo.add across dimensions = [0, 1]
      : (!graph, tensor<f32>) -> tensor<f32>
  return %sum : tensor<f32>
}
