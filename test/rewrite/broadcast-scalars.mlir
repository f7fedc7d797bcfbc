// RUN: spcc-hlo --rewrite %s | FileCheck %s

// CHECK-LABEL: func @static
// CHECK: %[[LOW:.*]] = hlo.broadcast_in_dim(%arg0)
// CHECK: hlo.elementwise clamp(%[[LOW]], %arg1, %arg1)
func.func @static(%low: tensor<f32>, %x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = mhlo.clamp %low, %x, %x : (tensor<f32>, tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// CHECK-LABEL: func @dynamic
// CHECK: hlo.get_dimension_size(%arg1)
// CHECK: %[[PICK:.*]] = hlo.dynamic_broadcast_in_dim(%arg0,
// CHECK: hlo.elementwise select(%[[PICK]], %arg1, %arg2)
func.func @dynamic(%pick: tensor<i1>, %x: tensor<?xf32>, %y: tensor<?xf32>) -> tensor<?xf32> {
  %0 = mhlo.select %pick, %x, %y : tensor<i1>, tensor<?xf32>
  return %0 : tensor<?xf32>
}
