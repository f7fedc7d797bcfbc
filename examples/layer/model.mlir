// relu(A @ X + b), where A is sparse.
#csr = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>

func.func @main(%A: tensor<6x6xf32, #csr>, %X: tensor<6x4xf32>, %b: tensor<4xf32>)
    -> tensor<6x4xf32> {
  %product = "mhlo.dot"(%A, %X) : (tensor<6x6xf32, #csr>, tensor<6x4xf32>) -> tensor<6x4xf32>
  %bias = "mhlo.broadcast_in_dim"(%b) {broadcast_dimensions = dense<1> : tensor<1xi64>}
      : (tensor<4xf32>) -> tensor<6x4xf32>
  %sum = mhlo.add %product, %bias : tensor<6x4xf32>
  %zero = mhlo.constant dense<0.0> : tensor<6x4xf32>
  %result = mhlo.maximum %sum, %zero : tensor<6x4xf32>
  return %result : tensor<6x4xf32>
}
