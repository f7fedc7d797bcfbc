// The C API's ways to read a tensor.
#include "runtime/api/Matrix.h"
#include "runtime/convert/Cache.h"
#include "runtime/convert/Convert.h"
#include "spcc/spcc.h"

using namespace spcc::rt;

namespace {

const Tensor *inFormat(const Tensor &tensor, const Type &format) {
  if (isIn(tensor, format))
    return &tensor;
  if (tensor.isFrozen || !tensor.isBorrowed(Tensor::kValues))
    return convertCached(tensor, format);
  if (haveSameFormat(tensor.type, format))
    return &tensor;
  return fail(SPCC_INVALID_ARGUMENT,
              "the tensor is a view in another format; freeze it, or use spcc_tensor_convert");
}

template <typename Index> const Tensor *asMatrix(const Tensor *tensor, const MatrixLevels &levels) {
  if (!checkHandle(tensor))
    return nullptr;
  const Type &type = tensor->type;
  if (type.rank != 2)
    return fail(SPCC_INVALID_ARGUMENT, "the tensor is %s, which is no matrix",
                describe(type).data());
  const Tensor *matrix = inFormat(*tensor, matrixType<Index>(type.element, type.shape, levels));
  return matrix && checkSignedIndices<Index>(type.shape, matrix->spec.valueCount) ? matrix
                                                                                  : nullptr;
}

template <typename Index>
spcc_status getCompressed(const Tensor *tensor, const MatrixLevels &levels, const Index **positions,
                          const Index **coordinates, const void **values) {
  const Tensor *matrix = asMatrix<Index>(tensor, levels);
  if (!matrix)
    return toStatus(false);
  give(positions, matrix->positions(1).data);
  give(coordinates, matrix->coordinates(1).data);
  give(values, matrix->spec.values);
  return SPCC_OK;
}

template <typename Index>
spcc_status getCoo(const Tensor *tensor, int64_t *count, const Index **rows, const Index **columns,
                   const void **values) {
  const Tensor *matrix = asMatrix<Index>(tensor, kCoo);
  if (!matrix)
    return toStatus(false);
  give(count, matrix->spec.valueCount);
  give(rows, matrix->coordinates(0).data);
  give(columns, matrix->coordinates(1).data);
  give(values, matrix->spec.values);
  return SPCC_OK;
}

} // namespace

const spcc_tensor_type *spcc_tensor_get_type(const spcc_tensor *tensor) {
  return checkHandle(tensor) ? &tensor->type : nullptr;
}

int32_t spcc_tensor_rank(const spcc_tensor *tensor) {
  return checkHandle(tensor) ? tensor->type.rank : -1;
}

int64_t spcc_tensor_size(const spcc_tensor *tensor, int32_t dimension) {
  return checkHandle(tensor) && checkBelow(dimension, tensor->type.rank, "dimension")
             ? tensor->sizes()[dimension]
             : -1;
}

int64_t spcc_tensor_value_count(const spcc_tensor *tensor) {
  return checkHandle(tensor) ? tensor->spec.valueCount : -1;
}

spcc_status spcc_tensor_get_values(const spcc_tensor *tensor, const void **values) {
  if (!checkHandle(tensor))
    return toStatus(false);
  give(values, tensor->spec.values);
  return SPCC_OK;
}

spcc_status spcc_tensor_get_level(const spcc_tensor *tensor, int32_t level,
                                  spcc_level_arrays *arrays) {
  if (!checkHandle(tensor) || !checkBelow(level, tensor->type.level_count, "level"))
    return toStatus(false);
  int positions = Tensor::positionsOf(level);
  int coordinates = Tensor::coordinatesOf(level);
  give(arrays, spcc_level_arrays{tensor->array(positions), tensor->arrayLength(positions),
                                 tensor->array(coordinates), tensor->arrayLength(coordinates)});
  return SPCC_OK;
}

spcc_status spcc_tensor_get_csr(const spcc_tensor *tensor, const int32_t **positions,
                                const int32_t **coordinates, const void **values) {
  return getCompressed(tensor, kCsr, positions, coordinates, values);
}

spcc_status spcc_tensor_get_csr64(const spcc_tensor *tensor, const int64_t **positions,
                                  const int64_t **coordinates, const void **values) {
  return getCompressed(tensor, kCsr, positions, coordinates, values);
}

spcc_status spcc_tensor_get_csc(const spcc_tensor *tensor, const int32_t **positions,
                                const int32_t **coordinates, const void **values) {
  return getCompressed(tensor, kCsc, positions, coordinates, values);
}

spcc_status spcc_tensor_get_csc64(const spcc_tensor *tensor, const int64_t **positions,
                                  const int64_t **coordinates, const void **values) {
  return getCompressed(tensor, kCsc, positions, coordinates, values);
}

spcc_status spcc_tensor_get_coo(const spcc_tensor *tensor, int64_t *count,
                                const int32_t **row_coordinates, const int32_t **column_coordinates,
                                const void **values) {
  return getCoo(tensor, count, row_coordinates, column_coordinates, values);
}

spcc_status spcc_tensor_get_coo64(const spcc_tensor *tensor, int64_t *count,
                                  const int64_t **row_coordinates,
                                  const int64_t **column_coordinates, const void **values) {
  return getCoo(tensor, count, row_coordinates, column_coordinates, values);
}

spcc_status spcc_tensor_get_dense(const spcc_tensor *tensor, const void **values) {
  const Tensor *dense = checkHandle(tensor) ? inFormat(*tensor, denseType(tensor->type)) : nullptr;
  return dense ? spcc_tensor_get_values(dense, values) : toStatus(false);
}
