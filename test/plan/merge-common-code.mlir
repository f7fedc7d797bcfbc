// RUN: spcc-opt %s --merge-common-code | FileCheck %s

// CHECK: %[[FIRST:.*]] = kernel.compute
// CHECK: %[[OTHER:.*]] = kernel.compute
// CHECK-NOT: kernel.compute
// CHECK: return %[[FIRST]], %[[FIRST]], %[[OTHER]]
!V = tensor<?xf32>
func.func @bodies_decide(%n: index, %p: f32, %q: f32, %true: i1) -> (!V, !V, !V) {
  %first = kernel.compute[%n] into[%n] -> !V {
  ^bb0(%i: index):
    kernel.store %p at[%i] where %true : f32
  }
  %twin = kernel.compute[%n] into[%n] -> !V {
  ^bb0(%i: index):
    kernel.store %p at[%i] where %true : f32
  }
  %other = kernel.compute[%n] into[%n] -> !V {
  ^bb0(%i: index):
    kernel.store %q at[%i] where %true : f32
  }
  return %first, %twin, %other : !V, !V, !V
}
