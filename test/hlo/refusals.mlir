// What is left out is refused by name, with what to do instead.
// RUN: spcc-hlo %s

func.func @main(%a: tensor<f32>) {
  // expected-error @below {{stablehlo.all_reduce is not supported: spcc compiles for one process}}
  %0 = "stablehlo.all_reduce"(%a) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) {replica_groups = dense<0> : tensor<1x1xi64>, channel_handle = #stablehlo.channel_handle<handle = 1, type = 0>} : (tensor<f32>) -> tensor<f32>
  return
}

// -----
func.func @main() {
  // expected-error @below {{mhlo.infeed is not supported: pass the data as arguments and results instead}}
  %0 = "mhlo.infeed"() : () -> tensor<f32>
  return
}

// -----
func.func @main(%a: tensor<f32>) {
  // expected-error @below {{stablehlo.uniform_quantize is not supported: quantized types are left out}}
  %0 = stablehlo.uniform_quantize %a : (tensor<f32>) -> tensor<!quant.uniform<i8:f32, 0.5:3>>
  return
}

// -----
func.func @main(%a: tensor<f32>) {
  // expected-error @below {{quantized types are left out; export the model with float or integer types}}
  %0 = stablehlo.convert %a : (tensor<f32>) -> tensor<!quant.uniform<i8:f32, 0.5:3>>
  return
}

// -----
func.func @main(%a: tensor<f32>) {
  // expected-error @below {{'f8E4M3FN' is not supported: floats of 8 bits or fewer are left out; use f16 or bf16}}
  %0 = stablehlo.convert %a : (tensor<f32>) -> tensor<f8E4M3FN>
  return
}

// -----
func.func @main(%a: tensor<f32>) {
  // expected-error @below {{'i4' is not supported: use i1, i8 to i64}}
  %0 = stablehlo.convert %a : (tensor<f32>) -> tensor<i4>
  return
}

// -----
func.func @main(%a: tensor<f32>) {
  // expected-error @below {{is not supported: state the rank}}
  %0 = stablehlo.convert %a : (tensor<f32>) -> tensor<*xf32>
  return
}

// -----
func.func @main(%a: tensor<f32>, %b: tensor<f32>) {
  // expected-error @below {{vhlo.add_v1 is not supported: deserialize the portable artifact}}
  %0 = "vhlo.add_v1"(%a, %b) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return
}

// -----
func.func @main(%a: tensor<f32>) {
  // expected-error @below {{mhlo.bitcast is not supported: it is private to XLA}}
  %0 = "mhlo.bitcast"(%a) : (tensor<f32>) -> tensor<f32>
  return
}

// -----
func.func @main(%a: tensor<f32>, %b: tensor<f32>) {
  // expected-error @below {{stablehlo.ad is not supported: docs/operations.md lists the ops}}
  %0 = stablehlo.ad %a, %b : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return
}

// -----
func.func @main() {
  // expected-error @below {{the file has no data for dense_resource<__elided__>; print the model without eliding}}
  %0 = stablehlo.constant dense_resource<__elided__> : tensor<9xf32>
  return
}

// -----
func.func @main() {
  // expected-error @below {{a tensor may have at most 32 dimensions, not 33}}
  %0 = stablehlo.constant dense<0> : tensor<1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1xi8>
  return
}

// -----
func.func @main() {
  // expected-error @below {{a size may be at most 2^62}}
  %0 = stablehlo.iota dim = 0 : tensor<4611686018427387905xi8>
  return
}
