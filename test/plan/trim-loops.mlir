// RUN: spcc %s --emit kernels | spcc-opt --trim-loops | FileCheck %s

// CHECK: kernel.compute[%c5] into[%c5, %c1]
// CHECK-NOT: kernel.reduce
// CHECK: arith.mulf
func.func @main(%a: tensor<5x1xf32>, %b: tensor<1x1xf32>) -> tensor<5x1xf32> {
  %p = stablehlo.dot %a, %b : (tensor<5x1xf32>, tensor<1x1xf32>) -> tensor<5x1xf32>
  return %p : tensor<5x1xf32>
}
