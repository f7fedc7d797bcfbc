// One step of PageRank for some of the pages: teleport + damping * (links @ ranks).
#csr = #sparse_tensor.encoding<{
  map = (i, j) -> (i : dense, j : compressed), posWidth = 32, crdWidth = 32
}>

func.func @main(%links: tensor<?x?xf64, #csr>, %ranks: tensor<?xf64>, %damping: tensor<f64>,
                %teleport: tensor<f64>) -> tensor<?xf64> {
  %votes = stablehlo.dot_general %links, %ranks, contracting_dims = [1] x [0]
      : (tensor<?x?xf64, #csr>, tensor<?xf64>) -> tensor<?xf64>
  %damped = chlo.broadcast_multiply %votes, %damping : (tensor<?xf64>, tensor<f64>) -> tensor<?xf64>
  %next = chlo.broadcast_add %damped, %teleport : (tensor<?xf64>, tensor<f64>) -> tensor<?xf64>
  return %next : tensor<?xf64>
}
