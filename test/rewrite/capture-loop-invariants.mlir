// RUN: spcc-hlo --rewrite %s | FileCheck %s

// CHECK: %[[LOOP:.*]] = hlo.while(%arg0)
// CHECK: hlo.elementwise LT(%{{.*}}, %arg1)
// CHECK: hlo.elementwise add(%{{.*}}, %arg1)
// CHECK: return %[[LOOP]], %arg1
func.func @main(%start: tensor<i32>, %step: tensor<i32>) -> (tensor<i32>, tensor<i32>) {
  %0:2 = stablehlo.while(%i = %start, %n = %step) : tensor<i32>, tensor<i32>
    cond {
      %go = stablehlo.compare LT, %i, %n : (tensor<i32>, tensor<i32>) -> tensor<i1>
      stablehlo.return %go : tensor<i1>
    } do {
      %next = stablehlo.add %i, %n : tensor<i32>
      stablehlo.return %next, %n : tensor<i32>, tensor<i32>
    }
  return %0#0, %0#1 : tensor<i32>, tensor<i32>
}
