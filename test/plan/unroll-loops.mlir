// RUN: spcc %s --emit kernels | spcc-opt --unroll-loops | FileCheck %s

!V = tensor<100xf32>

func.func private @repeat(%v: !V, %trips: tensor<i32>) -> !V {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %r:2 = stablehlo.while(%i = %zero, %x = %v) : tensor<i32>, !V cond {
    %more = stablehlo.compare LT, %i, %trips : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %next = stablehlo.add %i, %one : tensor<i32>
    %y = stablehlo.tanh %x : !V
    stablehlo.return %next, %y : tensor<i32>, !V
  }
  return %r#1 : !V
}

// CHECK-LABEL: @few_trips
// CHECK-COUNT-3: math.tanh
// CHECK-NOT: {{math.tanh|scf.while}}
func.func @few_trips(%v: !V) -> !V {
  %trips = stablehlo.constant dense<3> : tensor<i32>
  %y = call @repeat(%v, %trips) : (!V, tensor<i32>) -> !V
  return %y : !V
}

// CHECK-LABEL: @many_trips
// CHECK-NOT: math.tanh
// CHECK: scf.while
func.func @many_trips(%v: !V) -> !V {
  %trips = stablehlo.constant dense<100> : tensor<i32>
  %y = call @repeat(%v, %trips) : (!V, tensor<i32>) -> !V
  return %y : !V
}
