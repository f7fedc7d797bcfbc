// RUN: spcc-hlo --rewrite --sparse 0=csc --sparse result0=bsr2x1 %s | FileCheck %s
// RUN: spcc-hlo --rewrite --sparse result0=bsr2x1 %s --sparse '0=#sparse_tensor.encoding<{ \
// RUN:   lvlTypes = ["dense", "compressed"], dimToLvl = affine_map<(i, j) -> (j, i)> }>' | FileCheck %s
// RUN: not spcc-hlo --rewrite --sparse 2=csr %s 2>&1 | FileCheck %s --check-prefix=MISSING
// RUN: not spcc-hlo --rewrite --sparse 1=csr %s 2>&1 | FileCheck %s --check-prefix=RANK

// CHECK-DAG: #[[CSC:[a-z0-9]*]] = {{.*}} (d1 : dense, d0 : compressed)
// CHECK-DAG: #[[BSR:[a-z0-9]*]] = {{.*}} (d0 floordiv 2 : dense, d1 : compressed, d0 mod 2 : dense)
// CHECK: func @main(%arg0: tensor<4x4xf32, #[[CSC]]>, %arg1: tensor<4xf32>) -> tensor<4x4xf32, #[[BSR]]>
// CHECK-NEXT: hlo.elementwise negate(%arg0)

// MISSING: @main has no such tensor among its 2 arguments
// MISSING-NEXT: 0: 'tensor<4x4xf32>' (graph)
// RANK: csr needs a rank of at least 2; use coo for a vector
func.func @main(%graph: tensor<4x4xf32>, %x: tensor<4xf32>) -> tensor<4x4xf32> {
  %0 = stablehlo.negate %graph : tensor<4x4xf32>
  return %0 : tensor<4x4xf32>
}
