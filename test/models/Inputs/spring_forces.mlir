module @jit_spring_forces attributes {mhlo.num_partitions = 1 : i32, mhlo.num_replicas = 1 : i32} {
  func.func public @main(%arg0: tensor<100003x100003xf32>, %arg1: tensor<100003x4xf32>) -> (tensor<100003x4xf32> {jax.result_info = "result"}) {
    %0 = stablehlo.broadcast_in_dim %arg1, dims = [0, 2] : (tensor<100003x4xf32>) -> tensor<100003x1x4xf32>
    %1 = stablehlo.broadcast_in_dim %arg1, dims = [1, 2] : (tensor<100003x4xf32>) -> tensor<1x100003x4xf32>
    %2 = stablehlo.broadcast_in_dim %0, dims = [0, 1, 2] : (tensor<100003x1x4xf32>) -> tensor<100003x100003x4xf32>
    %3 = stablehlo.broadcast_in_dim %1, dims = [0, 1, 2] : (tensor<1x100003x4xf32>) -> tensor<100003x100003x4xf32>
    %4 = stablehlo.subtract %2, %3 : tensor<100003x100003x4xf32>
    %5 = stablehlo.multiply %4, %4 : tensor<100003x100003x4xf32>
    %cst = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %6 = stablehlo.reduce(%5 init: %cst) applies stablehlo.add across dimensions = [2] : (tensor<100003x100003x4xf32>, tensor<f32>) -> tensor<100003x100003xf32>
    %cst_0 = stablehlo.constant dense<1.000000e+00> : tensor<f32>
    %7 = stablehlo.broadcast_in_dim %cst_0, dims = [] : (tensor<f32>) -> tensor<100003x100003xf32>
    %8 = stablehlo.add %6, %7 : tensor<100003x100003xf32>
    %9 = stablehlo.sqrt %8 : tensor<100003x100003xf32>
    %cst_1 = stablehlo.constant dense<5.000000e-01> : tensor<f32>
    %10 = stablehlo.broadcast_in_dim %cst_1, dims = [] : (tensor<f32>) -> tensor<100003x100003xf32>
    %11 = stablehlo.divide %10, %9 : tensor<100003x100003xf32>
    %cst_2 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %12 = stablehlo.broadcast_in_dim %cst_2, dims = [] : (tensor<f32>) -> tensor<100003x100003xf32>
    %13 = stablehlo.compare GT, %arg0, %12, FLOAT : (tensor<100003x100003xf32>, tensor<100003x100003xf32>) -> tensor<100003x100003xi1>
    %14 = stablehlo.subtract %9, %arg0 : tensor<100003x100003xf32>
    %cst_3 = stablehlo.constant dense<2.000000e+00> : tensor<f32>
    %15 = stablehlo.broadcast_in_dim %cst_3, dims = [] : (tensor<f32>) -> tensor<100003x100003xf32>
    %16 = stablehlo.multiply %15, %14 : tensor<100003x100003xf32>
    %cst_4 = stablehlo.constant dense<1.000000e+00> : tensor<f32>
    %17 = stablehlo.broadcast_in_dim %cst_4, dims = [] : (tensor<f32>) -> tensor<100003x100003xf32>
    %18 = call @_where(%13, %17) : (tensor<100003x100003xi1>, tensor<100003x100003xf32>) -> tensor<100003x100003xf32>
    %19 = stablehlo.multiply %18, %16 : tensor<100003x100003xf32>
    %20 = stablehlo.multiply %19, %11 : tensor<100003x100003xf32>
    %21 = stablehlo.broadcast_in_dim %20, dims = [0, 1] : (tensor<100003x100003xf32>) -> tensor<100003x100003x4xf32>
    %22 = stablehlo.multiply %4, %21 : tensor<100003x100003x4xf32>
    %23 = stablehlo.multiply %21, %4 : tensor<100003x100003x4xf32>
    %24 = stablehlo.add %22, %23 : tensor<100003x100003x4xf32>
    %cst_5 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %25 = stablehlo.reduce(%24 init: %cst_5) applies stablehlo.add across dimensions = [1] : (tensor<100003x100003x4xf32>, tensor<f32>) -> tensor<100003x4xf32>
    %26 = stablehlo.reshape %25 : (tensor<100003x4xf32>) -> tensor<100003x1x4xf32>
    %27 = stablehlo.negate %24 : tensor<100003x100003x4xf32>
    %cst_6 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %28 = stablehlo.reduce(%27 init: %cst_6) applies stablehlo.add across dimensions = [0] : (tensor<100003x100003x4xf32>, tensor<f32>) -> tensor<100003x4xf32>
    %29 = stablehlo.reshape %28 : (tensor<100003x4xf32>) -> tensor<1x100003x4xf32>
    %cst_7 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %30 = stablehlo.reduce(%29 init: %cst_7) applies stablehlo.add across dimensions = [0] : (tensor<1x100003x4xf32>, tensor<f32>) -> tensor<100003x4xf32>
    %cst_8 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %31 = stablehlo.reduce(%26 init: %cst_8) applies stablehlo.add across dimensions = [1] : (tensor<100003x1x4xf32>, tensor<f32>) -> tensor<100003x4xf32>
    %32 = stablehlo.add %30, %31 : tensor<100003x4xf32>
    %33 = stablehlo.negate %32 : tensor<100003x4xf32>
    return %33 : tensor<100003x4xf32>
  }
  func.func private @_where(%arg0: tensor<100003x100003xi1>, %arg1: tensor<100003x100003xf32>) -> tensor<100003x100003xf32> {
    %cst = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %0 = stablehlo.broadcast_in_dim %cst, dims = [] : (tensor<f32>) -> tensor<100003x100003xf32>
    %1 = stablehlo.select %arg0, %arg1, %0 : tensor<100003x100003xi1>, tensor<100003x100003xf32>
    return %1 : tensor<100003x100003xf32>
  }
}
