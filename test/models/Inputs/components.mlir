module @jit_components attributes {mhlo.num_partitions = 1 : i32, mhlo.num_replicas = 1 : i32} {
  func.func public @main(%arg0: tensor<100003x100003xf32>) -> (tensor<100003xi32> {jax.result_info = "result"}) {
    %0 = stablehlo.transpose %arg0, dims = [1, 0] : (tensor<100003x100003xf32>) -> tensor<100003x100003xf32>
    %1 = stablehlo.add %arg0, %0 : tensor<100003x100003xf32>
    %cst = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %2 = stablehlo.broadcast_in_dim %cst, dims = [] : (tensor<f32>) -> tensor<100003x100003xf32>
    %3 = stablehlo.compare GT, %1, %2, FLOAT : (tensor<100003x100003xf32>, tensor<100003x100003xf32>) -> tensor<100003x100003xi1>
    %4 = stablehlo.iota dim = 0 : tensor<100003xi32>
    %c = stablehlo.constant dense<true> : tensor<i1>
    %5:3 = stablehlo.while(%iterArg = %3, %iterArg_0 = %4, %iterArg_1 = %c) : tensor<100003x100003xi1>, tensor<100003xi32>, tensor<i1>
    cond {
      stablehlo.return %iterArg_1 : tensor<i1>
    } do {
      %c_2 = stablehlo.constant dense<100003> : tensor<i32>
      %6 = func.call @_where(%iterArg, %iterArg_0, %c_2) : (tensor<100003x100003xi1>, tensor<100003xi32>, tensor<i32>) -> tensor<100003x100003xi32>
      %c_3 = stablehlo.constant dense<2147483647> : tensor<i32>
      %7 = stablehlo.reduce(%6 init: %c_3) applies stablehlo.minimum across dimensions = [1] : (tensor<100003x100003xi32>, tensor<i32>) -> tensor<100003xi32>
      %8 = stablehlo.minimum %iterArg_0, %7 : tensor<100003xi32>
      %9 = stablehlo.compare NE, %8, %iterArg_0, SIGNED : (tensor<100003xi32>, tensor<100003xi32>) -> tensor<100003xi1>
      %c_4 = stablehlo.constant dense<false> : tensor<i1>
      %10 = stablehlo.reduce(%9 init: %c_4) applies stablehlo.or across dimensions = [0] : (tensor<100003xi1>, tensor<i1>) -> tensor<i1>
      stablehlo.return %iterArg, %8, %10 : tensor<100003x100003xi1>, tensor<100003xi32>, tensor<i1>
    }
    return %5#1 : tensor<100003xi32>
  }
  func.func private @_where(%arg0: tensor<100003x100003xi1>, %arg1: tensor<100003xi32>, %arg2: tensor<i32>) -> tensor<100003x100003xi32> {
    %0 = stablehlo.convert %arg2 : tensor<i32>
    %1 = stablehlo.broadcast_in_dim %arg1, dims = [1] : (tensor<100003xi32>) -> tensor<100003x100003xi32>
    %2 = stablehlo.broadcast_in_dim %0, dims = [] : (tensor<i32>) -> tensor<100003x100003xi32>
    %3 = stablehlo.select %arg0, %1, %2 : tensor<100003x100003xi1>, tensor<100003x100003xi32>
    return %3 : tensor<100003x100003xi32>
  }
}
