// RUN: spcc-hlo %s

func.func @main(%a: tensor<2xf32>, %b: tensor<3xf32>) {
  // expected-error @below {{add: the shapes of the operands differ: [2] and [3]}}
  %0 = stablehlo.add %a, %b : (tensor<2xf32>, tensor<3xf32>) -> tensor<2xf32>
  return
}

// -----
func.func @main(%a: tensor<2xf32>, %b: tensor<2xf64>) {
  // expected-error @below {{add: each operand must have elements of type 'f64', not 'f32'}}
  %0 = stablehlo.add %a, %b : (tensor<2xf32>, tensor<2xf64>) -> tensor<2xf64>
  return
}

// -----
func.func @main(%a: tensor<2xf32>) {
  // expected-error @below {{add: the number of operands must be 2, not 1}}
  %0 = stablehlo.add %a : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----
func.func @main(%a: tensor<2xf32>) {
  // expected-error @below {{negate: the result must have shape [2], not [2, 1]}}
  %0 = stablehlo.negate %a : (tensor<2xf32>) -> tensor<2x1xf32>
  return
}

// -----
func.func @main(%a: tensor<complex<f32>>) {
  // expected-error @below {{abs: the result must have elements of type 'f32'}}
  %0 = stablehlo.abs %a : (tensor<complex<f32>>) -> tensor<complex<f32>>
  return
}

// -----
func.func @main(%a: tensor<i32>) {
  // expected-error @below {{sine: the operand must hold floats or complex numbers, not 'i32'}}
  %0 = stablehlo.sine %a : (tensor<i32>) -> tensor<i32>
  return
}

// -----
func.func @main(%a: tensor<f16>, %b: tensor<f16>) {
  // expected-error @below {{complex: the parts must be f32 or f64, not 'f16'}}
  %0 = stablehlo.complex %a, %b : (tensor<f16>, tensor<f16>) -> tensor<complex<f32>>
  return
}

// -----
func.func @main(%a: tensor<i8>, %b: tensor<f32>, %c: tensor<f32>) {
  // expected-error @below {{select: the condition must hold booleans}}
  %0 = stablehlo.select %a, %b, %c : (tensor<i8>, tensor<f32>, tensor<f32>) -> tensor<f32>
  return
}

// -----
func.func @main(%a: tensor<1xf32>, %b: tensor<2xf32>, %c: tensor<f32>) {
  // expected-error @below {{clamp: the shapes of the operands differ: [1] and [2]}}
  %0 = stablehlo.clamp %a, %b, %c : (tensor<1xf32>, tensor<2xf32>, tensor<f32>) -> tensor<2xf32>
  return
}

// -----
func.func @main(%a: tensor<f32>, %b: tensor<f32>) {
  // expected-error @below {{compare: the direction ABOVE is not}}
  %0 = stablehlo.compare ABOVE, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
  return
}

// -----
func.func @main(%a: tensor<f32>, %b: tensor<f32>) {
  // expected-error @below {{compare: compare_type SIGNED does not suit elements of type 'f32'}}
  %0 = stablehlo.compare LT, %a, %b, SIGNED : (tensor<f32>, tensor<f32>) -> tensor<i1>
  return
}

// -----
func.func @main(%a: tensor<f32>, %b: tensor<2xf32>) {
  // expected-error @below {{compare: the shapes of the operands differ}}
  %0 = stablehlo.compare LT, %a, %b : (tensor<f32>, tensor<2xf32>) -> tensor<2xi1>
  return
}

// -----
func.func @main() {
  // expected-error @below {{constant: the result must have shape [2], not [3]}}
  %0 = "stablehlo.constant"() {value = dense<1> : tensor<2xi8>} : () -> tensor<3xi8>
  return
}

// -----
func.func @main() {
  // expected-error @below {{iota: iota_dimension is 1, but must be in [0, 1)}}
  %0 = "stablehlo.iota"() {iota_dimension = 1} : () -> tensor<3xi8>
  return
}

// -----
func.func @main() {
  // expected-error @below {{iota: the attribute iota_dimension is missing}}
  %0 = "stablehlo.iota"() : () -> tensor<3xi8>
  return
}

// -----
func.func @main() {
  // expected-error @below {{iota: the result must have a static shape}}
  %0 = "stablehlo.iota"() {iota_dimension = 0} : () -> tensor<?xi8>
  return
}

// -----
func.func @main(%a: tensor<2xi32>) {
  // expected-error @below {{dynamic_iota: output_shape must have shape [1], not [2]}}
  %0 = stablehlo.dynamic_iota %a, dim = 0 : (tensor<2xi32>) -> tensor<?xi8>
  return
}

// -----
func.func @main(%a: tensor<f32>) {
  // expected-error @below {{reduce_precision: the format e0m2 needs at least 1 exponent bit}}
  %0 = stablehlo.reduce_precision %a, format = e0m2 : (tensor<f32>) -> tensor<f32>
  return
}

// -----
func.func @main(%a: tensor<f32>) {
  // expected-error @below {{bitcast_convert: the result must have shape [4], not []}}
  %0 = stablehlo.bitcast_convert %a : (tensor<f32>) -> tensor<i8>
  return
}

// -----
func.func @main(%a: tensor<f64>) {
  // expected-error @below {{bitcast_convert: cannot cast between real and complex}}
  %0 = stablehlo.bitcast_convert %a : (tensor<f64>) -> tensor<complex<f32>>
  return
}

// -----
func.func @main(%a: tensor<2xf32>) {
  // expected-error @below {{map: the arguments of the body must be}}
  %0 = "stablehlo.map"(%a) ({
  ^bb0(%x0: tensor<i32>):
    stablehlo.return %x0 : tensor<i32>
  }) {dimensions = array<i64: 0>} : (tensor<2xf32>) -> tensor<2xi32>
  return
}

// -----
func.func @main(%a: tensor<2x2xf32>) {
  // expected-error @below {{map: dimensions must list all 2 dimensions in order}}
  %0 = "stablehlo.map"(%a) ({
  ^bb0(%x0: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) {dimensions = array<i64: 1, 0>} : (tensor<2x2xf32>) -> tensor<2x2xf32>
  return
}

// -----
func.func @main(%a: tensor<i32>) {
  // expected-error @below {{if: pred must have elements of type 'i1'}}
  %0 = "stablehlo.if"(%a) ({
    stablehlo.return %a : tensor<i32>
  }, {
    stablehlo.return %a : tensor<i32>
  }) : (tensor<i32>) -> tensor<i32>
  return
}

// -----
func.func @main(%a: tensor<i32>) {
  // expected-error @below {{case: what a branch returns must be}}
  %0 = "stablehlo.case"(%a) ({
    stablehlo.return %a : tensor<i32>
  }) : (tensor<i32>) -> tensor<f32>
  return
}

// -----
func.func @main(%a: tensor<i32>) {
  // expected-error @below {{case: there are no branches}}
  %0 = "stablehlo.case"(%a) : (tensor<i32>) -> tensor<f32>
  return
}

// -----
func.func @main(%a: tensor<i32>) {
  // expected-error @below {{while: what cond returns must be}}
  %0 = "stablehlo.while"(%a) ({
  ^bb0(%x0: tensor<i32>):
    stablehlo.return %x0 : tensor<i32>
  }, {
  ^bb0(%x0: tensor<i32>):
    stablehlo.return %x0 : tensor<i32>
  }) : (tensor<i32>) -> tensor<i32>
  return
}
