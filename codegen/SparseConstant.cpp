// The runtime lays the constant out, so formats are implemented only there. Both targets store
// arrays as the host does.
#include "codegen/SparseConstant.h"

#include "codegen/Types.h"
#include "runtime/tensor/Tensor.h"
#include "spcc/spcc.h"

using namespace mlir;

namespace spcc::codegen {
namespace {

/// Null on failure, which spcc_last_error explains.
rt::TensorPtr layOut(ElementsAttr elements, const spcc_tensor_type &type) {
  std::string valueStorage;
  spcc_tensor *tensor = nullptr;
  if (auto entries = dyn_cast<SparseElementsAttr>(elements)) {
    auto coordinates = llvm::to_vector(entries.getIndices().getValues<uint64_t>());
    spcc_tensor_from_entries(&type, entries.getValues().size(), coordinates.data(),
                             bytesOf(entries.getValues(), valueStorage).data(), &tensor);
    return rt::TensorPtr(tensor);
  }
  StringRef values = bytesOf(cast<DenseElementsAttr>(elements), valueStorage);
  if (spcc_tensor_view_dense(type.element, type.rank, type.shape, values.data(), &tensor))
    return nullptr;
  rt::TensorPtr dense(std::exchange(tensor, nullptr));
  spcc_tensor_convert(dense.get(), &type, &tensor);
  return rt::TensorPtr(tensor);
}

llvm::Constant *addArray(ConstantData &data, const rt::Tensor &tensor, int index) {
  const auto *memory = static_cast<const char *>(tensor.array(index));
  if (!memory)
    return data.null();
  return data.bytes(StringRef(memory, tensor.arrayLength(index) * tensor.itemBytes(index)));
}

llvm::Constant *addLevels(ConstantData &data, const rt::Tensor &tensor) {
  SmallVector<llvm::Constant *> levels;
  llvm::Constant *shared = nullptr;
  for (int level = 0; level < tensor.type.level_count; ++level) {
    int place = level - rt::interleaving(tensor.type, level).first;
    if (place == 0)
      shared = addArray(data, tensor, rt::Tensor::coordinatesOf(level));
    llvm::Constant *coordinates = data.offset(shared, place * tensor.type.coordinate_width / 8);
    levels.push_back(data.fields({addArray(data, tensor, rt::Tensor::positionsOf(level)),
                                  coordinates, data.int64(tensor.entryCount(level))}));
  }
  return data.record(levels);
}

} // namespace

llvm::Constant *addSparseConstant(ConstantData &data, ElementsAttr elements, RankedTensorType type,
                                  Location loc) {
  rt::TensorPtr tensor = layOut(elements, *RuntimeType(type).get());
  if (!tensor) {
    emitError(loc, "cannot store this constant in its format: ") << spcc_last_error();
    return nullptr;
  }
  llvm::Constant *specifier = data.fields({addArray(data, *tensor, rt::Tensor::kValues),
                                           data.int64(tensor->spec.valueCount),
                                           data.sizes(type.getShape()), addLevels(data, *tensor)});
  return data.record({data.type(type), specifier, data.slot()});
}

} // namespace spcc::codegen
