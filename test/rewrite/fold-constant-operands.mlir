// RUN: spcc-hlo --rewrite %s | FileCheck %s

// CHECK-LABEL: func @shape
// CHECK-NEXT: hlo.reshape(%arg0) : (tensor<6xf32>) -> tensor<2x3xf32>
func.func @shape(%x: tensor<6xf32>) -> tensor<?x?xf32> {
  %shape = stablehlo.constant dense<[2, 3]> : tensor<2xi32>
  %0 = stablehlo.dynamic_reshape %x, %shape : (tensor<6xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  return %0 : tensor<?x?xf32>
}

// An index out of range takes the last branch.
// CHECK-LABEL: func @branch
// CHECK-NEXT: return %arg1
func.func @branch(%x: tensor<f32>, %y: tensor<f32>) -> tensor<f32> {
  %index = stablehlo.constant dense<-1> : tensor<i32>
  %0 = "stablehlo.case"(%index) ({
    stablehlo.return %x : tensor<f32>
  }, {
    stablehlo.return %y : tensor<f32>
  }) : (tensor<i32>) -> tensor<f32>
  return %0 : tensor<f32>
}

// -----
func.func @main() {
  %shape = stablehlo.constant dense<-2> : tensor<1xi32>
  // expected-error @below {{dynamic_iota: the shape [-2] must be at least 0}}
  %0 = stablehlo.dynamic_iota %shape, dim = 0 : (tensor<1xi32>) -> tensor<?xf32>
  return
}
