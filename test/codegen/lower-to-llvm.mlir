// RUN: spcc-opt %s --lower-to-llvm | FileCheck %s

// CHECK-LABEL: llvm.func @first
// CHECK: llvm.mlir.addressof @"data#1"
// CHECK: llvm.mlir.addressof @second
// CHECK: llvm.call @use({{.*}}) : (!llvm.ptr, !llvm.ptr, i64) -> i1
func.func @first(%n: index) -> i1 {
  %data = kernel.address dense<[1, 2]> : tensor<2xi32>
  %task = kernel.address @second
  %ok = kernel.runtime_call "use"(%data, %task, %n) : (!llvm.ptr, !llvm.ptr, index) -> i1
  return %ok : i1
}

// CHECK-LABEL: llvm.func @second
// CHECK: llvm.mlir.addressof @"data#1"
func.func @second(%n: index) -> i1 {
  %data = kernel.address dense<[1, 2]> : tensor<2xi32>
  %ok = kernel.runtime_call "use"(%data, %data, %n) : (!llvm.ptr, !llvm.ptr, index) -> i1
  return %ok : i1
}

// CHECK-LABEL: llvm.func @vectors
// CHECK: llvm.fmul {{.*}}fastmath<contract>
// CHECK: llvm.intr.vector.reduce.fadd{{.*}}reassoc
func.func @vectors(%x: vector<8xf32>, %n: index) -> (f32, vector<8xindex>, vector<4xf32>, index) {
  %mask = vector.create_mask %n : vector<8xi1>
  %square = arith.mulf %x, %x fastmath<contract> : vector<8xf32>
  %some = arith.select %mask, %square, %x : vector<8xi1>, vector<8xf32>
  %sum = vector.reduction <add>, %some : vector<8xf32> into f32
  %step = vector.step : vector<8xindex>
  %base = vector.broadcast %n : index to vector<8xindex>
  %lanes = arith.addi %step, %base : vector<8xindex>
  %half = vector.extract_strided_slice %x {offsets = [4], sizes = [4], strides = [1]}
      : vector<8xf32> to vector<4xf32>
  %eight = arith.constant 8 : index
  %trips = arith.ceildivsi %n, %eight : index
  return %sum, %lanes, %half, %trips : f32, vector<8xindex>, vector<4xf32>, index
}

// Each is declared once.
// CHECK: llvm.mlir.global external constant @"data#1"() {{.*}}kernel.contents = dense<[1, 2]>
// CHECK-NEXT: llvm.func @use(!llvm.ptr, !llvm.ptr, i64) -> i1
// CHECK-NEXT: }
