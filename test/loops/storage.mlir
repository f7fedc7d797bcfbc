// RUN: spcc %s --emit buffers --cpu native | FileCheck %s --check-prefix BUFFERS \
// RUN:   --implicit-check-not newSparseTensor
// RUN: spcc %s --emit buffers --cpu native --storage runtime | FileCheck %s --check-prefix RUNTIME \
// RUN:   --implicit-check-not spcc_rt_begin

// BUFFERS-DAG: "spcc_rt_begin_rows"
// BUFFERS-DAG: "spcc_rt_compress_row"
// BUFFERS-DAG: "spcc_rt_begin_list"
// RUNTIME-DAG: "newSparseTensor"
// RUNTIME-DAG: "sparsePositions"
// RUNTIME-DAG: "spcc_rt_compress_row"
// RUNTIME-DAG: "lexInsertF32"
// RUNTIME-DAG: "addEltF32"

#csr = #sparse_tensor.encoding<{ map = (i, j) -> (i : dense, j : compressed) }>
!square = tensor<900x900xf32, #csr>
!wide = tensor<300x2700xf32, #csr>

func.func @main(%a: !square, %dense: tensor<900x900xf32>) -> (!square, !square, !wide) {
  %product = stablehlo.dot %a, %a : (!square, !square) -> !square
  %converted = sparse_tensor.convert %dense : tensor<900x900xf32> to !square
  %reshaped = stablehlo.reshape %a : (!square) -> !wide
  return %product, %converted, %reshaped : !square, !square, !wide
}
