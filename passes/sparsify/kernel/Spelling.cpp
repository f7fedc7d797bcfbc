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

std::string describeSizes(llvm::ArrayRef<int64_t> shape) {
  auto sizes = llvm::map_to_vector(shape, [](int64_t size) {
    return mlir::ShapedType::isDynamic(size) ? "?" : std::to_string(size);
  });
  return llvm::join(sizes, " x ");
}

} // namespace spcc::kernel
