module @jit_modularity attributes {mhlo.num_partitions = 1 : i32, mhlo.num_replicas = 1 : i32} {
  func.func public @main(%arg0: tensor<100003x100003xf32>, %arg1: tensor<100003x4xf32>) -> (tensor<4x4xf32> {jax.result_info = "result"}) {
    %cst = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %0 = stablehlo.reduce(%arg0 init: %cst) applies stablehlo.add across dimensions = [1] : (tensor<100003x100003xf32>, tensor<f32>) -> tensor<100003xf32>
    %1 = stablehlo.broadcast_in_dim %0, dims = [0] : (tensor<100003xf32>) -> tensor<100003x1xf32>
    %2 = stablehlo.broadcast_in_dim %0, dims = [1] : (tensor<100003xf32>) -> tensor<1x100003xf32>
    %3 = stablehlo.broadcast_in_dim %1, dims = [0, 1] : (tensor<100003x1xf32>) -> tensor<100003x100003xf32>
    %4 = stablehlo.broadcast_in_dim %2, dims = [0, 1] : (tensor<1x100003xf32>) -> tensor<100003x100003xf32>
    %5 = stablehlo.multiply %3, %4 : tensor<100003x100003xf32>
    %cst_0 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %6 = stablehlo.reduce(%0 init: %cst_0) applies stablehlo.add across dimensions = [0] : (tensor<100003xf32>, tensor<f32>) -> tensor<f32>
    %7 = stablehlo.broadcast_in_dim %6, dims = [] : (tensor<f32>) -> tensor<100003x100003xf32>
    %8 = stablehlo.divide %5, %7 : tensor<100003x100003xf32>
    %9 = stablehlo.subtract %arg0, %8 : tensor<100003x100003xf32>
    %10 = stablehlo.transpose %arg1, dims = [1, 0] : (tensor<100003x4xf32>) -> tensor<4x100003xf32>
    %11 = stablehlo.dot_general %10, %9, contracting_dims = [1] x [0], precision = [DEFAULT, DEFAULT] : (tensor<4x100003xf32>, tensor<100003x100003xf32>) -> tensor<4x100003xf32>
    %12 = stablehlo.dot_general %11, %arg1, contracting_dims = [1] x [0], precision = [DEFAULT, DEFAULT] : (tensor<4x100003xf32>, tensor<100003x4xf32>) -> tensor<4x4xf32>
    return %12 : tensor<4x4xf32>
  }
}
