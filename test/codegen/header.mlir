// RUN: spcc %s --name net --header - | FileCheck %s --match-full-lines

#csc = #sparse_tensor.encoding<{
  map = (i, j) -> (j : dense, i : compressed), posWidth = 64, crdWidth = 16
}>

// CHECK:      /* The model's function @main.
// CHECK-NEXT:  * in_weights: 3 x 5 of SPCC_F32; CSC with 64-bit positions and 16-bit coordinates.
// CHECK-NEXT:  *   Stays yours. A tensor in another format is converted.
// CHECK-NEXT:  * arg1: a single SPCC_U8; dense, row-major.
// CHECK-NEXT:  *   Your memory; the call only reads it.
// CHECK-NEXT:  * in_x: ? of SPCC_BF16 (as bits); dense, row-major.
// CHECK-NEXT:  *   Stays yours. A tensor in another format is converted.
// CHECK-NEXT:  * result0: a single SPCC_U8; dense, row-major.
// CHECK-NEXT:  *   Your memory; the call fills it.
// CHECK-NEXT:  * result1: ? of SPCC_BF16 (as bits); dense, row-major.
// CHECK-NEXT:  *   Made if it points to NULL, else reused. Free it with spcc_tensor_free.
// CHECK-NEXT:  */
// CHECK-NEXT: spcc_status net_main(
// CHECK-NEXT:     spcc_tensor *in_weights,
// CHECK-NEXT:     const uint8_t *arg1,
// CHECK-NEXT:     spcc_tensor *in_x,
// CHECK-NEXT:     uint8_t *result0,
// CHECK-NEXT:     spcc_tensor **result1);
func.func @main(%weights: tensor<3x5xf32, #csc>, %arg1: tensor<ui8>, %x: tensor<?xbf16>)
    -> (tensor<ui8>, tensor<?xbf16>) {
  return %arg1, %x : tensor<ui8>, tensor<?xbf16>
}
