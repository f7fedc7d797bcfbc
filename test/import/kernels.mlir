// The forms that the plan relies on to follow a sparse tensor through an op.
// RUN: spcc %s --emit kernels | FileCheck %s

#CSC = #sparse_tensor.encoding<{ map = (i, j) -> (j : dense, i : compressed), crdWidth = 16 }>
#BSR = #sparse_tensor.encoding<{ map = (i, j) -> (i floordiv 2 : dense, j floordiv 3 : compressed, i mod 2 : dense, j mod 3 : dense) }>
#Vector = #sparse_tensor.encoding<{ map = (i) -> (i : compressed) }>

// Only a width that is not stated depends on the shape.
// CHECK-LABEL: func.func @formats(
// CHECK-SAME: tensor<4x6xi8, #kernel.format<[d1: dense, d0: compressed], 32, 16>>
// CHECK-SAME: tensor<3000000000xf32, #kernel.format<[d0: compressed], 64, 64>>
// CHECK-SAME: kernel.signature = (tensor<4x6xui8,
// CHECK: %[[DENSE:.*]] = kernel.compute{{.*}} -> tensor<4x6xi8> {
// CHECK: kernel.convert %[[DENSE]]
func.func @formats(%a: tensor<4x6xui8, #CSC>, %v: tensor<3000000000xf32, #Vector>) -> tensor<4x6xui8, #BSR> {
  %b = stablehlo.not %a : (tensor<4x6xui8, #CSC>) -> tensor<4x6xui8, #BSR>
  return %b : tensor<4x6xui8, #BSR>
}

// CHECK-LABEL: func.func @reshape_regroups_only_what_changes(
// CHECK: ^bb0(%[[I:.*]]: index, %[[J:.*]]: index, %{{.*}}: index, %[[K:.*]]: index):
// CHECK-NEXT: %[[SPLIT:.*]]:2 = kernel.regroup[%[[J]]]
// CHECK-NEXT: kernel.read %arg0[%[[I]], %[[SPLIT]]#0, %[[SPLIT]]#1, %c0, %[[K]]]
func.func @reshape_regroups_only_what_changes(%x: tensor<5x2x3x1x7xf32>) -> tensor<5x6x1x7xf32> {
  %y = stablehlo.reshape %x : (tensor<5x2x3x1x7xf32>) -> tensor<5x6x1x7xf32>
  return %y : tensor<5x6x1x7xf32>
}

// CHECK-LABEL: func.func @only_a_whole_dimension_has_a_bare_variable(
// CHECK: ^bb0(%[[I:.*]]: index, %[[J:.*]]: index):
// CHECK-NEXT: %[[PART:.*]] = kernel.stride %[[J]] by %c1 from %c0
// CHECK-NEXT: kernel.read %arg0[%[[I]], %[[PART]]]
func.func @only_a_whole_dimension_has_a_bare_variable(%x: tensor<4x6xf32>) -> tensor<4x5xf32> {
  %y = stablehlo.slice %x [0:4, 0:5] : (tensor<4x6xf32>) -> tensor<4x5xf32>
  return %y : tensor<4x5xf32>
}

// CHECK-LABEL: func.func @a_computed_shape_is_the_sizes_that_it_was_made_of(
// CHECK: %[[ROWS:.*]] = kernel.size %arg0, 0
// CHECK: kernel.compute[%[[ROWS]], %c2, %c3]
// CHECK-NEXT: ^bb0(%[[I:[a-z0-9]*]]: index
// CHECK: kernel.read %arg0[%[[I]],
func.func @a_computed_shape_is_the_sizes_that_it_was_made_of(%x: tensor<?x6xf32>) -> tensor<?x2x3xf32> {
  %rows = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?x6xf32>) -> tensor<i32>
  %head = stablehlo.reshape %rows : (tensor<i32>) -> tensor<1xi32>
  %tail = stablehlo.constant dense<[2, 3]> : tensor<2xi32>
  %shape = stablehlo.concatenate %head, %tail, dim = 0 : (tensor<1xi32>, tensor<2xi32>) -> tensor<3xi32>
  %y = stablehlo.dynamic_reshape %x, %shape : (tensor<?x6xf32>, tensor<3xi32>) -> tensor<?x2x3xf32>
  return %y : tensor<?x2x3xf32>
}
