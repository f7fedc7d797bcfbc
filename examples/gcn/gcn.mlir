module @jit_gcn attributes {mhlo.num_partitions = 1 : i32, mhlo.num_replicas = 1 : i32} {
  func.func public @main(%arg0: tensor<1000x1000xf32>, %arg1: tensor<1000x8xf32>, %arg2: tensor<8x16xf32>, %arg3: tensor<16x3xf32>) -> (tensor<1000x3xf32> {jax.result_info = "result"}) {
    %0 = stablehlo.iota dim = 0 : tensor<1000x1000xi32>
    %1 = stablehlo.iota dim = 1 : tensor<1000x1000xi32>
    %c = stablehlo.constant dense<0> : tensor<i32>
    %2 = stablehlo.broadcast_in_dim %c, dims = [] : (tensor<i32>) -> tensor<1000x1000xi32>
    %3 = stablehlo.add %0, %2 : tensor<1000x1000xi32>
    %4 = stablehlo.compare EQ, %3, %1, SIGNED : (tensor<1000x1000xi32>, tensor<1000x1000xi32>) -> tensor<1000x1000xi1>
    %5 = stablehlo.convert %4 : (tensor<1000x1000xi1>) -> tensor<1000x1000xf32>
    %6 = stablehlo.add %arg0, %5 : tensor<1000x1000xf32>
    %cst = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %7 = stablehlo.reduce(%6 init: %cst) applies stablehlo.add across dimensions = [1] : (tensor<1000x1000xf32>, tensor<f32>) -> tensor<1000xf32>
    %8 = stablehlo.rsqrt %7 : tensor<1000xf32>
    %9 = stablehlo.broadcast_in_dim %8, dims = [0] : (tensor<1000xf32>) -> tensor<1000x1xf32>
    %10 = stablehlo.broadcast_in_dim %9, dims = [0, 1] : (tensor<1000x1xf32>) -> tensor<1000x1000xf32>
    %11 = stablehlo.multiply %10, %6 : tensor<1000x1000xf32>
    %12 = stablehlo.broadcast_in_dim %8, dims = [1] : (tensor<1000xf32>) -> tensor<1x1000xf32>
    %13 = stablehlo.broadcast_in_dim %12, dims = [0, 1] : (tensor<1x1000xf32>) -> tensor<1000x1000xf32>
    %14 = stablehlo.multiply %11, %13 : tensor<1000x1000xf32>
    %15 = stablehlo.dot_general %arg1, %arg2, contracting_dims = [1] x [0], precision = [DEFAULT, DEFAULT] : (tensor<1000x8xf32>, tensor<8x16xf32>) -> tensor<1000x16xf32>
    %16 = stablehlo.dot_general %14, %15, contracting_dims = [1] x [0], precision = [DEFAULT, DEFAULT] : (tensor<1000x1000xf32>, tensor<1000x16xf32>) -> tensor<1000x16xf32>
    %17 = call @relu(%16) : (tensor<1000x16xf32>) -> tensor<1000x16xf32>
    %18 = stablehlo.dot_general %17, %arg3, contracting_dims = [1] x [0], precision = [DEFAULT, DEFAULT] : (tensor<1000x16xf32>, tensor<16x3xf32>) -> tensor<1000x3xf32>
    %19 = stablehlo.dot_general %14, %18, contracting_dims = [1] x [0], precision = [DEFAULT, DEFAULT] : (tensor<1000x1000xf32>, tensor<1000x3xf32>) -> tensor<1000x3xf32>
    %cst_0 = stablehlo.constant dense<0xFF800000> : tensor<f32>
    %20 = stablehlo.reduce(%19 init: %cst_0) applies stablehlo.maximum across dimensions = [1] : (tensor<1000x3xf32>, tensor<f32>) -> tensor<1000xf32>
    %cst_1 = stablehlo.constant dense<0xFF800000> : tensor<f32>
    %21 = stablehlo.broadcast_in_dim %cst_1, dims = [] : (tensor<f32>) -> tensor<1000xf32>
    %22 = stablehlo.maximum %21, %20 : tensor<1000xf32>
    %23 = stablehlo.broadcast_in_dim %22, dims = [0] : (tensor<1000xf32>) -> tensor<1000x1xf32>
    %24 = stablehlo.broadcast_in_dim %23, dims = [0, 1] : (tensor<1000x1xf32>) -> tensor<1000x3xf32>
    %25 = stablehlo.subtract %19, %24 : tensor<1000x3xf32>
    %26 = stablehlo.exponential %25 : tensor<1000x3xf32>
    %cst_2 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %27 = stablehlo.reduce(%26 init: %cst_2) applies stablehlo.add across dimensions = [1] : (tensor<1000x3xf32>, tensor<f32>) -> tensor<1000xf32>
    %28 = stablehlo.broadcast_in_dim %27, dims = [0] : (tensor<1000xf32>) -> tensor<1000x1xf32>
    %29 = stablehlo.broadcast_in_dim %28, dims = [0, 1] : (tensor<1000x1xf32>) -> tensor<1000x3xf32>
    %30 = stablehlo.divide %26, %29 : tensor<1000x3xf32>
    return %30 : tensor<1000x3xf32>
  }
  func.func private @relu(%arg0: tensor<1000x16xf32>) -> tensor<1000x16xf32> {
    %cst = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %0 = stablehlo.broadcast_in_dim %cst, dims = [] : (tensor<f32>) -> tensor<1000x16xf32>
    %1 = stablehlo.maximum %arg0, %0 : tensor<1000x16xf32>
    return %1 : tensor<1000x16xf32>
  }
}
