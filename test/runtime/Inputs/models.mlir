#CSR = #sparse_tensor.encoding<{ map = (i, j) -> (i : dense, j : compressed), posWidth = 32, crdWidth = 32 }>
#CSC = #sparse_tensor.encoding<{ map = (i, j) -> (j : dense, i : compressed) }>
#DCSR = #sparse_tensor.encoding<{ map = (i, j) -> (i : compressed, j : compressed) }>
#COO = #sparse_tensor.encoding<{ map = (i, j) -> (i : compressed(nonunique), j : singleton) }>
!csr = tensor<?x?xf32, #CSR>
!csc = tensor<?x?xf32, #CSC>
!dcsr = tensor<?x?xf32, #DCSR>
!coo = tensor<?x?xf32, #COO>

func.func @add(%a: !csr, %b: !csr) -> !csr {
  %sum = stablehlo.add %a, %b : !csr
  return %sum : !csr
}

// A result from each way to make one: A x, A A, A plus its transpose, and 8 A from a loop.
func.func @mix(%a: !csr, %x: tensor<?xf32>) -> (tensor<?xf32>, !csr, !coo, !dcsr) {
  %product = "stablehlo.dot"(%a, %x) : (!csr, tensor<?xf32>) -> tensor<?xf32>
  %square = "stablehlo.dot"(%a, %a) : (!csr, !csr) -> !csr
  %transpose = stablehlo.transpose %a, dims = [1, 0] : (!csr) -> !csc
  %symmetric = stablehlo.add %a, %transpose : (!csr, !csc) -> !coo

  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %three = stablehlo.constant dense<3> : tensor<i32>
  %start = sparse_tensor.convert %a : !csr to !dcsr
  %loop:2 = stablehlo.while(%trip = %zero, %value = %start) : tensor<i32>, !dcsr cond {
    %more = stablehlo.compare LT, %trip, %three : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %next = stablehlo.add %trip, %one : tensor<i32>
    %twice = stablehlo.add %value, %value : !dcsr
    stablehlo.return %next, %twice : tensor<i32>, !dcsr
  }
  return %product, %square, %symmetric, %loop#1 : tensor<?xf32>, !csr, !coo, !dcsr
}

// A sparse constant times a vector, in plain memory.
func.func @rotate(%x: tensor<3xf32>) -> tensor<3xf32> {
  %shift = stablehlo.constant sparse<[[0, 1], [1, 2], [2, 0]], 1.0> : tensor<3x3xf32, #CSR>
  %y = "stablehlo.dot"(%shift, %x) : (tensor<3x3xf32, #CSR>, tensor<3xf32>) -> tensor<3xf32>
  return %y : tensor<3xf32>
}
