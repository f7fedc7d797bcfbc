// The forms that printers have used since 2022 all give the same ops.
// RUN: spcc-hlo %s | FileCheck %s

// CHECK-LABEL: func @lists
func.func @lists(%x: tensor<4x4xf32>) {
  // CHECK-COUNT-4: hlo.slice(%arg0) {limit_indices = array<i64: 2, 2>, start_indices = array<i64: 0, 1>, strides = array<i64: 1, 1>}
  %0 = "mhlo.slice"(%x) {start_indices = dense<[0, 1]> : tensor<2xi64>, limit_indices = dense<2> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>} : (tensor<4x4xf32>) -> tensor<2x1xf32>
  %1 = "stablehlo.slice"(%x) {start_indices = array<i64: 0, 1>, limit_indices = array<i64: 2, 2>, strides = array<i64: 1, 1>} : (tensor<4x4xf32>) -> tensor<2x1xf32>
  %2 = "stablehlo.slice"(%x) <{start_indices = array<i64: 0, 1>, limit_indices = array<i64: 2, 2>, strides = array<i64: 1, 1>}> : (tensor<4x4xf32>) -> tensor<2x1xf32>
  %3 = mhlo.slice %x [0:2, 1:2] : (tensor<4x4xf32>) -> tensor<2x1xf32>
  return
}

// CHECK-LABEL: func @words
func.func @words(%x: tensor<i32>) {
  // CHECK-COUNT-4: hlo.elementwise GE(%arg0, %arg0)
  %0 = "mhlo.compare"(%x, %x) {comparison_direction = "GE"} : (tensor<i32>, tensor<i32>) -> tensor<i1>
  %1 = "mhlo.compare"(%x, %x) {comparison_direction = #mhlo<"comparison_direction GE">} : (tensor<i32>, tensor<i32>) -> tensor<i1>
  %2 = "mhlo.compare"(%x, %x) {compare_type = #mhlo<comparison_type SIGNED>, comparison_direction = #mhlo<comparison_direction GE>} : (tensor<i32>, tensor<i32>) -> tensor<i1>
  %3 = "stablehlo.compare"(%x, %x) <{comparison_direction = #stablehlo<comparison_direction GE>}> : (tensor<i32>, tensor<i32>) -> tensor<i1>
  // CHECK: hlo.iota() {iota_dimension = 0 : i64}
  %iota = "mhlo.iota"() {iota_dimension = 0 : i0} : () -> tensor<2xi8>
  // CHECK: hlo.elementwise convert(%arg0)
  %4 = mhlo.convert(%x) : (tensor<i32>) -> tensor<f32>
  // CHECK: hlo.dynamic_update_slice(%arg0, %arg0)
  %5 = "mhlo.dynamic-update-slice"(%x, %x) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  return
}

// CHECK-LABEL: func @dimension_numbers
func.func @dimension_numbers(%x: tensor<5x3xf32>, %i: tensor<2x1xi32>) {
  // CHECK-COUNT-2: hlo.gather(%arg0, %arg1) {collapsed_slice_dims = array<i64: 0>, index_vector_dim = 1 : i64, offset_dims = array<i64: 1>, {{.*}} slice_sizes = array<i64: 1, 3>, start_index_map = array<i64: 0>
  %0 = "stablehlo.gather"(%x, %i) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, indices_are_sorted = false, slice_sizes = array<i64: 1, 3>}> : (tensor<5x3xf32>, tensor<2x1xi32>) -> tensor<2x3xf32>
  %1 = "mhlo.gather"(%x, %i) {dimension_numbers = {offset_dims = dense<1> : tensor<1xi64>, collapsed_slice_dims = dense<0> : tensor<1xi64>, start_index_map = dense<0> : tensor<1xi64>, index_vector_dim = 1 : i64}, slice_sizes = dense<[1, 3]> : tensor<2xi64>} : (tensor<5x3xf32>, tensor<2x1xi32>) -> tensor<2x3xf32>
  return
}

// CHECK-LABEL: func @constants
func.func @constants() {
  // A bit for each element, then a byte.
  // CHECK-COUNT-2: dense<[true, false, true, false, false, false, false, false, true]>
  %0 = stablehlo.constant dense<"0x0501"> : tensor<9xi1>
  %1 = stablehlo.constant dense<"0x010001000000000001"> : tensor<9xi1>
  // CHECK: dense<[1.000000e+00, 2.000000e+00]> : tensor<2xf32>
  %2 = stablehlo.constant dense_resource<weights> : tensor<2xf32>
  // CHECK: dense<[1, 2]> : tensor<2xi8>
  %unaligned = stablehlo.constant dense_resource<bytes> : tensor<2xi8>
  // CHECK: sparse<
  %3 = stablehlo.constant sparse<[[0, 1]], [2.0]> : tensor<2x2xf32>
  return
}

// What changes no value is dropped, but for the names in a signature.
// CHECK-LABEL: func @annotated(%arg0: tensor<2xf32>, %arg1: tensor<2xf32>) -> tensor<2xf32> attributes {kernel.names = ["x", "bias", "result[0]"]}
// CHECK-NEXT: hlo.elementwise negate(%arg0) :
// CHECK-NEXT: hlo.derived copy
#place = loc("model.py":3:1)
sdy.mesh @mesh = <["x"=1]>
func.func @annotated(%arg0: tensor<2xf32> {mhlo.sharding = "{replicated}"} loc("x"), %bias: tensor<2xf32>)
    -> (tensor<2xf32> {jax.result_info = "result[0]"}) {
  %0 = stablehlo.negate %arg0 {sdy.sharding = #sdy.sharding_per_value<[<@mesh, [{"x"}]>]>} : tensor<2xf32> loc(callsite(#place at #later))
  %1 = sdy.sharding_constraint %0 <@mesh, [{"x"}]> : tensor<2xf32>
  return %1 : tensor<2xf32> loc(unknown)
}
#later = loc("f"(#place))

{-#
  dialect_resources: { builtin: { weights: "0x040000000000803F00000040", bytes: "0x000000000102" } }
#-}
