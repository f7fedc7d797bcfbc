// RUN: spcc-hlo --rewrite %s

func.func @main(%a: tensor<1x1x2xf32>, %b: tensor<2xf32>) {
  // expected-error @below {{dot: an operand has rank 3; use dot_general}}
  %0 = stablehlo.dot %a, %b : (tensor<1x1x2xf32>, tensor<2xf32>) -> tensor<1x1xf32>
  return
}

// -----
func.func @main(%a: tensor<2xf32>, %b: tensor<2xf32>) {
  // expected-error @below {{einsum: 'ij' must have a letter for each of 1 dimensions}}
  %0 = stablehlo.einsum %a, %b, config = "ij,j->i" : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----
func.func @main(%a: tensor<2xf32>, %b: tensor<2xf32>) {
  // expected-error @below {{einsum: the output of 'i,i->k' must have distinct labels that the operands have}}
  %0 = stablehlo.einsum %a, %b, config = "i,i->k" : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----
func.func @main(%a: tensor<2xf32>) {
  // expected-error @below {{top_k: k is 3, which does not fit the last dimension of [2]}}
  %0:2 = "chlo.top_k"(%a) {k = 3} : (tensor<2xf32>) -> (tensor<3xf32>, tensor<3xi32>)
  return
}

// -----
func.func @main(%a: tensor<2x3xf32>, %b: tensor<3xf32>, %c: tensor<3xf32>) {
  // expected-error @below {{batch_norm_training: a value for each feature must have shape [2], not [3]}}
  %0:3 = "stablehlo.batch_norm_training"(%a, %b, %c) {epsilon = 0.1 : f32, feature_index = 0} : (tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>) -> (tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>)
  return
}

// -----
func.func @main(%a: tensor<3xui64>) {
  // expected-error @below {{rng_bit_generator: initial_state must have shape [2], not [3]}}
  %0:2 = stablehlo.rng_bit_generator %a, algorithm = THREE_FRY : (tensor<3xui64>) -> (tensor<3xui64>, tensor<2xui32>)
  return
}

// -----
func.func @main(%a: tensor<i32>, %b: tensor<i32>, %c: tensor<1xi64>) {
  // expected-error @below {{rng: the result must hold floats}}
  %0 = stablehlo.rng %a, %b, %c, distribution = NORMAL : (tensor<i32>, tensor<i32>, tensor<1xi64>) -> tensor<2xi32>
  return
}

// -----
func.func @main(%a: tensor<f32>) {
  // expected-error @below {{get_tuple_element: the operand must be a tuple}}
  %0 = stablehlo.get_tuple_element %a[0] : (tensor<f32>) -> tensor<f32>
  return
}

// -----
func.func @main(%a: tensor<i8>) {
  // expected-error @below {{is_inf: the operand must hold floats}}
  %0 = "chlo.is_inf"(%a) : (tensor<i8>) -> tensor<i1>
  return
}
