#pragma once

#include "spcc/types.h"

#include <cstddef>
#include <cstdint>

// What a model may ask for. docs/operations.md states each of these.
namespace spcc::hlo {

constexpr int64_t kMaxRank = SPCC_MAX_RANK;
/// Of a dimension, and the magnitude of any integer in an op's attributes.
constexpr int64_t kMaxSize = int64_t{1} << 62;
/// Of brackets of any kind, with aliases expanded.
constexpr size_t kMaxBracketDepth = 256;
/// Of a name, a number, a shape, an affine map or an encoding, in bytes.
constexpr size_t kMaxWordLength = 4096;
/// Of the other aliases that one alias stands for, in bytes.
constexpr size_t kMaxAliasLength = size_t{1} << 20;
constexpr size_t kMaxResults = 65536;
/// Of regions, once calls are inlined.
constexpr size_t kMaxRegionDepth = 100;
/// Once calls are inlined.
constexpr size_t kMaxOps = 2'000'000;

} // namespace spcc::hlo
