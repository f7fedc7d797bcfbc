// RUN: spcc-hlo --rewrite %s | FileCheck %s

// A check keeps what it reads alive.
// CHECK-LABEL: func @main
// CHECK-NEXT: hlo.elementwise abs
// CHECK-NEXT: check.expect_eq
// CHECK-NEXT: return
func.func @main(%x: tensor<2xf32>) {
  %0 = stablehlo.abs %x : tensor<2xf32>
  %1 = stablehlo.sine %0 : tensor<2xf32>
  %2 = stablehlo.cosine %1 : tensor<2xf32>
  stablehlo.custom_call @check.expect_eq(%0, %x) : (tensor<2xf32>, tensor<2xf32>) -> ()
  return
}
