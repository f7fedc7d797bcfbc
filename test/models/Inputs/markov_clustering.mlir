module @jit_markov_clustering attributes {mhlo.num_partitions = 1 : i32, mhlo.num_replicas = 1 : i32} {
  func.func public @main(%arg0: tensor<100003x100003xf32>) -> (tensor<100003x100003xf32> {jax.result_info = "result"}) {
    %c = stablehlo.constant dense<0> : tensor<i32>
    %0:2 = stablehlo.while(%iterArg = %c, %iterArg_0 = %arg0) : tensor<i32>, tensor<100003x100003xf32>
    cond {
      %c_1 = stablehlo.constant dense<2> : tensor<i32>
      %1 = stablehlo.compare LT, %iterArg, %c_1, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
      stablehlo.return %1 : tensor<i1>
    } do {
      %1 = func.call @closed_call(%iterArg_0) : (tensor<100003x100003xf32>) -> tensor<100003x100003xf32>
      %c_1 = stablehlo.constant dense<1> : tensor<i32>
      %2 = stablehlo.add %iterArg, %c_1 : tensor<i32>
      stablehlo.return %2, %1 : tensor<i32>, tensor<100003x100003xf32>
    }
    return %0#1 : tensor<100003x100003xf32>
  }
  func.func private @closed_call(%arg0: tensor<100003x100003xf32>) -> tensor<100003x100003xf32> {
    %0 = stablehlo.dot_general %arg0, %arg0, contracting_dims = [1] x [0], precision = [DEFAULT, DEFAULT] : (tensor<100003x100003xf32>, tensor<100003x100003xf32>) -> tensor<100003x100003xf32>
    %1 = stablehlo.multiply %0, %0 : tensor<100003x100003xf32>
    %cst = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %2 = stablehlo.reduce(%1 init: %cst) applies stablehlo.add across dimensions = [0] : (tensor<100003x100003xf32>, tensor<f32>) -> tensor<100003xf32>
    %cst_0 = stablehlo.constant dense<9.99999971E-10> : tensor<f32>
    %3 = stablehlo.broadcast_in_dim %cst_0, dims = [] : (tensor<f32>) -> tensor<100003xf32>
    %4 = stablehlo.maximum %2, %3 : tensor<100003xf32>
    %5 = stablehlo.broadcast_in_dim %4, dims = [1] : (tensor<100003xf32>) -> tensor<1x100003xf32>
    %6 = stablehlo.broadcast_in_dim %5, dims = [0, 1] : (tensor<1x100003xf32>) -> tensor<100003x100003xf32>
    %7 = stablehlo.divide %1, %6 : tensor<100003x100003xf32>
    return %7 : tensor<100003x100003xf32>
  }
}
