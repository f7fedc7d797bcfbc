#include "passes/sparsify/kernel/Spelling.h"

using namespace mlir;

namespace spcc::kernel {

std::string describeLevels(FormatAttr format) {
  using Levels = SmallVector<Level>;
  const std::array<std::pair<StringRef, Levels>, 4> familiar{{
      {"CSR", {{SPCC_DENSE, 0}, {SPCC_COMPRESSED, 1}}},
      {"CSC", {{SPCC_DENSE, 1}, {SPCC_COMPRESSED, 0}}},
      {"DCSR", {{SPCC_COMPRESSED, 0}, {SPCC_COMPRESSED, 1}}},
      {"COO", {{SPCC_COMPRESSED, 0, SPCC_NONUNIQUE}, {SPCC_SINGLETON, 1}}},
  }};
  for (const auto &[name, levels] : familiar)
    if (llvm::equal(format.getLevels(), levels))
      return name.str();
  std::string text;
  llvm::raw_string_ostream(text) << format;
  return StringRef(text).slice(text.find('['), text.find(']') + 1).str();
}

} // namespace spcc::kernel
