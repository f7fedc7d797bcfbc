// RUN: spcc-hlo --rewrite %s | FileCheck %s

!Pair = tuple<tensor<i1>, tensor<2xf32>>

// CHECK-LABEL: func @main(%arg0: tensor<i8>, %arg1: tensor<i1>, %arg2: tensor<2xf32>) -> (tensor<i1>, tensor<2xf32>, tensor<i8>)
// CHECK: %[[LOOP:.*]] = hlo.while(%arg1)
// CHECK: return %[[LOOP]], %arg2, %arg0
func.func @main(%all: tuple<tensor<i8>, !Pair>) -> tuple<!Pair, tensor<i8>> {
  %byte = mhlo.get_tuple_element %all[0] : (tuple<tensor<i8>, !Pair>) -> tensor<i8>
  %pair = mhlo.get_tuple_element %all[1] : (tuple<tensor<i8>, !Pair>) -> !Pair
  %last = mhlo.while(%state = %pair) : !Pair
    cond {
      %go = mhlo.get_tuple_element %state[0] : (!Pair) -> tensor<i1>
      mhlo.return %go : tensor<i1>
    } do {
      %stop = mhlo.constant dense<false> : tensor<i1>
      %kept = mhlo.get_tuple_element %state[1] : (!Pair) -> tensor<2xf32>
      %next = mhlo.tuple %stop, %kept : !Pair
      mhlo.return %next : !Pair
    }
  %result = mhlo.tuple %last, %byte : tuple<!Pair, tensor<i8>>
  return %result : tuple<!Pair, tensor<i8>>
}
