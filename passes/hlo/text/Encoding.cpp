#include "passes/hlo/text/Syntax.h"

#include "mlir/Dialect/SparseTensor/IR/SparseTensor.h"

using namespace mlir;
using namespace mlir::sparse_tensor;

namespace spcc::hlo {
namespace {

/// Such as "compressed-nu-no" or "compressed_nu_no".
std::optional<LevelType> readLevel(Attribute attribute) {
  auto text = dyn_cast<StringAttr>(attribute);
  std::string spelling = text ? text.str() : "";
  std::ranges::replace(spelling, '-', '_');
  StringRef name = spelling;
  bool ordered = !name.consume_back("_no");
  bool unique = !name.consume_back("_nu");
  if (name == "compressed24" || name == "block2_4")
    return buildLevelType(LevelFormat::NOutOfM, ordered, unique, 2, 4);
  for (auto [known, format] : {std::pair{"dense", LevelFormat::Dense},
                               {"compressed", LevelFormat::Compressed},
                               {"compressed_hi", LevelFormat::LooseCompressed},
                               {"loose_compressed", LevelFormat::LooseCompressed},
                               {"singleton", LevelFormat::Singleton}})
    if (name == known)
      return buildLevelType(format, ordered, unique);
  return std::nullopt;
}

} // namespace

Attribute readOldEncoding(DictionaryAttr fields, function_ref<InFlightDiagnostic()> error) {
  SmallVector<LevelType> levels;
  AffineMap toLevels;
  unsigned positionWidth = 0;
  unsigned coordinateWidth = 0;
  // In a dictionary's order, dimOrdering comes before the higherOrdering whose results it permutes.
  for (NamedAttribute field : fields) {
    StringRef name = field.getName();
    auto list = dyn_cast<ArrayAttr>(field.getValue());
    auto map = dyn_cast<AffineMapAttr>(field.getValue());
    auto width = dyn_cast<IntegerAttr>(field.getValue());
    if (list && (name == "dimLevelType" || name == "lvlTypes")) {
      for (Attribute item : list) {
        std::optional level = readLevel(item);
        if (!level)
          return error() << item << " is not a level type", nullptr;
        levels.push_back(*level);
      }
    } else if (map && llvm::is_contained({"dimOrdering", "higherOrdering", "dimToLvl"}, name) &&
               (!toLevels || toLevels.getNumDims() == map.getValue().getNumResults())) {
      toLevels = toLevels ? toLevels.compose(map.getValue()) : map.getValue();
    } else if (width && (name == "pointerBitWidth" || name == "posWidth")) {
      positionWidth = width.getValue().getLimitedValue(UINT_MAX);
    } else if (width && (name == "indexBitWidth" || name == "crdWidth")) {
      coordinateWidth = width.getValue().getLimitedValue(UINT_MAX);
    } else {
      return error() << "a sparse encoding cannot have " << name << " = " << field.getValue(),
             nullptr;
    }
  }
  MLIRContext *context = fields.getContext();
  if (!toLevels)
    toLevels = AffineMap::getMultiDimIdentityMap(levels.size(), context);
  return SparseTensorEncodingAttr::getChecked(
      error, context, ArrayRef(levels), toLevels, inferLvlToDim(toLevels, context), positionWidth,
      coordinateWidth, Attribute(), Attribute(), ArrayRef<SparseTensorDimSliceAttr>());
}

} // namespace spcc::hlo
