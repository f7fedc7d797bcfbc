#CSR = #sparse_tensor.encoding<{ map = (i, j) -> (i : dense, j : compressed) }>
#CSC = #sparse_tensor.encoding<{ map = (i, j) -> (j : dense, i : compressed), posWidth = 32, crdWidth = 16 }>
#COO = #sparse_tensor.encoding<{ map = (i, j) -> (i : compressed(nonunique), j : singleton) }>
#BSR = #sparse_tensor.encoding<{
  map = (i, j) -> (i floordiv 2 : dense, j floordiv 2 : compressed, i mod 2 : dense, j mod 2 : dense)
}>

// The square of a dense matrix, by way of a sparse product and three more formats.
func.func @square(%in: memref<4x4xf64>, %out: memref<4x4xf64>) -> index
    attributes {llvm.emit_c_interface} {
  %dense = bufferization.to_tensor %in restrict : memref<4x4xf64> to tensor<4x4xf64>
  %a = sparse_tensor.convert %dense : tensor<4x4xf64> to tensor<4x4xf64, #CSR>
  %zero = tensor.empty() : tensor<4x4xf64, #CSR>
  %product = linalg.matmul ins(%a, %a : tensor<4x4xf64, #CSR>, tensor<4x4xf64, #CSR>)
                           outs(%zero : tensor<4x4xf64, #CSR>) -> tensor<4x4xf64, #CSR>
  %count = sparse_tensor.number_of_entries %product : tensor<4x4xf64, #CSR>
  %csc = sparse_tensor.convert %product : tensor<4x4xf64, #CSR> to tensor<4x4xf64, #CSC>
  %coo = sparse_tensor.convert %csc : tensor<4x4xf64, #CSC> to tensor<4x4xf64, #COO>
  %bsr = sparse_tensor.convert %coo : tensor<4x4xf64, #COO> to tensor<4x4xf64, #BSR>
  %result = sparse_tensor.convert %bsr : tensor<4x4xf64, #BSR> to tensor<4x4xf64>
  bufferization.materialize_in_destination %result in restrict writable %out
      : (tensor<4x4xf64>, memref<4x4xf64>) -> ()
  bufferization.dealloc_tensor %a : tensor<4x4xf64, #CSR>
  bufferization.dealloc_tensor %product : tensor<4x4xf64, #CSR>
  bufferization.dealloc_tensor %csc : tensor<4x4xf64, #CSC>
  bufferization.dealloc_tensor %coo : tensor<4x4xf64, #COO>
  bufferization.dealloc_tensor %bsr : tensor<4x4xf64, #BSR>
  return %count : index
}

// Writes a matrix that is assembled from interleaved coordinates.
func.func @save(%path: !llvm.ptr) {
  %positions = arith.constant dense<[0, 3]> : tensor<2xindex>
  %coordinates = arith.constant dense<[[0, 1], [2, 0], [2, 4]]> : tensor<3x2xindex>
  %values = arith.constant dense<[1.5, -2.0, 4.0]> : tensor<3xf32>
  %a = sparse_tensor.assemble (%positions, %coordinates), %values
      : (tensor<2xindex>, tensor<3x2xindex>), tensor<3xf32> to tensor<3x5xf32, #COO>
  sparse_tensor.out %a, %path : tensor<3x5xf32, #COO>, !llvm.ptr
  bufferization.dealloc_tensor %a : tensor<3x5xf32, #COO>
  return
}

// The second coordinate of a file's last entry, from its disassembled arrays.
func.func @lastColumn(%path: !llvm.ptr) -> index {
  %a = sparse_tensor.new %path : !llvm.ptr to tensor<?x?xf32, #COO>
  %count = sparse_tensor.number_of_entries %a : tensor<?x?xf32, #COO>
  %buffer = sparse_tensor.coordinates_buffer %a : tensor<?x?xf32, #COO> to memref<?xindex>
  %one = arith.constant 1 : index
  %length = arith.addi %count, %count : index
  %last = arith.subi %length, %one : index
  %column = memref.load %buffer[%last] : memref<?xindex>
  bufferization.dealloc_tensor %a : tensor<?x?xf32, #COO>
  return %column : index
}
