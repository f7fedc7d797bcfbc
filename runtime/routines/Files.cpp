#include "runtime/routines/Files.h"

#include "runtime/tensor/Tensor.h"
#include "spcc/files.h"

#include <cinttypes>
#include <cstdio>
#include <cstdlib>

namespace spcc::rt {
namespace {

spcc_tensor_type withSignedness(spcc_tensor_type type, bool isUnsigned) {
  if (type.element >= SPCC_I8 && type.element <= SPCC_U64) {
    int width = (type.element - SPCC_I8) % (SPCC_U8 - SPCC_I8);
    type.element = static_cast<spcc_element>((isUnsigned ? SPCC_U8 : SPCC_I8) + width);
  }
  return type;
}

bool checkNamed(const char *path) {
  return path || fail(SPCC_FILE_ERROR, "a file has no name: for getTensorFilename(N), set the "
                                       "environment variable TENSOR<N>");
}

} // namespace

const char *spcc_rt_tensor_filename(int64_t number) {
  std::array<char, 32> variable{};
  std::snprintf(variable.data(), variable.size(), "TENSOR%" PRId64, number);
  return std::getenv(variable.data());
}

bool spcc_rt_read_file(Context *context, const char *path, bool isUnsigned,
                       const spcc_tensor_type *type, const int64_t *, spcc_tensor **result) {
  spcc_tensor_type wanted = withSignedness(*type, isUnsigned);
  spcc_tensor *tensor = nullptr;
  if (!checkNamed(path) || spcc_tensor_read(path, &wanted, &tensor) != SPCC_OK)
    return false;
  *result = spcc_rt_adopt(context, tensor);
  return *result;
}

bool spcc_rt_write_file(Context *, const char *path, bool isUnsigned, spcc_tensor *tensor) {
  TensorPtr view = Tensor::make(withSignedness(tensor->type, isUnsigned), tensor->sizes());
  if (!view || !checkNamed(path))
    return false;
  view->sharePattern(*tensor);
  view->shareArray(Tensor::kValues, *tensor);
  view->spec.valueCount = tensor->spec.valueCount;
  return spcc_tensor_write(view.get(), path) == SPCC_OK;
}

} // namespace spcc::rt
