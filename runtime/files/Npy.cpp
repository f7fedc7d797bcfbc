#include "runtime/convert/Convert.h"
#include "runtime/files/Formats.h"
#include "runtime/files/NpyArray.h"
#include "runtime/files/Number.h"

#include <cinttypes>

namespace spcc::rt {
namespace {

void writeHeader(spcc_element element, std::span<const int64_t> sizes, std::FILE *stream) {
  std::array<char, 1024> text;
  size_t length = 0;
  auto append = [&](auto... arguments) {
    length += std::snprintf(text.data() + length, text.size() - length, arguments...);
  };
  int64_t bytes = info(element).bytes;
  append("{'descr': '%c%c%" PRId64 "', 'fortran_order': False, 'shape': (", bytes == 1 ? '|' : '<',
         npyKind(element), bytes);
  for (int64_t size : sizes)
    append("%" PRId64 ", ", size);
  // Spaces and a newline bring the data to a multiple of 64 bytes.
  constexpr size_t kPreambleBytes = kNpyMagic.size() + 4;
  append(")}%*s\n", static_cast<int>(63 - (kPreambleBytes + length + 2) % 64), "");
  std::fwrite(kNpyMagic.data(), 1, kNpyMagic.size(), stream);
  std::array<uint16_t, 2> versionAndLength{1, static_cast<uint16_t>(length)};
  std::fwrite(&versionAndLength, sizeof versionAndLength, 1, stream);
  std::fwrite(text.data(), 1, length, stream);
}

} // namespace

TensorPtr readNpy(Source &source, const Type &type) {
  NpyArray array;
  if (!array.read(source) || !checkShape(array.shape(), type))
    return nullptr;
  Array values = array.takeAs(type.element);
  TensorPtr dense = values ? Tensor::make(denseType(type), array.shape().data()) : nullptr;
  if (!dense)
    return nullptr;
  dense->spec.valueCount = array.size();
  dense->setArray(Tensor::kValues, std::move(values));
  return inFormat(std::move(dense), type);
}

bool writeNpy(const Tensor &tensor, std::FILE *stream) {
  if (isSparse(tensor.type)) {
    TensorPtr dense = convert(tensor, denseType(tensor.type));
    if (!dense)
      return failWithin(".npy holds every cell, unlike .mtx and .tns: ");
    return writeNpy(*dense, stream);
  }
  // NumPy has no bf16, but an f32 holds each exactly.
  bool isWidened = tensor.type.element == SPCC_BF16;
  writeHeader(isWidened ? SPCC_F32 : tensor.type.element,
              {tensor.sizes(), tensor.sizes() + tensor.type.rank}, stream);
  int64_t count = tensor.spec.valueCount;
  if (isWidened) {
    for (int64_t i = 0; i < count; ++i) {
      auto value = static_cast<float>(Number::load(SPCC_BF16, tensor.value(i)).real);
      std::fwrite(&value, sizeof value, 1, stream);
    }
  } else if (count != 0) {
    std::fwrite(tensor.spec.values, tensor.valueBytes(), count, stream);
  }
  return true;
}

} // namespace spcc::rt
