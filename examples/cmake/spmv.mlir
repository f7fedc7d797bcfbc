// A @ x. Nothing here is sparse: the build passes --sparse 0=csr.
func.func @main(%A: tensor<1000x1000xf64>, %x: tensor<1000xf64>) -> tensor<1000xf64> {
  %y = stablehlo.dot_general %A, %x, contracting_dims = [1] x [0]
      : (tensor<1000x1000xf64>, tensor<1000xf64>) -> tensor<1000xf64>
  return %y : tensor<1000xf64>
}
