// RUN: spcc-opt %s | spcc-opt | FileCheck %s

// CHECK: #format = #kernel.format<[d0: compressed nonunique, d1: singleton soa], 32, 16>
// CHECK: func.func private @f(tensor<4x4xf32, #format>)
func.func private @f(
    tensor<4x4xf32, #kernel.format<[d0: compressed nonunique, d1: singleton soa], 32, 16>>)
