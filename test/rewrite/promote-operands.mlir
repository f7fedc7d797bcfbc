// RUN: spcc-hlo --rewrite %s | FileCheck %s

// CHECK: %[[X:.*]] = hlo.elementwise convert(%arg0) : (tensor<4xi8>) -> tensor<4xi32>
// CHECK: %[[INIT:.*]] = hlo.elementwise convert(%arg1) : (tensor<i8>) -> tensor<i32>
// CHECK: hlo.reduce(%[[X]], %[[INIT]])
func.func @main(%x: tensor<4xi8>, %init: tensor<i8>) -> tensor<i32> {
  %0 = stablehlo.reduce(%x init: %init) across dimensions = [0] : (tensor<4xi8>, tensor<i8>) -> tensor<i32>
    reducer(%a: tensor<i32>, %b: tensor<i32>) {
      %c = stablehlo.add %a, %b : tensor<i32>
      stablehlo.return %c : tensor<i32>
    }
  return %0 : tensor<i32>
}
