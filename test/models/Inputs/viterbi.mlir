module @jit_viterbi attributes {mhlo.num_partitions = 1 : i32, mhlo.num_replicas = 1 : i32} {
  func.func public @main(%arg0: tensor<100003x100003xf32>, %arg1: tensor<3x100003xf32>) -> (tensor<100003xf32> {jax.result_info = "result[0]"}, tensor<3x100003xi32> {jax.result_info = "result[1]"}) {
    %0 = stablehlo.log %arg0 : tensor<100003x100003xf32>
    %cst = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %1 = stablehlo.broadcast_in_dim %cst, dims = [] : (tensor<f32>) -> tensor<100003xf32>
    %c = stablehlo.constant dense<0> : tensor<i32>
    %2 = stablehlo.broadcast_in_dim %c, dims = [] : (tensor<i32>) -> tensor<3x100003xi32>
    %c_0 = stablehlo.constant dense<0> : tensor<i32>
    %3:5 = stablehlo.while(%iterArg = %arg1, %iterArg_1 = %0, %iterArg_2 = %c_0, %iterArg_3 = %1, %iterArg_4 = %2) : tensor<3x100003xf32>, tensor<100003x100003xf32>, tensor<i32>, tensor<100003xf32>, tensor<3x100003xi32>
    cond {
      %c_5 = stablehlo.constant dense<3> : tensor<i32>
      %4 = stablehlo.compare LT, %iterArg_2, %c_5, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
      stablehlo.return %4 : tensor<i1>
    } do {
      %4 = func.call @dynamic_index_in_dim(%iterArg, %iterArg_2) : (tensor<3x100003xf32>, tensor<i32>) -> tensor<100003xf32>
      %5:2 = func.call @closed_call(%iterArg_1, %iterArg_3, %4) : (tensor<100003x100003xf32>, tensor<100003xf32>, tensor<100003xf32>) -> (tensor<100003xf32>, tensor<100003xi32>)
      %6 = func.call @dynamic_update_index_in_dim(%iterArg_4, %5#1, %iterArg_2) : (tensor<3x100003xi32>, tensor<100003xi32>, tensor<i32>) -> tensor<3x100003xi32>
      %c_5 = stablehlo.constant dense<1> : tensor<i32>
      %7 = stablehlo.add %iterArg_2, %c_5 : tensor<i32>
      stablehlo.return %iterArg, %iterArg_1, %7, %5#0, %6 : tensor<3x100003xf32>, tensor<100003x100003xf32>, tensor<i32>, tensor<100003xf32>, tensor<3x100003xi32>
    }
    return %3#3, %3#4 : tensor<100003xf32>, tensor<3x100003xi32>
  }
  func.func private @dynamic_index_in_dim(%arg0: tensor<3x100003xf32>, %arg1: tensor<i32>) -> tensor<100003xf32> {
    %c = stablehlo.constant dense<0> : tensor<i32>
    %0 = stablehlo.dynamic_slice %arg0, %arg1, %c, sizes = [1, 100003] : (tensor<3x100003xf32>, tensor<i32>, tensor<i32>) -> tensor<1x100003xf32>
    %1 = stablehlo.reshape %0 : (tensor<1x100003xf32>) -> tensor<100003xf32>
    return %1 : tensor<100003xf32>
  }
  func.func private @closed_call(%arg0: tensor<100003x100003xf32>, %arg1: tensor<100003xf32>, %arg2: tensor<100003xf32>) -> (tensor<100003xf32>, tensor<100003xi32>) {
    %0 = stablehlo.broadcast_in_dim %arg1, dims = [0] : (tensor<100003xf32>) -> tensor<100003x1xf32>
    %1 = stablehlo.broadcast_in_dim %0, dims = [0, 1] : (tensor<100003x1xf32>) -> tensor<100003x100003xf32>
    %2 = stablehlo.add %1, %arg0 : tensor<100003x100003xf32>
    %cst = stablehlo.constant dense<0xFF800000> : tensor<f32>
    %3 = stablehlo.reduce(%2 init: %cst) applies stablehlo.maximum across dimensions = [0] : (tensor<100003x100003xf32>, tensor<f32>) -> tensor<100003xf32>
    %4 = stablehlo.add %3, %arg2 : tensor<100003xf32>
    %5 = call @argmax(%2) : (tensor<100003x100003xf32>) -> tensor<100003xi32>
    return %4, %5 : tensor<100003xf32>, tensor<100003xi32>
  }
  func.func private @argmax(%arg0: tensor<100003x100003xf32>) -> tensor<100003xi32> {
    %0 = stablehlo.iota dim = 0 : tensor<100003x100003xi32>
    %cst = stablehlo.constant dense<0xFF800000> : tensor<f32>
    %c = stablehlo.constant dense<0> : tensor<i32>
    %1:2 = stablehlo.reduce(%arg0 init: %cst), (%0 init: %c) across dimensions = [0] : (tensor<100003x100003xf32>, tensor<100003x100003xi32>, tensor<f32>, tensor<i32>) -> (tensor<100003xf32>, tensor<100003xi32>)
     reducer(%arg1: tensor<f32>, %arg3: tensor<f32>) (%arg2: tensor<i32>, %arg4: tensor<i32>)  {
      %2 = stablehlo.compare GT, %arg1, %arg3, FLOAT : (tensor<f32>, tensor<f32>) -> tensor<i1>
      %3 = stablehlo.compare NE, %arg1, %arg1, FLOAT : (tensor<f32>, tensor<f32>) -> tensor<i1>
      %4 = stablehlo.or %2, %3 : tensor<i1>
      %5 = stablehlo.compare EQ, %arg1, %arg3, FLOAT : (tensor<f32>, tensor<f32>) -> tensor<i1>
      %6 = stablehlo.compare LT, %arg2, %arg4, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
      %7 = stablehlo.and %5, %6 : tensor<i1>
      %8 = stablehlo.or %4, %7 : tensor<i1>
      %9 = stablehlo.select %4, %arg1, %arg3 : tensor<i1>, tensor<f32>
      %10 = stablehlo.select %8, %arg2, %arg4 : tensor<i1>, tensor<i32>
      stablehlo.return %9, %10 : tensor<f32>, tensor<i32>
    }
    return %1#1 : tensor<100003xi32>
  }
  func.func private @dynamic_update_index_in_dim(%arg0: tensor<3x100003xi32>, %arg1: tensor<100003xi32>, %arg2: tensor<i32>) -> tensor<3x100003xi32> {
    %0 = stablehlo.broadcast_in_dim %arg1, dims = [1] : (tensor<100003xi32>) -> tensor<1x100003xi32>
    %c = stablehlo.constant dense<0> : tensor<i32>
    %1 = stablehlo.dynamic_update_slice %arg0, %0, %arg2, %c : (tensor<3x100003xi32>, tensor<1x100003xi32>, tensor<i32>, tensor<i32>) -> tensor<3x100003xi32>
    return %1 : tensor<3x100003xi32>
  }
}
