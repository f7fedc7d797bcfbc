// RUN: spcc %s --target x86_64-linux-gnu --cpu x86-64-v3 --emit loops | FileCheck %s

#CSF = #sparse_tensor.encoding<{
  map = (i, j, k) -> (i : compressed, j : compressed, k : compressed) }>
!T = tensor<20000x200x20000xf32, #CSF>

// A product that is only reshaped is computed in its final place.
// CHECK-NOT: kernel.{{alloc|parallel}}
// CHECK: kernel.alloc{{.*}}tensor<4000000x8xf32>
// CHECK: kernel.parallel
// CHECK-NOT: kernel.{{alloc|parallel}}
func.func @main(%t: !T, %u: tensor<20000x8xf32>) -> tensor<4000000x8xf32> {
  %0 = stablehlo.dot_general %t, %u, contracting_dims = [2] x [0]
    : (!T, tensor<20000x8xf32>) -> tensor<20000x200x8xf32>
  %1 = stablehlo.reshape %0 : (tensor<20000x200x8xf32>) -> tensor<4000000x8xf32>
  return %1 : tensor<4000000x8xf32>
}
