// RUN: spcc-hlo --rewrite %s

func.func @main(%a: tensor<f32>) {
  // expected-error @below {{the custom call @cusolver_geqrf is not supported}}
  %0 = stablehlo.custom_call @cusolver_geqrf(%a) : (tensor<f32>) -> tensor<f32>
  return
}

// -----
func.func @main(%a: tensor<2xf32>) {
  // expected-error @below {{sparse_tensor_add: the number of operands must be 2, not 1}}
  %0 = stablehlo.custom_call @sparse_tensor_add(%a) : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----
func.func @main(%a: tensor<2x2xf32>, %b: tensor<2xi32>) {
  // expected-error @below {{sparse_tensor_transpose: operand 1 (permutation) must be a constant or an iota}}
  %0 = stablehlo.custom_call @sparse_tensor_transpose(%a, %b) : (tensor<2x2xf32>, tensor<2xi32>) -> tensor<2x2xf32>
  return
}

// -----
func.func @main(%a: tensor<2xf32>, %b: tensor<2xf32>) {
  // expected-error @below {{sparse_tensor_gt_SIGNED: the operand must hold signed integers}}
  %0 = stablehlo.custom_call @sparse_tensor_gt_SIGNED(%a, %b) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xi1>
  return
}

// -----
func.func @main(%a: tensor<2xf32>) {
  // expected-error @below {{sparse_tensor_sparse_pack: the result must be a tensor with a sparse encoding}}
  %0 = stablehlo.custom_call @sparse_tensor_sparse_pack(%a) : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----
func.func @main(%a: tensor<2xf32>, %b: tensor<3xf32>) {
  // expected-error @below {{check.expect_eq: the expected value must be}}
  stablehlo.custom_call @check.expect_eq(%a, %b) : (tensor<2xf32>, tensor<3xf32>) -> ()
  return
}

// -----
func.func @main(%a: tensor<i1>, %b: tensor<i32>) {
  // expected-error @below {{shape_assertion: error_message has {1}, but there are 1 values}}
  stablehlo.custom_call @shape_assertion(%a, %b) {error_message = "{1}"} : (tensor<i1>, tensor<i32>) -> ()
  return
}

// -----
func.func @main(%a: tensor<2x2xf32>) {
  // expected-error @below {{lapack_dpotrf_ffi: a must have elements of type 'f64'}}
  %0:2 = stablehlo.custom_call @lapack_dpotrf_ffi(%a) : (tensor<2x2xf32>) -> (tensor<2x2xf32>, tensor<i32>)
  return
}

// -----
func.func @main(%a: tensor<2x3xf32>) {
  // expected-error @below {{lapack_sgetrf_ffi: the pivots must have shape [2], not [3]}}
  %0:3 = stablehlo.custom_call @lapack_sgetrf_ffi(%a) : (tensor<2x3xf32>) -> (tensor<2x3xf32>, tensor<3xi32>, tensor<i32>)
  return
}

// -----
func.func @main(%a: tensor<4xf32>, %b: tensor<2xi32>, %c: tensor<4xi32>, %d: tensor<5xf32>) {
  // expected-error @below {{cpu_csr_sparse_dense_ffi: the row pointers must have shape [3], not [2]}}
  %0 = stablehlo.custom_call @cpu_csr_sparse_dense_ffi(%a, %b, %c, %d) : (tensor<4xf32>, tensor<2xi32>, tensor<4xi32>, tensor<5xf32>) -> tensor<2xf32>
  return
}
