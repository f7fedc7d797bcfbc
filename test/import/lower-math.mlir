// RUN: spcc-opt --lower-math %s | FileCheck %s

// CHECK-LABEL: @common_functions_stay_on_vectors
// CHECK-NOT: {{runtime_call|math\.(exp|log|tanh|erf)}}
// CHECK: return
func.func @common_functions_stay_on_vectors(%x: vector<8xf32>) -> vector<8xf32> {
  %0 = math.exp %x : vector<8xf32>
  %1 = math.expm1 %0 : vector<8xf32>
  %2 = math.log %1 : vector<8xf32>
  %3 = math.log1p %2 : vector<8xf32>
  %4 = math.tanh %3 : vector<8xf32>
  %5 = math.erf %4 : vector<8xf32>
  %6 = math.erfc %5 : vector<8xf32>
  return %6 : vector<8xf32>
}

// CHECK-LABEL: @others_are_called_for_each_lane
// CHECK: arith.extf
// CHECK-COUNT-2: kernel.runtime_call "tan"({{.*}}) : (f64) -> f64
// CHECK: arith.truncf
func.func @others_are_called_for_each_lane(%x: vector<2xf32>) -> vector<2xf32> {
  %y = math.tan %x : vector<2xf32>
  return %y : vector<2xf32>
}

// CHECK-LABEL: @bfloat16_is_rounded_inline
// CHECK: arith.addf {{.*}} : vector<8xf32>
// CHECK-NOT: arith.truncf
func.func @bfloat16_is_rounded_inline(%x: vector<8xbf16>) -> vector<8xbf16> {
  %y = arith.addf %x, %x : vector<8xbf16>
  return %y : vector<8xbf16>
}
