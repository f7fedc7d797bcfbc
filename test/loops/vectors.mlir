// RUN: spcc %s --sparse 0=csr --emit loops --target x86_64-linux-gnu --cpu x86-64-v4 \
// RUN:   | FileCheck %s -DLANES=16
// RUN: spcc %s --sparse 0=csr --emit loops --target x86_64-linux-gnu --cpu x86-64-v3 \
// RUN:   | FileCheck %s -DLANES=8
// RUN: spcc %s --sparse 0=csr --emit loops --target aarch64-linux-gnu | FileCheck %s -DLANES=4

// The epilogue joins the product, in one task with loops for a frozen matrix and for any other.
// CHECK: kernel.alloc
// CHECK-NOT: kernel.alloc
// CHECK: "spcc_rt_slices"
// CHECK: kernel.parallel
// CHECK: arith.mulf {{.*}} : vector<[[LANES]]xf32>
// CHECK: arith.maximumf {{.*}} : vector<[[LANES]]xf32>
// CHECK: } else {
// CHECK: arith.mulf {{.*}} : vector<[[LANES]]xf32>
// CHECK: arith.maximumf {{.*}} : vector<[[LANES]]xf32>
// CHECK-NOT: kernel.parallel
func.func @main(%a: tensor<900x900xf32>, %x: tensor<900x32xf32>) -> tensor<900x32xf32> {
  %product = stablehlo.dot %a, %x : (tensor<900x900xf32>, tensor<900x32xf32>) -> tensor<900x32xf32>
  %zero = stablehlo.constant dense<0.0> : tensor<900x32xf32>
  %result = stablehlo.maximum %product, %zero : tensor<900x32xf32>
  return %result : tensor<900x32xf32>
}
