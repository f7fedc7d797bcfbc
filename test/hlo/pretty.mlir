// RUN: spcc-hlo %s | FileCheck %s

// CHECK-LABEL: func @elements
func.func @elements(%x: tensor<4xf32>, %p: tensor<4xi1>, %s: tensor<f32>) {
  // CHECK: hlo.constant() {value = dense<0xFF800000> : tensor<f32>}
  %0 = stablehlo.constant dense<0xFF800000> : tensor<f32>
  // CHECK: hlo.iota() {iota_dimension = 1 : i64}
  %1 = stablehlo.iota dim = 1 : tensor<2x3xui8>
  // CHECK: hlo.elementwise add(%arg0, %arg0)
  %2 = mhlo.add %x, %x : tensor<4xf32>
  // CHECK: hlo.elementwise erf(%arg0)
  %3 = chlo.erf %x : tensor<4xf32> -> tensor<4xf32>
  // CHECK: hlo.elementwise LT(%arg0, %arg0) {total_order}
  %4 = stablehlo.compare LT, %x, %x, TOTALORDER : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
  // CHECK: hlo.elementwise select(%arg1, %arg0, %arg0)
  %5 = stablehlo.select %p, %x, %x : tensor<4xi1>, tensor<4xf32>
  // CHECK: hlo.elementwise complex(%arg0, %arg0) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xcomplex<f32>>
  %6 = stablehlo.complex %x, %x : tensor<4xcomplex<f32>>
  // CHECK: hlo.reduce_precision(%arg0) {exponent_bits = 5 : i64, mantissa_bits = 10 : i64}
  %7 = stablehlo.reduce_precision %x, format = e5m10 : tensor<4xf32>
  // CHECK: hlo.elementwise clamp(%arg2, %arg0, %arg2)
  %8 = stablehlo.clamp %s, %x, %s : (tensor<f32>, tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  // CHECK: hlo.elementwise exponential(%arg0) :
  %9 = stablehlo.exponential %x {result_accuracy = #stablehlo.result_accuracy<ulps = 2, mode = #stablehlo.result_accuracy_mode<TOLERANCE>>} : tensor<4xf32>
  // CHECK: hlo.elementwise zeta(%arg0, %arg0)
  %10 = chlo.zeta %x, %x : tensor<4xf32>, tensor<4xf32> -> tensor<4xf32>
  return
}

// CHECK-LABEL: func @shapes
func.func @shapes(%x: tensor<4x6xf32>, %s: tensor<f32>, %i: tensor<i32>, %n: tensor<2xi64>) {
  // CHECK: hlo.slice(%arg0) {limit_indices = array<i64: 3, 6>, start_indices = array<i64: 1, 0>, strides = array<i64: 1, 2>}
  %0 = stablehlo.slice %x [1:3, 0:6:2] : (tensor<4x6xf32>) -> tensor<2x3xf32>
  // CHECK: hlo.pad(%arg0, %arg1) {edge_padding_high = array<i64: 0, -1>, edge_padding_low = array<i64: 1, 0>, interior_padding = array<i64: 0, 1>}
  %1 = stablehlo.pad %x, %s, low = [1, 0], high = [0, -1], interior = [0, 1] : (tensor<4x6xf32>, tensor<f32>) -> tensor<5x10xf32>
  // CHECK: hlo.broadcast_in_dim(%arg1) {broadcast_dimensions = array<i64>}
  %2 = stablehlo.broadcast_in_dim %s, dims = [] : (tensor<f32>) -> tensor<2xf32>
  // CHECK: hlo.transpose(%arg0) {permutation = array<i64: 1, 0>}
  %3 = stablehlo.transpose %x, dims = [1, 0] : (tensor<4x6xf32>) -> tensor<6x4xf32>
  // CHECK: hlo.reverse(%arg0) {dimensions = array<i64: 1>}
  %4 = stablehlo.reverse %x, dims = [1] : tensor<4x6xf32>
  // CHECK: hlo.concatenate(%arg0, %arg0) {dimension = 0 : i64}
  %5 = stablehlo.concatenate %x, %x, dim = 0 : (tensor<4x6xf32>, tensor<4x6xf32>) -> tensor<8x6xf32>
  // CHECK: hlo.dynamic_slice(%arg0, %arg2, %arg2) {slice_sizes = array<i64: 1, 2>}
  %6 = stablehlo.dynamic_slice %x, %i, %i, sizes = [1, 2] : (tensor<4x6xf32>, tensor<i32>, tensor<i32>) -> tensor<1x2xf32>
  // CHECK: hlo.dynamic_iota(%arg3) {iota_dimension = 0 : i64}
  %7 = stablehlo.dynamic_iota %n, dim = 0 : (tensor<2xi64>) -> tensor<?x?xf32>
  // CHECK: hlo.get_dimension_size(%arg0) {dimension = 1 : i64}
  %8 = stablehlo.get_dimension_size %x, dim = 1 : (tensor<4x6xf32>) -> tensor<i32>
  // A bound changes no value.
  // CHECK: hlo.derived set_dimension_size(%arg0, %arg2) {{.*}} -> tensor<?x6xf32>
  %9 = stablehlo.set_dimension_size %x, %i, dim = 0 : (tensor<4x6xf32>, tensor<i32>) -> tensor<?x6xf32, #stablehlo.bounds<4, ?>>
  return
}

// CHECK-LABEL: func @products
func.func @products(%a: tensor<2x3x4xf32>, %z: tensor<8xcomplex<f32>>, %k: tensor<2x4x5xf32>) {
  // CHECK: hlo.dot_general(%arg0, %arg2) {lhs_batching_dimensions = array<i64: 0>, lhs_contracting_dimensions = array<i64: 2>, rhs_batching_dimensions = array<i64: 0>, rhs_contracting_dimensions = array<i64: 1>}
  %0 = stablehlo.dot_general %a, %k, batching_dims = [0] x [0], contracting_dims = [2] x [1], precision = [HIGHEST, DEFAULT],
    algorithm = <lhs_precision_type = tf32, rhs_precision_type = tf32, accumulation_type = f32, lhs_component_count = 1,
                 rhs_component_count = 1, num_primitive_operations = 1, allow_imprecise_accumulation = false>
    : (tensor<2x3x4xf32>, tensor<2x4x5xf32>) -> tensor<2x3x5xf32>
  // CHECK: hlo.convolution(%arg0, %arg2)
  // CHECK-SAME: input_batch_dimension = 0 : i64, input_feature_dimension = 2 : i64, input_spatial_dimensions = array<i64: 1>
  // CHECK-SAME: padding_high = array<i64: 0>, padding_low = array<i64: 1>
  // CHECK-SAME: window_reversal = array<i64: 1>, window_strides = array<i64: 2>
  %1 = stablehlo.convolution(%a, %k) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f],
    window = {stride = [2], pad = [[1, 0]], reverse = [true]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64}
    : (tensor<2x3x4xf32>, tensor<2x4x5xf32>) -> tensor<2x2x5xf32>
  // CHECK: hlo.fft(%arg1) {fft_length = array<i64: 8>, fft_type = "IFFT"}
  %2 = stablehlo.fft %z, type = IFFT, length = [8] : (tensor<8xcomplex<f32>>) -> tensor<8xcomplex<f32>>
  return
}

// CHECK-LABEL: func @regions
func.func @regions(%x: tensor<4xf32>, %s: tensor<f32>, %n: tensor<4xi32>, %i: tensor<i32>) {
  // CHECK: hlo.reduce(%arg0, %arg1) {dimensions = array<i64: 0>}
  // CHECK: hlo.elementwise maximum
  %0 = stablehlo.reduce(%x init: %s) applies stablehlo.maximum across dimensions = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
  // The reducer lists its arguments in pairs.
  // CHECK: hlo.reduce(%arg0, %arg2, %arg1, %arg3)
  // CHECK-NEXT: ^bb0(%[[A:.*]]: tensor<f32>, %{{.*}}: tensor<i32>, %{{.*}}: tensor<f32>, %[[D:.*]]: tensor<i32>)
  // CHECK-NEXT: hlo.return(%[[A]], %[[D]])
  %1:2 = stablehlo.reduce(%x init: %s), (%n init: %i) across dimensions = [0] : (tensor<4xf32>, tensor<4xi32>, tensor<f32>, tensor<i32>) -> (tensor<f32>, tensor<i32>)
    reducer(%a: tensor<f32>, %c: tensor<f32>) (%b: tensor<i32>, %d: tensor<i32>) {
      stablehlo.return %a, %d : tensor<f32>, tensor<i32>
    }
  // CHECK: hlo.while(%arg3)
  %2 = stablehlo.while(%k = %i) : tensor<i32> attributes {mhlo.frontend_attributes = {a = "b"}}
    cond {
      %go = stablehlo.compare LT, %k, %i : (tensor<i32>, tensor<i32>) -> tensor<i1>
      stablehlo.return %go : tensor<i1>
    } do {
      stablehlo.return %k : tensor<i32>
    }
  return
}

func.func private @body(%x: tensor<4xf32>) -> tensor<4xf32> {
  return %x : tensor<4xf32>
}

// CHECK-LABEL: func @others
func.func @others(%x: tensor<4xf32>, %state: tensor<2xui64>) {
  // CHECK: hlo.derived tuple(%arg0, %arg1)
  %0 = stablehlo.tuple %x, %state : tuple<tensor<4xf32>, tensor<2xui64>>
  // CHECK: hlo.derived get_tuple_element(%0) {options = {index = 1 : i64}}
  %1 = stablehlo.get_tuple_element %0[1] : (tuple<tensor<4xf32>, tensor<2xui64>>) -> tensor<2xui64>
  // CHECK: call @body(%arg0)
  %2 = stablehlo.composite "my.op" %x {composite_attributes = {k = 1}, decomposition = @body, version = 1 : i32} : (tensor<4xf32>) -> tensor<4xf32>
  // CHECK: hlo.derived top_k(%arg0) {options = {k = 2 : i64, largest = true}}
  %3:2 = chlo.top_k(%x, k = 2) : tensor<4xf32> -> (tensor<2xf32>, tensor<2xi32>)
  // CHECK: hlo.derived rng_bit_generator(%arg1) {options = {rng_algorithm = "PHILOX"}}
  %4:2 = stablehlo.rng_bit_generator %state, algorithm = PHILOX : (tensor<2xui64>) -> (tensor<2xui64>, tensor<3xui32>)
  // CHECK: hlo.derived optimization_barrier(%arg0, %arg1)
  %5:2 = stablehlo.optimization_barrier %x, %state : tensor<4xf32>, tensor<2xui64>
  // CHECK: hlo.derived create_token
  %6 = stablehlo.create_token : !stablehlo.token
  // CHECK: hlo.derived after_all
  %7 = stablehlo.after_all %6, %6 : !stablehlo.token
  // CHECK: hlo.derived replica_id
  %8 = stablehlo.replica_id : tensor<ui32>
  return
}
