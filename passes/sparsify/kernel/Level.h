#pragma once

#include "spcc/types.h"

#include "llvm/ADT/Hashing.h"

namespace spcc::kernel {

/// One level of a format: the runtime's description, made comparable.
struct Level : spcc_level {
  Level(spcc_level_kind kind, int32_t dimension, uint32_t flags = 0,
        spcc_level_part part = SPCC_WHOLE, int32_t blockSize = 0)
      : spcc_level{.kind = kind,
                   .dimension = dimension,
                   .flags = flags,
                   .part = part,
                   .block_size = blockSize} {}

  bool isUnique() const { return (flags & SPCC_NONUNIQUE) == 0; }
  auto fields() const { return std::tuple(kind, dimension, flags, part, block_size); }
  bool operator==(const Level &other) const { return fields() == other.fields(); }

  // NOLINTNEXTLINE(readability-identifier-naming): LLVM looks for this name.
  friend llvm::hash_code hash_value(const Level &level) { return llvm::hash_value(level.fields()); }
};

} // namespace spcc::kernel
