// RUN: spcc-opt %s --lower-to-branches | FileCheck %s

// Exits at any depth share one block, and an alloca in a loop does not grow the stack.
// CHECK-LABEL: func.func @f
// CHECK-SAME: (%[[OUTER:.*]]: i1, %[[INNER:.*]]: i1, %{{.*}}: index)
// CHECK: llvm.alloca
// CHECK: cf.cond_br %[[OUTER]] weights([2000, 1]), ^{{.*}}, ^[[FAILED:bb[0-9]+]]
// CHECK-NOT: llvm.alloca
// CHECK: cf.cond_br %[[INNER]] weights([2000, 1]), ^{{.*}}, ^[[FAILED]]
// CHECK: ^[[FAILED]]:
// CHECK-NEXT: %[[FALSE:.*]] = arith.constant false
// CHECK-NEXT: return %[[FALSE]]
func.func @f(%outer: i1, %inner: i1, %n: index) -> i1 {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  kernel.exit_unless %outer
  scf.for %i = %zero to %n step %one {
    %count = arith.constant 4 : i64
    %memory = llvm.alloca %count x f32 : (i64) -> !llvm.ptr
    scf.if %outer {
      kernel.exit_unless %inner
      kernel.runtime_call "use"(%memory) : (!llvm.ptr) -> ()
    }
  }
  %true = arith.constant true
  return %true : i1
}
