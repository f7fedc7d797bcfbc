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
