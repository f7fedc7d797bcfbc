// RUN: spcc-hlo --rewrite %s | FileCheck %s

// CHECK-LABEL: func @main
// CHECK-NEXT: %[[ONCE:.*]] = hlo.elementwise negate(%arg0)
// CHECK-NEXT: %[[TWICE:.*]] = hlo.elementwise negate(%[[ONCE]])
// CHECK-NEXT: return %[[TWICE]]
// CHECK-NOT: @negated
func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = call @negated(%x) : (tensor<2xf32>) -> tensor<2xf32>
  %1 = stablehlo.composite "my.negate" %0 {decomposition = @negated} : (tensor<2xf32>) -> tensor<2xf32>
  return %1 : tensor<2xf32>
}
func.func private @negated(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = stablehlo.negate %x : tensor<2xf32>
  return %0 : tensor<2xf32>
}

// -----
func.func @main() {
  // expected-error @below {{@main is recursive, which is not supported; use a while loop}}
  call @main() : () -> ()
  return
}

// -----
func.func private @elsewhere()
func.func @main() {
  // expected-error @below {{@elsewhere has no body; define it in this file}}
  call @elsewhere() : () -> ()
  return
}
