// RUN: spcc-hlo %s

func.func @main(%a: tensor<2xf32>) {
  // expected-error @below {{broadcast_in_dim: cannot broadcast size 2 to size 3 in dimension 1}}
  %0 = stablehlo.broadcast_in_dim %a, dims = [1] : (tensor<2xf32>) -> tensor<2x3xf32>
  return
}

// -----
func.func @main(%a: tensor<2x2xf32>) {
  // expected-error @below {{broadcast_in_dim: broadcast_dimensions [0, 0] must not repeat 0}}
  %0 = stablehlo.broadcast_in_dim %a, dims = [0, 0] : (tensor<2x2xf32>) -> tensor<2x2xf32>
  return
}

// -----
func.func @main(%a: tensor<f32>, %b: tensor<1xf32>) {
  // expected-error @below {{dynamic_broadcast_in_dim: output_dimensions must hold integers}}
  %0 = stablehlo.dynamic_broadcast_in_dim %a, %b, dims = [] : (tensor<f32>, tensor<1xf32>) -> tensor<?xf32>
  return
}

// -----
func.func @main(%a: tensor<2x3xf32>) {
  // expected-error @below {{reshape: shapes [2, 3] and [5] have different numbers of elements}}
  %0 = stablehlo.reshape %a : (tensor<2x3xf32>) -> tensor<5xf32>
  return
}

// -----
func.func @main(%a: tensor<4294967296x4294967296xf32>) {
  // expected-error @below {{reshape: shapes [4294967296, 4294967296] and [0] have different}}
  %0 = stablehlo.reshape %a : (tensor<4294967296x4294967296xf32>) -> tensor<0xf32>
  return
}

// -----
func.func @main(%a: tensor<?xf32>, %b: tensor<?xi32>) {
  // expected-error @below {{dynamic_reshape: output_shape must have a static shape}}
  %0 = stablehlo.dynamic_reshape %a, %b : (tensor<?xf32>, tensor<?xi32>) -> tensor<?xf32>
  return
}

// -----
func.func @main(%a: tensor<2x3xf32>) {
  // expected-error @below {{transpose: permutation [0, 2] must be in [0, 2)}}
  %0 = stablehlo.transpose %a, dims = [0, 2] : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----
func.func @main(%a: tensor<2x3xf32>) {
  // expected-error @below {{transpose: the result must have shape [3, 2], not [2, 3]}}
  %0 = stablehlo.transpose %a, dims = [1, 0] : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----
func.func @main(%a: tensor<2xf32>) {
  // expected-error @below {{reverse: dimensions [-1] must be in [0, 1)}}
  %0 = stablehlo.reverse %a, dims = [-1] : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----
func.func @main(%a: tensor<3xf32>) {
  // expected-error @below {{slice: the range 1:4 does not fit dimension 0 of [3]}}
  %0 = stablehlo.slice %a [1:4] : (tensor<3xf32>) -> tensor<3xf32>
  return
}

// -----
func.func @main(%a: tensor<3xf32>) {
  // expected-error @below {{slice: strides [0] must be at least 1}}
  %0 = stablehlo.slice %a [0:3:0] : (tensor<3xf32>) -> tensor<3xf32>
  return
}

// -----
func.func @main(%a: tensor<3xf32>, %b: tensor<1xi32>, %c: tensor<1xi32>, %d: tensor<2xi32>) {
  // expected-error @below {{real_dynamic_slice: strides must have shape [1], not [2]}}
  %0 = stablehlo.real_dynamic_slice %a, %b, %c, %d : (tensor<3xf32>, tensor<1xi32>, tensor<1xi32>, tensor<2xi32>) -> tensor<?xf32>
  return
}

// -----
func.func @main(%a: tensor<3xf32>, %b: tensor<f32>) {
  // expected-error @below {{pad: the padding gives dimension 0 the size -1}}
  %0 = stablehlo.pad %a, %b, low = [-4], high = [0], interior = [0] : (tensor<3xf32>, tensor<f32>) -> tensor<0xf32>
  return
}

// -----
func.func @main(%a: tensor<3xf32>, %b: tensor<f32>) {
  // expected-error @below {{pad: interior_padding [-1] must be at least 0}}
  %0 = stablehlo.pad %a, %b, low = [0], high = [0], interior = [-1] : (tensor<3xf32>, tensor<f32>) -> tensor<1xf32>
  return
}

// -----
func.func @main(%a: tensor<3xf32>, %b: tensor<1xf32>, %c: tensor<1xi32>, %d: tensor<1xi32>, %e: tensor<1xi32>) {
  // expected-error @below {{dynamic_pad: padding_value must have shape [], not [1]}}
  %0 = stablehlo.dynamic_pad %a, %b, %c, %d, %e : (tensor<3xf32>, tensor<1xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<?xf32>
  return
}

// -----
func.func @main(%a: tensor<1x2xf32>, %b: tensor<1x3xf32>) {
  // expected-error @below {{concatenate: each input must have shape [?, 2], not [1, 3]}}
  %0 = stablehlo.concatenate %a, %b, dim = 0 : (tensor<1x2xf32>, tensor<1x3xf32>) -> tensor<2x2xf32>
  return
}

// -----
func.func @main(%a: tensor<1xf32>, %b: tensor<3xf32>) {
  // expected-error @below {{concatenate: the result must have shape [4], not [5]}}
  %0 = stablehlo.concatenate %a, %b, dim = 0 : (tensor<1xf32>, tensor<3xf32>) -> tensor<5xf32>
  return
}

// -----
func.func @main(%a: tensor<f32>) {
  // expected-error @below {{get_dimension_size: dimension is 0, but must be in [0, 0)}}
  %0 = stablehlo.get_dimension_size %a, dim = 0 : (tensor<f32>) -> tensor<i32>
  return
}
