// RUN: spcc %s --explain --target x86_64-linux-gnu --cpu x86-64-v3 --emit loops -o %t \
// RUN:   | FileCheck %s

#CSR = #sparse_tensor.encoding<{ map = (i, j) -> (i : dense, j : compressed) }>
!A = tensor<100000x100000xf32, #CSR>
!Square = tensor<100000x100000xf32>
!Wide = tensor<100000x128xf32>
!Half = tensor<100000x64xf32>
!Thin = tensor<100000x8xf32>

// CHECK-LABEL: @weights_come_first_in_a_chain
// CHECK-NOT: nnz(arg0) x 128
// CHECK-COUNT-3: cost: nnz(arg0) x 8
func.func @weights_come_first_in_a_chain(%a: !A, %x: !Wide, %w: tensor<128x8xf32>) -> !Thin {
  %0 = stablehlo.dot %a, %a : (!A, !A) -> !Square
  %1 = stablehlo.dot %0, %a : (!Square, !A) -> !Square
  %2 = stablehlo.dot %1, %x : (!Square, !Wide) -> !Wide
  %3 = stablehlo.dot %2, %w : (!Wide, tensor<128x8xf32>) -> !Thin
  return %3 : !Thin
}

// CHECK-LABEL: @joined_features_are_multiplied_apart
// CHECK-NOT: 100000 x {{128|64}} f32 (
// CHECK: cost: nnz(arg0) x 8
func.func @joined_features_are_multiplied_apart(%a: !A, %x: !Half, %w: tensor<128x8xf32>) -> !Thin {
  %0 = stablehlo.dot %a, %x : (!A, !Half) -> !Half
  %1 = stablehlo.concatenate %x, %0, dim = 1 : (!Half, !Half) -> !Wide
  %2 = stablehlo.dot %1, %w : (!Wide, tensor<128x8xf32>) -> !Thin
  return %2 : !Thin
}

// CHECK-LABEL: @joined_factors_stay_in_their_chain
// CHECK-NOT: 100000 x 100000
// CHECK: cost: 100000 x 8 x 128
func.func @joined_factors_stay_in_their_chain(%u: !Half, %w: !Half, %v: tensor<128x100000xf32>,
                                              %x: !Thin) -> !Thin {
  %0 = stablehlo.concatenate %u, %w, dim = 1 : (!Half, !Half) -> !Wide
  %1 = stablehlo.dot %0, %v : (!Wide, tensor<128x100000xf32>) -> !Square
  %2 = stablehlo.dot %1, %x : (!Square, !Thin) -> !Thin
  return %2 : !Thin
}

// CHECK-LABEL: @a_layer_on_joined_features_stays_in_its_chain
// CHECK-NOT: 100000 x 64 f32 (
// CHECK: cost: 100000 x 8 x 128
func.func @a_layer_on_joined_features_stays_in_its_chain(
    %u: !Half, %w: !Half, %v: tensor<128x64xf32>, %x: tensor<64x8xf32>) -> !Thin {
  %0 = stablehlo.concatenate %u, %w, dim = 1 : (!Half, !Half) -> !Wide
  %1 = stablehlo.dot %0, %v : (!Wide, tensor<128x64xf32>) -> !Half
  %2 = stablehlo.dot %1, %x : (!Half, tensor<64x8xf32>) -> !Thin
  return %2 : !Thin
}

// CHECK-LABEL: @a_diagonal_only_scales
// CHECK-NOT: {{scatter|band}}
// CHECK: loops: i < 100000, j in arg0
// CHECK-NOT: {{scatter|band}}
func.func @a_diagonal_only_scales(%a: !A, %d: tensor<100000xf32>) -> !A {
  %i = stablehlo.iota dim = 0 : tensor<100000x100000xi32>
  %j = stablehlo.iota dim = 1 : tensor<100000x100000xi32>
  %same = stablehlo.compare EQ, %i, %j
    : (tensor<100000x100000xi32>, tensor<100000x100000xi32>) -> tensor<100000x100000xi1>
  %spread = stablehlo.broadcast_in_dim %d, dims = [0] : (tensor<100000xf32>) -> !Square
  %zero = stablehlo.constant dense<0.0> : !Square
  %diagonal = stablehlo.select %same, %spread, %zero : tensor<100000x100000xi1>, !Square
  %0 = stablehlo.dot %a, %diagonal : (!A, !Square) -> !A
  return %0 : !A
}

// CHECK-LABEL: @windows_scatter_from_the_entries
// CHECK-NOT: {{kernel|conversion}}
// CHECK: result0: 1 x 1 x 998 x 998 f32 (scatter kernel
// CHECK: cost: nnz(arg0) x 3 x 3
func.func @windows_scatter_from_the_entries(%a: tensor<1000x1000xf32, #CSR>,
                                            %w: tensor<1x1x3x3xf32>) -> tensor<1x1x998x998xf32> {
  %image = stablehlo.broadcast_in_dim %a, dims = [2, 3]
    : (tensor<1000x1000xf32, #CSR>) -> tensor<1x1x1000x1000xf32>
  %0 = stablehlo.convolution(%image, %w) dim_numbers = [b, f, 0, 1]x[o, i, 0, 1]->[b, f, 0, 1],
    window = {} {batch_group_count = 1 : i64, feature_group_count = 1 : i64}
    : (tensor<1x1x1000x1000xf32>, tensor<1x1x3x3xf32>) -> tensor<1x1x998x998xf32>
  return %0 : tensor<1x1x998x998xf32>
}

// CHECK-LABEL: @short_rows_leave_the_lanes_to_the_channels
// CHECK: < 64 (2 x 8 lanes), {{.*}} < 12 (6 at a time)
func.func @short_rows_leave_the_lanes_to_the_channels(
    %x: tensor<8x64x14x14xf32>, %w: tensor<64x64x3x3xf32>) -> tensor<8x64x12x12xf32> {
  %0 = stablehlo.convolution(%x, %w) dim_numbers = [b, f, 0, 1]x[o, i, 0, 1]->[b, f, 0, 1],
    window = {} {batch_group_count = 1 : i64, feature_group_count = 1 : i64}
    : (tensor<8x64x14x14xf32>, tensor<64x64x3x3xf32>) -> tensor<8x64x12x12xf32>
  return %0 : tensor<8x64x12x12xf32>
}

// CHECK-LABEL: @an_added_diagonal_makes_no_new_pattern
// CHECK-NOT: CSR (
// CHECK: sum over k in arg0{{$}}
func.func @an_added_diagonal_makes_no_new_pattern(%a: !A, %x: !Half) -> !Half {
  %i = stablehlo.iota dim = 0 : tensor<100000x100000xi32>
  %j = stablehlo.iota dim = 1 : tensor<100000x100000xi32>
  %same = stablehlo.compare EQ, %i, %j
    : (tensor<100000x100000xi32>, tensor<100000x100000xi32>) -> tensor<100000x100000xi1>
  %identity = stablehlo.convert %same : (tensor<100000x100000xi1>) -> !Square
  %looped = stablehlo.add %a, %identity : (!A, !Square) -> !Square
  %0 = stablehlo.dot %looped, %x : (!Square, !Half) -> !Half
  %1 = stablehlo.dot %looped, %0 : (!Square, !Half) -> !Half
  return %1 : !Half
}

// CHECK-LABEL: @few_rows_go_along_a_wide_matrix
// CHECK: loops: i < 256, j < 4 (4 at a time), k < 2048 (2 x 8 lanes)
// CHECK-NEXT: sum over l < 8
func.func @few_rows_go_along_a_wide_matrix(%x: tensor<4x2048xf32>, %w: tensor<2048x2048xf32>)
    -> tensor<4x2048xf32> {
  %0 = stablehlo.dot %x, %w : (tensor<4x2048xf32>, tensor<2048x2048xf32>) -> tensor<4x2048xf32>
  return %0 : tensor<4x2048xf32>
}
