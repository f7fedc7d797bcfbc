#include "runtime/call/Cpu.h"

#include "runtime/support/Error.h"

#include <algorithm>
#include <string_view>

#ifdef __x86_64__
#include <cpuid.h>
#else
#include <sys/auxv.h>
#endif

namespace spcc::rt {
namespace {

/// Only features whose instructions a compiler picks by itself are listed: virtual
/// machines hide many of the others, to no effect on a model.
struct Feature {
  const char *name;
  /// Which word of the CPU's report has it, and which bit.
  uint8_t word, bit;
  /// The registers that the system must save for it, as XCR0 lists them.
  uint32_t state = 0;
};

#ifdef __x86_64__

enum Word { Leaf1C, Leaf7B, Leaf7C, Leaf7D, Leaf71A, Leaf71D, ExtendedC, SavedState, WordCount };
constexpr uint32_t kYmm = 0x6;
constexpr uint32_t kZmm = 0xe6;
constexpr uint32_t kApx = 1 << 19;

constexpr auto kFeatures = std::to_array<Feature>({
    {"sse3", Leaf1C, 0},
    {"ssse3", Leaf1C, 9},
    {"fma", Leaf1C, 12, kYmm},
    {"sse4.1", Leaf1C, 19},
    {"sse4.2", Leaf1C, 20},
    {"movbe", Leaf1C, 22},
    {"popcnt", Leaf1C, 23},
    {"avx", Leaf1C, 28, kYmm},
    {"f16c", Leaf1C, 29, kYmm},
    {"bmi", Leaf7B, 3},
    {"avx2", Leaf7B, 5, kYmm},
    {"bmi2", Leaf7B, 8},
    {"avx512f", Leaf7B, 16, kZmm},
    {"avx512dq", Leaf7B, 17, kZmm},
    {"avx512ifma", Leaf7B, 21, kZmm},
    {"avx512cd", Leaf7B, 28, kZmm},
    {"avx512bw", Leaf7B, 30, kZmm},
    {"avx512vl", Leaf7B, 31, kZmm},
    {"avx512vbmi", Leaf7C, 1, kZmm},
    {"avx512vbmi2", Leaf7C, 6, kZmm},
    {"gfni", Leaf7C, 8},
    {"avx512vnni", Leaf7C, 11, kZmm},
    {"avx512bitalg", Leaf7C, 12, kZmm},
    {"avx512vpopcntdq", Leaf7C, 14, kZmm},
    {"avx512fp16", Leaf7D, 23, kZmm},
    {"avxvnni", Leaf71A, 4, kYmm},
    {"avx512bf16", Leaf71A, 5, kZmm},
    {"avxifma", Leaf71A, 23, kYmm},
    {"avxvnniint8", Leaf71D, 4, kYmm},
    {"avxneconvert", Leaf71D, 5, kYmm},
    {"avxvnniint16", Leaf71D, 10, kYmm},
    {"avx10.1", Leaf71D, 19, kZmm},
    {"egpr", Leaf71D, 21, kApx},
    {"lzcnt", ExtendedC, 5},
    {"sse4a", ExtendedC, 6},
    {"xop", ExtendedC, 11, kYmm},
    {"fma4", ExtendedC, 16, kYmm},
    {"tbm", ExtendedC, 21},
});

std::array<uint64_t, WordCount> readReport() {
  auto cpuid = [](unsigned leaf, unsigned subleaf) {
    std::array<unsigned, 4> registers{};
    auto &[a, b, c, d] = registers;
    __get_cpuid_count(leaf, subleaf, &a, &b, &c, &d);
    return registers;
  };
  unsigned basic = cpuid(1, 0)[2];
  auto seven = cpuid(7, 0);
  auto sevenOne = seven[0] >= 1 ? cpuid(7, 1) : decltype(seven){};
  uint32_t state = 0;
  if (basic & bit_OSXSAVE)
    asm volatile("xgetbv" : "=a"(state) : "c"(0) : "edx");
  return {basic, seven[1], seven[2], seven[3], sevenOne[0], sevenOne[3], cpuid(0x80000001, 0)[2],
          state};
}

#else

enum Word { Hwcap, Hwcap2, SavedState, WordCount };

constexpr auto kFeatures = std::to_array<Feature>({
    {"lse", Hwcap, 8},
    {"fullfp16", Hwcap, 10},
    {"rdm", Hwcap, 12},
    {"complxnum", Hwcap, 14},
    {"rcpc", Hwcap, 15},
    {"sha3", Hwcap, 17},
    {"dotprod", Hwcap, 20},
    {"sve", Hwcap, 22},
    {"fp16fml", Hwcap, 23},
    {"sve2", Hwcap2, 1},
    {"fptoint", Hwcap2, 8},
    {"i8mm", Hwcap2, 13},
    {"bf16", Hwcap2, 14},
    {"cssc", Hwcap2, 34},
    {"mops", Hwcap2, 43},
});

std::array<uint64_t, WordCount> readReport() {
  return {getauxval(AT_HWCAP), getauxval(AT_HWCAP2), 0};
}

#endif

/// The first of the comma-separated `names` that the CPU lacks, or null.
const char *findMissing(std::string_view names, const std::array<uint64_t, WordCount> &report) {
  while (!names.empty()) {
    std::string_view name(names.begin(), std::ranges::find(names, ','));
    names.remove_prefix(std::min(name.size() + 1, names.size()));
    if (name.starts_with('+'))
      name.remove_prefix(1);
    for (const Feature &feature : kFeatures)
      if (name == feature.name && ((report[feature.word] >> feature.bit) % 2 == 0 ||
                                   (report[SavedState] & feature.state) != feature.state))
        return feature.name;
  }
  return nullptr;
}

} // namespace

Body chooseVariant(const Function &function) {
  auto report = readReport();
  const char *missing = "";
  for (int64_t i = 0; i < function.variantCount; ++i) {
    missing = findMissing(function.variants[i].features, report);
    if (!missing)
      return function.variants[i].body;
  }
  fail(SPCC_UNSUPPORTED_CPU,
       "it was compiled for a CPU with %s, which this one lacks; compile it without --cpu to run "
       "on any",
       missing);
  return nullptr;
}

} // namespace spcc::rt
