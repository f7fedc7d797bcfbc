// RUN: spcc %s --explain --target x86_64-linux-gnu --cpu x86-64-v3 --emit loops -o %t \
// RUN:   | FileCheck %s --match-full-lines

#CSR = #sparse_tensor.encoding<{ map = (i, j) -> (i : dense, j : compressed) }>
!A = tensor<1000x1000xf32, #CSR>
!X = tensor<1000x64xf32>

// CHECK:      @layer for x86-64-v3, with 256-bit vectors
// CHECK-NEXT:   arg0: 1000 x 1000 f32, CSR
// CHECK-NEXT:   arg1: 1000 x 64 f32
// CHECK:        result0: 1000 x 64 f32 (kernel, lines [[#@LINE+7]]-[[#@LINE+8]])
// CHECK-NEXT:     reads: arg0[i, k], arg1[k, j]
// CHECK-NEXT:     loops: i < 1000, j < 64 ({{[0-9]+}} x 8 lanes)
// CHECK-NEXT:       sum over k in arg0
// CHECK-NEXT:     threads: share i, if there is enough work
// CHECK-NEXT:     cost: nnz(arg0) x 64
func.func @layer(%a: !A, %x: !X) -> !X {
  %p = stablehlo.dot %a, %x : (!A, !X) -> !X
  %y = stablehlo.tanh %p : !X
  return %y : !X
}

// CHECK: @symmetrize for {{.*}}
// CHECK:        t1: 1000 x 1000 f32, CSC (conversion, {{.*}})
// CHECK-NEXT:     cost: nnz(arg0)
// CHECK:          loops: i < 1000, j in arg0 or t1
// CHECK:          cost: (nnz(arg0) + nnz(t1))
func.func @symmetrize(%a: !A) -> !A {
  %t = stablehlo.transpose %a, dims = [1, 0] : (!A) -> !A
  %s = stablehlo.add %a, %t : !A
  return %s : !A
}

// CHECK: @tiny for {{.*}}
// CHECK:   threads: one
func.func @tiny(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = stablehlo.negate %x : tensor<4xf32>
  return %y : tensor<4xf32>
}
