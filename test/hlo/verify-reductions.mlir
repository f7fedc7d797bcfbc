// RUN: spcc-hlo %s

func.func @main(%a: tensor<3xf32>, %b: tensor<f32>) {
  // expected-error @below {{reduce: dimensions [1] must be in [0, 1)}}
  %0 = stablehlo.reduce(%a init: %b) applies stablehlo.add across dimensions = [1] : (tensor<3xf32>, tensor<f32>) -> tensor<f32>
  return
}

// -----
func.func @main(%a: tensor<3xf32>, %b: tensor<1xf32>) {
  // expected-error @below {{reduce: each init value must have shape [], not [1]}}
  %0 = "stablehlo.reduce"(%a, %b) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) {dimensions = array<i64: 0>} : (tensor<3xf32>, tensor<1xf32>) -> tensor<f32>
  return
}

// -----
func.func @main(%a: tensor<3xf64>, %b: tensor<f64>) {
  // expected-error @below {{reduce: elements of type 'f64' cannot be promoted to the result's 'f32'}}
  %0 = "stablehlo.reduce"(%a, %b) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) {dimensions = array<i64: 0>} : (tensor<3xf64>, tensor<f64>) -> tensor<f32>
  return
}

// -----
func.func @main(%a: tensor<3xf32>, %b: tensor<f32>) {
  // expected-error @below {{reduce: the arguments of the body must be}}
  %0 = "stablehlo.reduce"(%a, %b) ({
  ^bb0(%x0: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) {dimensions = array<i64: 0>} : (tensor<3xf32>, tensor<f32>) -> tensor<f32>
  return
}

// -----
func.func @main(%a: tensor<3xf32>, %b: tensor<f32>) {
  // expected-error @below {{reduce_window: the result must have shape [2], not [3]}}
  %0 = "stablehlo.reduce_window"(%a, %b) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) {window_dimensions = array<i64: 2>} : (tensor<3xf32>, tensor<f32>) -> tensor<3xf32>
  return
}

// -----
func.func @main(%a: tensor<3xf32>, %b: tensor<f32>) {
  // expected-error @below {{reduce_window: window_strides [0] must be at least 1}}
  %0 = "stablehlo.reduce_window"(%a, %b) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) {window_dimensions = array<i64: 2>, window_strides = array<i64: 0>} : (tensor<3xf32>, tensor<f32>) -> tensor<2xf32>
  return
}

// -----
func.func @main(%a: tensor<3xf32>, %b: tensor<f32>) {
  // expected-error @below {{reduce_window: padding must have 1 pairs, but has 4 values}}
  %0 = "stablehlo.reduce_window"(%a, %b) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) {window_dimensions = array<i64: 2>, padding = dense<0> : tensor<2x2xi64>} : (tensor<3xf32>, tensor<f32>) -> tensor<2xf32>
  return
}

// -----
func.func @main(%a: tensor<3xf32>, %b: tensor<4xf32>) {
  // expected-error @below {{dot_general: the contracting sizes differ: [3] and [4]}}
  %0 = stablehlo.dot_general %a, %b, contracting_dims = [0] x [0] : (tensor<3xf32>, tensor<4xf32>) -> tensor<f32>
  return
}

// -----
func.func @main(%a: tensor<3xf32>, %b: tensor<3xf32>) {
  // expected-error @below {{dot_general: the batching and contracting dimensions of lhs [0, 0] must not repeat 0}}
  %0 = stablehlo.dot_general %a, %b, batching_dims = [0] x [0], contracting_dims = [0] x [0] : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  return
}

// -----
func.func @main(%a: tensor<3xf32>, %b: tensor<4xf32>) {
  // expected-error @below {{dot_general: the result must have shape [3, 4], not [4, 3]}}
  %0 = stablehlo.dot_general %a, %b, contracting_dims = [] x [] : (tensor<3xf32>, tensor<4xf32>) -> tensor<4x3xf32>
  return
}

// -----
func.func @main(%a: tensor<1x5x4xf32>, %b: tensor<2x3x6xf32>) {
  // expected-error @below {{convolution: the input features per group of lhs and rhs differ: [4] and [3]}}
  %0 = stablehlo.convolution(%a, %b) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {} : (tensor<1x5x4xf32>, tensor<2x3x6xf32>) -> tensor<1x4x6xf32>
  return
}

// -----
func.func @main(%a: tensor<1x5x4xf32>, %b: tensor<2x1x6xf32>) {
  // expected-error @below {{convolution: 3 groups do not divide the 4 input features}}
  %0 = stablehlo.convolution(%a, %b) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {} {feature_group_count = 3} : (tensor<1x5x4xf32>, tensor<2x1x6xf32>) -> tensor<1x4x6xf32>
  return
}

// -----
func.func @main(%a: tensor<1x5x4xf32>, %b: tensor<2x4x6xf32>) {
  // expected-error @below {{convolution: the result must have shape [1, 2, 6], not [1, 4, 6]}}
  %0 = stablehlo.convolution(%a, %b) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {stride = [2]} : (tensor<1x5x4xf32>, tensor<2x4x6xf32>) -> tensor<1x4x6xf32>
  return
}

// -----
func.func @main(%a: tensor<1x4xf32>, %b: tensor<4x6xf32>) {
  // expected-error @below {{convolution: a part of dim_numbers lacks "o"}}
  %0 = stablehlo.convolution(%a, %b) dim_numbers = [b, f]x[i, i]->[b, f], window = {} : (tensor<1x4xf32>, tensor<4x6xf32>) -> tensor<1x6xf32>
  return
}

// -----
func.func @main(%a: tensor<8xf32>) {
  // expected-error @below {{fft: the result must have shape [5], not [8]}}
  %0 = stablehlo.fft %a, type = RFFT, length = [8] : (tensor<8xf32>) -> tensor<8xcomplex<f32>>
  return
}

// -----
func.func @main(%a: tensor<8xf32>) {
  // expected-error @below {{fft: the operand must hold complex numbers}}
  %0 = stablehlo.fft %a, type = FFT, length = [8] : (tensor<8xf32>) -> tensor<8xf32>
  return
}

// -----
func.func @main(%a: tensor<2x3xf32>) {
  // expected-error @below {{cholesky: the last two sizes of a differ: [2] and [3]}}
  %0 = stablehlo.cholesky %a, lower = true : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----
func.func @main(%a: tensor<2x2xf32>, %b: tensor<3x1xf32>) {
  // expected-error @below {{triangular_solve: b must have shape [2, ?], not [3, 1]}}
  %0 = "stablehlo.triangular_solve"(%a, %b) {left_side = true, lower = true, unit_diagonal = false, transpose_a = #stablehlo<transpose NO_TRANSPOSE>} : (tensor<2x2xf32>, tensor<3x1xf32>) -> tensor<3x1xf32>
  return
}
