// RUN: spcc-hlo --rewrite %s | FileCheck %s

// The loop counts its trips, so that each draws other numbers.
// CHECK: hlo.while(%arg0, %{{.*}})
// CHECK-NEXT: ^bb0(%{{.*}}: tensor<f32>, %{{.*}}: tensor<i64>)
// CHECK-NOT: hlo.derived
func.func @main(%low: tensor<f32>, %high: tensor<f32>) -> tensor<f32> {
  %shape = stablehlo.constant dense<> : tensor<0xi64>
  %0 = stablehlo.while(%x = %low) : tensor<f32>
    cond {
      %go = stablehlo.compare LE, %x, %low : (tensor<f32>, tensor<f32>) -> tensor<i1>
      stablehlo.return %go : tensor<i1>
    } do {
      %next = stablehlo.rng %low, %high, %shape, distribution = UNIFORM : (tensor<f32>, tensor<f32>, tensor<0xi64>) -> tensor<f32>
      stablehlo.return %next : tensor<f32>
    }
  return %0 : tensor<f32>
}

// -----
func.func @main(%x: tensor<2xf32>, %shape: tensor<0xi64>) {
  %0 = "stablehlo.map"(%x) ({
  ^bb0(%a: tensor<f32>):
    // expected-error @below {{rng: cannot be in the body of map; draw the numbers first}}
    %b = stablehlo.rng %a, %a, %shape, distribution = NORMAL : (tensor<f32>, tensor<f32>, tensor<0xi64>) -> tensor<f32>
    stablehlo.return %b : tensor<f32>
  }) : (tensor<2xf32>) -> tensor<2xf32>
  return
}
