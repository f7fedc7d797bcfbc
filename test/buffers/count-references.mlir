// RUN: spcc-opt %s --count-references | FileCheck %s

// A loop takes over a reference to its argument. Each trip drops the old value after the last use
// of a pointer into it, and hands on the new one, so nothing is copied.
// CHECK: kernel.retain %arg0
// CHECK-NEXT: scf.while
// CHECK: ^bb0(%[[OLD:.*]]: tensor<?xf32>):
// CHECK: "step"
// CHECK-NEXT: kernel.release %[[OLD]]
// CHECK-NEXT: scf.yield
// CHECK-NOT: kernel.release
!t = tensor<?xf32>
func.func @loop(%start: !t, %size: index, %goesOn: i1) -> !t {
  %end = scf.while (%value = %start) : (!t) -> !t {
    scf.condition(%goesOn) %value : !t
  } do {
  ^bb0(%old: !t):
    %0 = kernel.values %old : !t
    %new = kernel.alloc[%size] -> !t
    %1 = kernel.values %new : !t
    kernel.runtime_call "step"(%0, %1) : (!llvm.ptr, !llvm.ptr) -> ()
    scf.yield %new : !t
  }
  return %end : !t
}
