// RUN: spcc-opt %s --count-references --plan-arena | FileCheck %s

// The third tensor takes the place of the first, and the result is the caller's memory.
// CHECK: kernel.arena = 896
// CHECK: kernel.alloc[%{{.*}}] {arenaOffset = 0 : i64}
// CHECK: kernel.alloc[%{{.*}}] {arenaOffset = 448 : i64}
// CHECK: kernel.alloc[%{{.*}}] {arenaOffset = 0 : i64}
// CHECK: kernel.alloc[%{{.*}}] {inResult}
// CHECK-NOT: kernel.release
!t = tensor<100xf32>
func.func @chain() -> !t {
  %size = arith.constant 100 : index
  %first = kernel.alloc[%size] -> !t
  %0 = kernel.values %first : !t
  %second = kernel.alloc[%size] -> !t
  %1 = kernel.values %second : !t
  kernel.runtime_call "step"(%0, %1) : (!llvm.ptr, !llvm.ptr) -> ()
  %third = kernel.alloc[%size] -> !t
  %2 = kernel.values %third : !t
  kernel.runtime_call "step"(%1, %2) : (!llvm.ptr, !llvm.ptr) -> ()
  %result = kernel.alloc[%size] -> !t
  %3 = kernel.values %result : !t
  kernel.runtime_call "step"(%2, %3) : (!llvm.ptr, !llvm.ptr) -> ()
  return %result : !t
}
