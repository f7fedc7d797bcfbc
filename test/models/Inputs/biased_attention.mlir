module @jit_biased_attention attributes {mhlo.num_partitions = 1 : i32, mhlo.num_replicas = 1 : i32} {
  func.func public @main(%arg0: tensor<100003x100003xf32>, %arg1: tensor<100003x4xf32>) -> (tensor<100003x4xf32> {jax.result_info = "result"}) {
    %0 = stablehlo.iota dim = 0 : tensor<100003x100003xi32>
    %1 = stablehlo.iota dim = 1 : tensor<100003x100003xi32>
    %c = stablehlo.constant dense<0> : tensor<i32>
    %2 = stablehlo.broadcast_in_dim %c, dims = [] : (tensor<i32>) -> tensor<100003x100003xi32>
    %3 = stablehlo.add %0, %2 : tensor<100003x100003xi32>
    %4 = stablehlo.compare EQ, %3, %1, SIGNED : (tensor<100003x100003xi32>, tensor<100003x100003xi32>) -> tensor<100003x100003xi1>
    %5 = stablehlo.convert %4 : (tensor<100003x100003xi1>) -> tensor<100003x100003xf32>
    %6 = stablehlo.add %arg0, %5 : tensor<100003x100003xf32>
    %cst = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %7 = stablehlo.broadcast_in_dim %cst, dims = [] : (tensor<f32>) -> tensor<100003x100003xf32>
    %8 = stablehlo.compare GT, %6, %7, FLOAT : (tensor<100003x100003xf32>, tensor<100003x100003xf32>) -> tensor<100003x100003xi1>
    %c_0 = stablehlo.constant dense<0> : tensor<i32>
    %cst_1 = stablehlo.constant dense<0xFF800000> : tensor<f32>
    %9 = call @_where(%8, %c_0, %cst_1) : (tensor<100003x100003xi1>, tensor<i32>, tensor<f32>) -> tensor<100003x100003xf32>
    %10 = stablehlo.transpose %arg1, dims = [1, 0] : (tensor<100003x4xf32>) -> tensor<4x100003xf32>
    %11 = stablehlo.dot_general %arg1, %10, contracting_dims = [1] x [0], precision = [DEFAULT, DEFAULT] : (tensor<100003x4xf32>, tensor<4x100003xf32>) -> tensor<100003x100003xf32>
    %12 = stablehlo.convert %9 : tensor<100003x100003xf32>
    %13 = stablehlo.add %11, %12 : tensor<100003x100003xf32>
    %cst_2 = stablehlo.constant dense<0xFF800000> : tensor<f32>
    %14 = stablehlo.reduce(%13 init: %cst_2) applies stablehlo.maximum across dimensions = [1] : (tensor<100003x100003xf32>, tensor<f32>) -> tensor<100003xf32>
    %cst_3 = stablehlo.constant dense<0xFF800000> : tensor<f32>
    %15 = stablehlo.broadcast_in_dim %cst_3, dims = [] : (tensor<f32>) -> tensor<100003xf32>
    %16 = stablehlo.maximum %15, %14 : tensor<100003xf32>
    %17 = stablehlo.broadcast_in_dim %16, dims = [0] : (tensor<100003xf32>) -> tensor<100003x1xf32>
    %18 = stablehlo.broadcast_in_dim %17, dims = [0, 1] : (tensor<100003x1xf32>) -> tensor<100003x100003xf32>
    %19 = stablehlo.subtract %13, %18 : tensor<100003x100003xf32>
    %20 = stablehlo.exponential %19 : tensor<100003x100003xf32>
    %cst_4 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %21 = stablehlo.reduce(%20 init: %cst_4) applies stablehlo.add across dimensions = [1] : (tensor<100003x100003xf32>, tensor<f32>) -> tensor<100003xf32>
    %22 = stablehlo.broadcast_in_dim %21, dims = [0] : (tensor<100003xf32>) -> tensor<100003x1xf32>
    %23 = stablehlo.broadcast_in_dim %22, dims = [0, 1] : (tensor<100003x1xf32>) -> tensor<100003x100003xf32>
    %24 = stablehlo.divide %20, %23 : tensor<100003x100003xf32>
    %25 = stablehlo.dot_general %24, %arg1, contracting_dims = [1] x [0], precision = [DEFAULT, DEFAULT] : (tensor<100003x100003xf32>, tensor<100003x4xf32>) -> tensor<100003x4xf32>
    return %25 : tensor<100003x4xf32>
  }
  func.func private @_where(%arg0: tensor<100003x100003xi1>, %arg1: tensor<i32>, %arg2: tensor<f32>) -> tensor<100003x100003xf32> {
    %0 = stablehlo.convert %arg1 : (tensor<i32>) -> tensor<f32>
    %1 = stablehlo.broadcast_in_dim %0, dims = [] : (tensor<f32>) -> tensor<100003x100003xf32>
    %2 = stablehlo.broadcast_in_dim %arg2, dims = [] : (tensor<f32>) -> tensor<100003x100003xf32>
    %3 = stablehlo.select %arg0, %1, %2 : tensor<100003x100003xi1>, tensor<100003x100003xf32>
    return %3 : tensor<100003x100003xf32>
  }
}
