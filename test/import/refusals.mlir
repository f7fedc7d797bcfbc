// RUN: split-file %s %t
// RUN: not spcc %t/structured.mlir --emit kernels 2>&1 | FileCheck %t/structured.mlir
// RUN: not spcc %t/arrays.mlir --emit kernels 2>&1 | FileCheck %t/arrays.mlir
// RUN: not spcc %t/values.mlir --emit kernels 2>&1 | FileCheck %t/values.mlir
// RUN: not spcc %t/region.mlir --emit kernels 2>&1 | FileCheck %t/region.mlir

//--- structured.mlir
#Eighths = #sparse_tensor.encoding<{ map = (i, j) -> (i : dense, j floordiv 8 : dense, j mod 8 : structured[1, 8]) }>
// CHECK: structured.mlir:[[@LINE+1]]:{{.*}} level 2 of {{.*}} is not supported
func.func @main(%a: tensor<4x8xf32, #Eighths>) {
  return
}

//--- arrays.mlir
#CSR = #sparse_tensor.encoding<{ map = (i, j) -> (i : dense, j : compressed) }>
func.func @main(%v: tensor<3xf32>, %p: tensor<4xi32>) -> tensor<3x4xf32, #CSR> {
  // CHECK: arrays.mlir:[[@LINE+1]]:{{.*}} has 2 arrays of positions and coordinates, but 1 are given
  %a = stablehlo.custom_call @sparse_tensor_sparse_pack(%v, %p) : (tensor<3xf32>, tensor<4xi32>) -> tensor<3x4xf32, #CSR>
  return %a : tensor<3x4xf32, #CSR>
}

//--- values.mlir
#CSR = #sparse_tensor.encoding<{ map = (i, j) -> (i : dense, j : compressed) }>
func.func @main(%v: tensor<3xi8>, %p: tensor<4xi32>) -> tensor<3x4xf32, #CSR> {
  // CHECK: values.mlir:[[@LINE+1]]:{{.*}} cannot hold the values
  %a = stablehlo.custom_call @sparse_tensor_sparse_pack(%v, %p, %p) : (tensor<3xi8>, tensor<4xi32>, tensor<4xi32>) -> tensor<3x4xf32, #CSR>
  return %a : tensor<3x4xf32, #CSR>
}

//--- region.mlir
func.func @main(%x: tensor<3xf32>, %init: tensor<f32>) -> tensor<f32> {
  %total = stablehlo.reduce(%x init: %init) across dimensions = [0] : (tensor<3xf32>, tensor<f32>) -> tensor<f32>
    reducer(%a: tensor<f32>, %b: tensor<f32>) {
      // CHECK: region.mlir:[[@LINE+1]]:{{.*}} only tensors of rank 0 are supported
      %both = stablehlo.broadcast_in_dim %b, dims = [] : (tensor<f32>) -> tensor<3xf32>
      %c = stablehlo.dot_general %both, %x, contracting_dims = [0] x [0] : (tensor<3xf32>, tensor<3xf32>) -> tensor<f32>
      stablehlo.return %c : tensor<f32>
    }
  return %total : tensor<f32>
}
