// RUN: spcc %s --target aarch64-linux-gnu --cpu neoverse-v1 --emit llvm 2>&1 | FileCheck %s

// LLVM knows this feature only with its capitals.
// CHECK-NOT: not a recognized feature
// CHECK: "target-features"="{{.*}}+CONTEXTIDREL2,
func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  return %x : tensor<4xf32>
}
