// RUN: spcc-hlo --rewrite %s | FileCheck %s

#CSR = #sparse_tensor.encoding<{ map = (i, j) -> (i : dense, j : compressed) }>
!Matrix = tensor<4x4xf32, #CSR>

// CHECK-LABEL: func @parameters_become_attributes
// CHECK-NOT: custom_call
// CHECK: hlo.transpose(%arg0) {permutation = array<i64: 1, 0>}
// CHECK: hlo.dot_general({{.*}} lhs_contracting_dimensions = array<i64: 1>, {{.*}} rhs_contracting_dimensions = array<i64: 0>
// CHECK: hlo.reduce({{.*}} {dimensions = array<i64: 0, 1>}
// CHECK: hlo.elementwise maximum
func.func @parameters_become_attributes(%a: !Matrix, %least: tensor<f32>) -> tensor<f32> {
  %swap = mhlo.constant dense<[1, 0]> : tensor<2xi32>
  %none = mhlo.constant dense<> : tensor<0xi32>
  %first = mhlo.constant dense<0> : tensor<1xi64>
  %second = mhlo.constant dense<1> : tensor<1xi64>
  %both = "mhlo.iota"() {iota_dimension = 0} : () -> tensor<2xi32>
  %0 = mhlo.custom_call @sparse_tensor_transpose(%a, %swap) : (!Matrix, tensor<2xi32>) -> !Matrix
  %1 = mhlo.custom_call @sparse_tensor_dot_general(%a, %0, %second, %first, %none, %none)
    : (!Matrix, !Matrix, tensor<1xi64>, tensor<1xi64>, tensor<0xi32>, tensor<0xi32>) -> !Matrix
  %2 = mhlo.custom_call @sparse_tensor_reduce_max(%1, %least, %both) : (!Matrix, tensor<f32>, tensor<2xi32>) -> tensor<f32>
  return %2 : tensor<f32>
}

// CHECK-LABEL: func @old_lapack
// CHECK: hlo.custom_call(%arg0) {call_target_name = "lapack_spotrf_ffi", options = {uplo = 76 : ui8}}
func.func @old_lapack(%a: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %one = mhlo.constant dense<1> : tensor<i32>
  %order = mhlo.constant dense<4> : tensor<i32>
  %0:2 = mhlo.custom_call @lapack_spotrf(%one, %one, %order, %a)
    : (tensor<i32>, tensor<i32>, tensor<i32>, tensor<4x4xf32>) -> (tensor<4x4xf32>, tensor<i32>)
  return %0#0 : tensor<4x4xf32>
}

// -----
func.func @main(%a: tensor<2x3xf32>) {
  %same = mhlo.constant dense<0> : tensor<2xi32>
  // expected-error @below {{transpose: permutation [0, 0] must not repeat 0}}
  // expected-note @below {{that op is a part of what sparse_tensor_transpose means}}
  %0 = mhlo.custom_call @sparse_tensor_transpose(%a, %same) : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<3x2xf32>
  return
}
