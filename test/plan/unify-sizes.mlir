// RUN: spcc-opt %s --unify-sizes | FileCheck %s

// CHECK-LABEL: @only_after_the_check
// CHECK: %[[A:.*]] = kernel.size %arg0
// CHECK: %[[B:.*]] = kernel.size %arg1
// CHECK: %[[BEFORE:.*]] = arith.addi %[[A]], %[[B]]
// CHECK: return %[[BEFORE]], %[[A]]
func.func @only_after_the_check(%x: tensor<?xf32>, %y: tensor<?xf32>) -> (index, index) {
  %a = kernel.size %x, 0 : tensor<?xf32>
  %b = kernel.size %y, 0 : tensor<?xf32>
  %before = arith.addi %a, %b : index
  %same = arith.cmpi eq, %b, %a : index
  kernel.require %same, "sizes differ"
  return %before, %b : index, index
}

// CHECK-LABEL: @not_outside_its_branch
// CHECK: %[[B:.*]] = kernel.size %arg1
// CHECK: return %[[B]]
func.func @not_outside_its_branch(%x: tensor<?xf32>, %y: tensor<?xf32>, %checks: i1) -> index {
  %a = kernel.size %x, 0 : tensor<?xf32>
  %b = kernel.size %y, 0 : tensor<?xf32>
  scf.if %checks {
    %same = arith.cmpi eq, %a, %b : index
    kernel.require %same, "sizes differ"
  }
  return %b : index
}
