// RUN: spcc-opt %s --clone-for-cpus | FileCheck %s --check-prefix=X86
// RUN: spcc-opt %s --clone-for-cpus=cpu=haswell | FileCheck %s --check-prefix=ONE
// RUN: spcc-opt %s --clone-for-cpus=triple=aarch64-linux-gnu | FileCheck %s --check-prefix=ARM

// X86: name = "x86-64-v4", {{.*}}avx512f{{.*}} vectorBits = 512, vectorRegisters = 32, hasMaskedMemory = true
// X86: name = "x86-64-v3", {{.*}}avx2{{.*}} vectorBits = 256, vectorRegisters = 16, hasMaskedMemory = true
// X86: name = "x86-64", {{.*}} vectorBits = 128, vectorRegisters = 16, hasMaskedMemory = false
// X86: @"f.x86-64-v4"() attributes {kernel.cpu = #cpu, kernel.entry = "f"}
// X86: @"f.x86-64-v3"() attributes {kernel.cpu = #cpu1, kernel.entry = "f"}
// X86: @"f.x86-64"() attributes {kernel.cpu = #cpu2, kernel.entry = "f"}
// X86-NOT: func.func

// ONE: func.func @f.haswell()
// ONE-NOT: func.func

// ARM: {{.*}}neon{{.*}} vectorBits = 128, vectorRegisters = 32, hasMaskedMemory = false
// ARM: func.func @f.generic()
// ARM-NOT: func.func
func.func @f() {
  return
}
