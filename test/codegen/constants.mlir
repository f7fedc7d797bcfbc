// RUN: spcc %s --emit llvm --target x86_64-linux-gnu | FileCheck %s

// All three CPU variants share one aligned copy.
// CHECK: private {{.*}}constant [12 x i8] c"\01\00\00\00\02\00\00\00\07\00\00\00", align 64
// CHECK-NOT: c"\01\00\00\00\02\00\00\00\07\00\00\00"
func.func @main(%i: tensor<i32>) -> tensor<1xi32> {
  %table = stablehlo.constant dense<[1, 2, 7]> : tensor<3xi32>
  %item = stablehlo.dynamic_slice %table, %i, sizes = [1]
      : (tensor<3xi32>, tensor<i32>) -> tensor<1xi32>
  return %item : tensor<1xi32>
}
