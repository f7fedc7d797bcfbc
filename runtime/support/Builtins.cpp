// The bf16 conversions that LLVM's code calls and that libgcc lacks before GCC 13.
// They are weak, so a toolchain's own may replace them.
#include "runtime/support/Half.h"

#include <bit>

/// Passed in the same register as bf16, which older compilers cannot name.
#ifdef __aarch64__
using Register16 = __fp16;
#else
using Register16 = _Float16;
#endif

// NOLINTBEGIN(bugprone-reserved-identifier): LLVM chose the names.
extern "C" {

[[gnu::weak]] Register16 __truncdfbf2(double value) {
  return std::bit_cast<Register16>(spcc::rt::toBF16(value));
}

[[gnu::weak]] Register16 __truncsfbf2(float value) {
  return std::bit_cast<Register16>(spcc::rt::toBF16(value));
}

[[gnu::weak]] float __extendbfsf2(Register16 value) {
  return spcc::rt::fromBF16(std::bit_cast<uint16_t>(value));
}

} // extern "C"
// NOLINTEND(bugprone-reserved-identifier)
