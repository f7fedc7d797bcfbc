#include "codegen/Types.h"

using namespace mlir;

namespace spcc::codegen {

spcc_element elementOf(Type element) {
  if (auto complex = dyn_cast<ComplexType>(element))
    return complex.getElementType().isF32() ? SPCC_C32 : SPCC_C64;
  if (element.isIndex())
    return SPCC_I64;
  if (element.isInteger(1))
    return SPCC_BOOL;
  if (element.isBF16())
    return SPCC_BF16;
  if (element.isF16())
    return SPCC_F16;
  if (element.isFloat())
    return element.isF32() ? SPCC_F32 : SPCC_F64;
  unsigned doublings = llvm::Log2_32_Ceil(llvm::divideCeil(element.getIntOrFloatBitWidth(), 8));
  return static_cast<spcc_element>((element.isUnsignedInteger() ? SPCC_U8 : SPCC_I8) + doublings);
}

RuntimeType::RuntimeType(RankedTensorType type) : shape(type.getShape()) {
  llvm::replace(shape, ShapedType::kDynamic, SPCC_DYNAMIC);
  description = {.element = elementOf(type.getElementType()),
                 .rank = static_cast<int32_t>(shape.size()),
                 .shape = shape.data(),
                 .level_count = 0,
                 .levels = nullptr,
                 .position_width = 0,
                 .coordinate_width = 0};
  if (kernel::FormatAttr format = kernel::formatOf(type)) {
    llvm::append_range(levels, format.getLevels());
    description.level_count = static_cast<int32_t>(levels.size());
    description.levels = levels.data();
    description.position_width = static_cast<int32_t>(format.getPositionWidth());
    description.coordinate_width = static_cast<int32_t>(format.getCoordinateWidth());
  }
}

StringRef bytesOf(DenseElementsAttr elements, std::string &storage) {
  StringRef raw(elements.getRawData().data(), elements.getRawData().size());
  if (elements.getElementType().isInteger(1)) { // which MLIR packs into bits
    auto values = elements.getValues<bool>();
    return storage.assign(values.begin(), values.end());
  }
  if (!elements.isSplat())
    return raw;
  storage.clear();
  for (int64_t i = 0; i < elements.size(); ++i)
    storage += raw;
  return storage;
}

} // namespace spcc::codegen
