// A @ A, for a CSR matrix of any size.
#csr = #sparse_tensor.encoding<{
  map = (i, j) -> (i : dense, j : compressed), posWidth = 32, crdWidth = 32
}>

func.func @main(%A: tensor<?x?xf64, #csr>) -> tensor<?x?xf64, #csr> {
  %square = stablehlo.dot_general %A, %A, contracting_dims = [1] x [0]
      : (tensor<?x?xf64, #csr>, tensor<?x?xf64, #csr>) -> tensor<?x?xf64, #csr>
  return %square : tensor<?x?xf64, #csr>
}
