#include "passes/sparsify/import/Formats.h"

#include "mlir/Dialect/SparseTensor/IR/SparseTensor.h"

using namespace mlir;
using sparse_tensor::LevelFormat;
using sparse_tensor::SparseTensorEncodingAttr;

namespace spcc::import {
namespace {

using kernel::Level;
using Levels = SmallVector<Level>;

/// A width of 0 is ours to choose.
RankedTensorType withLevels(RankedTensorType type, ArrayRef<Level> levels,
                            unsigned positionWidth = 0, unsigned coordinateWidth = 0) {
  bool fits = llvm::all_of(type.getShape(), [](int64_t size) { return size <= INT32_MAX; });
  auto orChosen = [&](unsigned width) { return width ? width : 32U << (fits ? 0 : 1); };
  return type.cloneWithEncoding(kernel::FormatAttr::get(
      type.getContext(), levels, orChosen(positionWidth), orChosen(coordinateWidth)));
}

std::optional<spcc_level_kind> kindOf(sparse_tensor::LevelType type) {
  switch (type.getLvlFmt()) {
  case LevelFormat::Dense:
  case LevelFormat::Batch:
    return SPCC_DENSE;
  case LevelFormat::Compressed:
    return SPCC_COMPRESSED;
  case LevelFormat::LooseCompressed:
    return SPCC_LOOSE_COMPRESSED;
  case LevelFormat::Singleton:
    return SPCC_SINGLETON;
  case LevelFormat::NOutOfM:
    return type.getN() == 2 && type.getM() == 4 ? std::optional(SPCC_TWO_OF_FOUR) : std::nullopt;
  default:
    return std::nullopt;
  }
}

std::optional<Level> levelOf(sparse_tensor::LevelType type, AffineExpr coordinate) {
  std::optional kind = kindOf(type);
  if (!kind)
    return std::nullopt;
  Level level(*kind, 0);
  level.flags |= isUniqueLT(type) ? 0 : SPCC_NONUNIQUE;
  level.flags |= isOrderedLT(type) ? 0 : SPCC_NONORDERED;
  level.flags |= type.isa<sparse_tensor::LevelPropNonDefault::SoA>() ? SPCC_SOA : 0;
  if (auto split = dyn_cast<AffineBinaryOpExpr>(coordinate)) {
    auto size = dyn_cast<AffineConstantExpr>(split.getRHS());
    bool isBlock = split.getKind() == AffineExprKind::FloorDiv;
    if (!size || size.getValue() < 1 || size.getValue() > INT32_MAX ||
        (!isBlock && split.getKind() != AffineExprKind::Mod))
      return std::nullopt;
    level.part = isBlock ? SPCC_BLOCK : SPCC_IN_BLOCK;
    level.block_size = static_cast<int32_t>(size.getValue());
    coordinate = split.getLHS();
  }
  auto dimension = dyn_cast<AffineDimExpr>(coordinate);
  if (!dimension || (*kind == SPCC_TWO_OF_FOUR && level.block_size != 4))
    return std::nullopt;
  level.dimension = static_cast<int32_t>(dimension.getPosition());
  return level;
}

/// Whether a dimension is one level, or two that split it into blocks.
bool isCoveredOnce(ArrayRef<Level> levels, int64_t dimension) {
  auto own = llvm::filter_to_vector(levels, [&](Level l) { return l.dimension == dimension; });
  if (own.size() == 1)
    return own[0].part == SPCC_WHOLE;
  return own.size() == 2 && own[0].part != own[1].part && own[0].block_size == own[1].block_size;
}

RankedTensorType withEncoding(RankedTensorType type, SparseTensorEncodingAttr encoding,
                              Location location) {
  if (encoding.isSlice()) {
    emitError(location, "an encoding with slices is not supported; use the op `slice`");
    return nullptr;
  }
  Levels levels;
  for (auto [index, levelType] : llvm::enumerate(encoding.getLvlTypes())) {
    AffineMap map = encoding.getDimToLvl();
    std::optional level =
        levelOf(levelType, map ? map.getResult(index) : getAffineDimExpr(index, type.getContext()));
    if (!level) {
      emitError(location) << "level " << index << " of " << encoding
                          << " is not supported: a level holds "
                          << "`d`, `d floordiv N` or `d mod N`, and a structured one is `d mod 4 : "
                          << "structured[2, 4]`";
      return nullptr;
    }
    levels.push_back(*level);
  }
  for (int64_t dimension : llvm::seq(type.getRank()))
    if (!isCoveredOnce(levels, dimension)) {
      emitError(location) << encoding << " must store dimension " << dimension
                          << " in one level, or in two as `d floordiv N` and `d mod N`";
      return nullptr;
    }
  return withLevels(type, levels, encoding.getPosWidth(), encoding.getCrdWidth());
}

} // namespace

RankedTensorType withFormat(RankedTensorType type, Location location) {
  if (SparseTensorEncodingAttr encoding = sparse_tensor::getSparseTensorEncoding(type))
    return withEncoding(type, encoding, location);
  return type.dropEncoding();
}

RankedTensorType fullyCompressed(RankedTensorType type) {
  Levels levels;
  for (int32_t dimension : llvm::seq<int32_t>(type.getRank()))
    levels.emplace_back(SPCC_COMPRESSED, dimension);
  return withLevels(type, levels);
}

RankedTensorType csr(RankedTensorType type) {
  return withLevels(type, {Level(SPCC_DENSE, 0), Level(SPCC_COMPRESSED, 1)});
}

} // namespace spcc::import
