// RUN: spcc %s --explain --target x86_64-linux-gnu --cpu x86-64-v3 --emit loops -o %t \
// RUN:   | FileCheck %s

#CSR = #sparse_tensor.encoding<{ map = (i, j) -> (i : dense, j : compressed) }>
!A = tensor<100000x100000xf32, #CSR>
!V = tensor<100000xf32>

// CHECK-LABEL: @transposed_product_scatters
// CHECK-NOT: conversion
// CHECK: scatter kernel
// CHECK: loops: i < 100000, j in arg0
func.func @transposed_product_scatters(%a: !A, %v: !V) -> !V {
  %y = stablehlo.dot %v, %a : (!V, !A) -> !V
  return %y : !V
}

// CHECK-LABEL: @a_loop_converts_once
// CHECK: CSC (conversion
// CHECK: while
// CHECK-NOT: {{scatter|conversion}}
func.func @a_loop_converts_once(%a: !A, %v: !V, %trips: tensor<i32>) -> !V {
  %one = stablehlo.constant dense<1> : tensor<i32>
  %r:2 = stablehlo.while(%i = %one, %x = %v) : tensor<i32>, !V cond {
    %more = stablehlo.compare LT, %i, %trips : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %next = stablehlo.add %i, %one : tensor<i32>
    %y = stablehlo.dot %x, %a : (!V, !A) -> !V
    stablehlo.return %next, %y : tensor<i32>, !V
  }
  return %r#1 : !V
}

// CHECK-LABEL: @blocks_are_copied_once
// CHECK-NOT: {{kernel|conversion|side by side}}
// CHECK: CSR (operands side by side
// CHECK-NEXT: cost: nnz(arg0) + nnz(arg1) + nnz(arg1)
// CHECK-NOT: {{kernel|conversion|side by side}}
!Wide = tensor<100000x200000xf32>
func.func @blocks_are_copied_once(%a: !A, %b: !A) -> tensor<200000x200000xf32, #CSR> {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %top = stablehlo.concatenate %a, %b, dim = 1 : (!A, !A) -> !Wide
  %bottom = stablehlo.pad %b, %zero, low = [0, 100000], high = [0, 0], interior = [0, 0]
    : (!A, tensor<f32>) -> !Wide
  %all = stablehlo.concatenate %top, %bottom, dim = 0
    : (!Wide, !Wide) -> tensor<200000x200000xf32, #CSR>
  return %all : tensor<200000x200000xf32, #CSR>
}

// CHECK-LABEL: @a_slice_visits_only_its_rows
// CHECK: loops: i < 100, j in arg0
func.func @a_slice_visits_only_its_rows(%a: !A) -> tensor<100x5000xf32, #CSR> {
  %part = stablehlo.slice %a [700:900:2, 0:5000] : (!A) -> tensor<100x5000xf32, #CSR>
  return %part : tensor<100x5000xf32, #CSR>
}

// CHECK-LABEL: @a_product_searches_for_no_row
// CHECK: CSR (conversion
// CHECK-NEXT: cost: nnz(arg1)
// CHECK: loops: i in arg0, j in arg0, k in
#DCSR = #sparse_tensor.encoding<{ map = (i, j) -> (i : compressed, j : compressed) }>
!Listed = tensor<100000x100000xf32, #DCSR>
func.func @a_product_searches_for_no_row(%a: !Listed, %b: !Listed) -> !A {
  %p = stablehlo.dot %a, %b : (!Listed, !Listed) -> !A
  return %p : !A
}

// CHECK-LABEL: @sparse_product_goes_by_rows
// CHECK-NOT: conversion
// CHECK: loops: i < 100000, j in arg0, k in arg1
func.func @sparse_product_goes_by_rows(%a: !A, %b: !A) -> !A {
  %p = stablehlo.dot %a, %b : (!A, !A) -> !A
  return %p : !A
}

// CHECK-LABEL: @the_smaller_operand_is_transposed
// CHECK: t1: 512 x 16 f32
// CHECK-NEXT: reads: arg0[j, i]
// CHECK-NOT: 512 x 4096 f32
func.func @the_smaller_operand_is_transposed(%x: tensor<16x512xf32>, %w: tensor<4096x512xf32>) -> tensor<16x4096xf32> {
  %y = stablehlo.dot_general %x, %w, contracting_dims = [1] x [1] : (tensor<16x512xf32>, tensor<4096x512xf32>) -> tensor<16x4096xf32>
  return %y : tensor<16x4096xf32>
}
