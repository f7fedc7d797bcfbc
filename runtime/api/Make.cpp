// The C API's ways to make a tensor.
#include "runtime/api/Matrix.h"
#include "runtime/convert/Convert.h"
#include "runtime/convert/Entries.h"
#include "runtime/tensor/View.h"

#include <limits>

using namespace spcc::rt;

namespace {

bool checkCount(int64_t count) {
  return count >= 0 || fail(SPCC_INVALID_ARGUMENT, "the count of entries is %ld", count);
}

TensorPtr viewLevels(const Type *type, const spcc_level_arrays *levels, const void *values,
                     int64_t valueCount) {
  return checkType(type) ? view(*type, type->shape, levels, values, valueCount) : nullptr;
}

TensorPtr viewDense(spcc_element element, int32_t rank, const int64_t *shape, const void *values) {
  Type type = {element, rank, shape, 0, nullptr, 0, 0};
  return viewLevels(&type, nullptr, values, kLongEnough);
}

template <typename Index>
TensorPtr viewCompressed(const MatrixLevels &levels, spcc_element element,
                         std::array<int64_t, 2> shape, const Index *positions,
                         const Index *coordinates, const void *values) {
  Type type = matrixType<Index>(element, shape.data(), levels);
  // A negative count would pass for a large one.
  std::array<spcc_level_arrays, 2> arrays = {
      {{}, {positions, kLongEnough, coordinates, std::numeric_limits<Index>::max()}}};
  TensorPtr tensor = viewLevels(&type, arrays.data(), values, kLongEnough);
  return tensor && checkSignedIndices<Index>(shape.data(), tensor->spec.valueCount)
             ? std::move(tensor)
             : nullptr;
}

template <typename Index>
TensorPtr viewCoo(spcc_element element, std::array<int64_t, 2> shape, int64_t count,
                  const Index *rows, const Index *columns, const void *values) {
  if (!checkCount(count) || !checkSignedIndices<Index>(shape.data(), count))
    return nullptr;
  Type type = matrixType<Index>(element, shape.data(), kCoo);
  std::array<Index, 2> positions = {0, static_cast<Index>(count)};
  std::array<spcc_level_arrays, 2> arrays = {
      {{positions.data(), 2, rows, count}, {nullptr, 0, columns, count}}};
  TensorPtr tensor = viewLevels(&type, arrays.data(), values, count);
  return tensor && tensor->copyArray(Tensor::positionsOf(0), nullptr) ? std::move(tensor) : nullptr;
}

TensorPtr copyOf(const TensorPtr &view) { return view ? convert(*view, view->type) : nullptr; }

TensorPtr fromEntries(const Type &type, int64_t count, const uint64_t *coordinates,
                      const void *values) {
  const ElementInfo &element = info(type.element);
  if (!checkCount(count) ||
      !checkArray(coordinates, type.rank == 0 ? 0 : count, alignof(uint64_t),
                  "the array of coordinates") ||
      !checkArray(values, count, element.alignment, "the array of values"))
    return nullptr;
  for (int64_t i = 0; i < count; ++i)
    if (!checkInside(type, coordinates + i * type.rank)) {
      failWithin("entry %ld: ", i);
      return nullptr;
    }
  Entries entries = Entries::interleaved(count, type.rank, coordinates, values);
  entries.combine = element.add;
  return build(type, type.shape, entries);
}

} // namespace

spcc_status spcc_tensor_view_csr(spcc_element element, int64_t rows, int64_t columns,
                                 const int32_t *positions, const int32_t *coordinates,
                                 const void *values, spcc_tensor **tensor) {
  return deliver(viewCompressed(kCsr, element, {rows, columns}, positions, coordinates, values),
                 tensor);
}

spcc_status spcc_tensor_view_csr64(spcc_element element, int64_t rows, int64_t columns,
                                   const int64_t *positions, const int64_t *coordinates,
                                   const void *values, spcc_tensor **tensor) {
  return deliver(viewCompressed(kCsr, element, {rows, columns}, positions, coordinates, values),
                 tensor);
}

spcc_status spcc_tensor_view_csc(spcc_element element, int64_t rows, int64_t columns,
                                 const int32_t *positions, const int32_t *coordinates,
                                 const void *values, spcc_tensor **tensor) {
  return deliver(viewCompressed(kCsc, element, {rows, columns}, positions, coordinates, values),
                 tensor);
}

spcc_status spcc_tensor_view_csc64(spcc_element element, int64_t rows, int64_t columns,
                                   const int64_t *positions, const int64_t *coordinates,
                                   const void *values, spcc_tensor **tensor) {
  return deliver(viewCompressed(kCsc, element, {rows, columns}, positions, coordinates, values),
                 tensor);
}

spcc_status spcc_tensor_view_coo(spcc_element element, int64_t rows, int64_t columns, int64_t count,
                                 const int32_t *row_coordinates, const int32_t *column_coordinates,
                                 const void *values, spcc_tensor **tensor) {
  return deliver(
      viewCoo(element, {rows, columns}, count, row_coordinates, column_coordinates, values),
      tensor);
}

spcc_status spcc_tensor_view_coo64(spcc_element element, int64_t rows, int64_t columns,
                                   int64_t count, const int64_t *row_coordinates,
                                   const int64_t *column_coordinates, const void *values,
                                   spcc_tensor **tensor) {
  return deliver(
      viewCoo(element, {rows, columns}, count, row_coordinates, column_coordinates, values),
      tensor);
}

spcc_status spcc_tensor_view_dense(spcc_element element, int32_t rank, const int64_t *shape,
                                   const void *values, spcc_tensor **tensor) {
  return deliver(viewDense(element, rank, shape, values), tensor);
}

spcc_status spcc_tensor_view_levels(const spcc_tensor_type *type, const spcc_level_arrays *levels,
                                    const void *values, int64_t value_count, spcc_tensor **tensor) {
  return deliver(viewLevels(type, levels, values, value_count), tensor);
}

spcc_status spcc_tensor_from_csr(spcc_element element, int64_t rows, int64_t columns,
                                 const int32_t *positions, const int32_t *coordinates,
                                 const void *values, spcc_tensor **tensor) {
  return deliver(
      copyOf(viewCompressed(kCsr, element, {rows, columns}, positions, coordinates, values)),
      tensor);
}

spcc_status spcc_tensor_from_csr64(spcc_element element, int64_t rows, int64_t columns,
                                   const int64_t *positions, const int64_t *coordinates,
                                   const void *values, spcc_tensor **tensor) {
  return deliver(
      copyOf(viewCompressed(kCsr, element, {rows, columns}, positions, coordinates, values)),
      tensor);
}

spcc_status spcc_tensor_from_csc(spcc_element element, int64_t rows, int64_t columns,
                                 const int32_t *positions, const int32_t *coordinates,
                                 const void *values, spcc_tensor **tensor) {
  return deliver(
      copyOf(viewCompressed(kCsc, element, {rows, columns}, positions, coordinates, values)),
      tensor);
}

spcc_status spcc_tensor_from_csc64(spcc_element element, int64_t rows, int64_t columns,
                                   const int64_t *positions, const int64_t *coordinates,
                                   const void *values, spcc_tensor **tensor) {
  return deliver(
      copyOf(viewCompressed(kCsc, element, {rows, columns}, positions, coordinates, values)),
      tensor);
}

spcc_status spcc_tensor_from_coo(spcc_element element, int64_t rows, int64_t columns, int64_t count,
                                 const int32_t *row_coordinates, const int32_t *column_coordinates,
                                 const void *values, spcc_tensor **tensor) {
  return deliver(
      copyOf(viewCoo(element, {rows, columns}, count, row_coordinates, column_coordinates, values)),
      tensor);
}

spcc_status spcc_tensor_from_coo64(spcc_element element, int64_t rows, int64_t columns,
                                   int64_t count, const int64_t *row_coordinates,
                                   const int64_t *column_coordinates, const void *values,
                                   spcc_tensor **tensor) {
  return deliver(
      copyOf(viewCoo(element, {rows, columns}, count, row_coordinates, column_coordinates, values)),
      tensor);
}

spcc_status spcc_tensor_from_dense(spcc_element element, int32_t rank, const int64_t *shape,
                                   const void *values, spcc_tensor **tensor) {
  return deliver(copyOf(viewDense(element, rank, shape, values)), tensor);
}

spcc_status spcc_tensor_from_levels(const spcc_tensor_type *type, const spcc_level_arrays *levels,
                                    const void *values, int64_t value_count, spcc_tensor **tensor) {
  return deliver(copyOf(viewLevels(type, levels, values, value_count)), tensor);
}

spcc_status spcc_tensor_from_entries(const spcc_tensor_type *type, int64_t count,
                                     const uint64_t *coordinates, const void *values,
                                     spcc_tensor **tensor) {
  return deliver(checkType(type) ? fromEntries(*type, count, coordinates, values) : nullptr,
                 tensor);
}

spcc_status spcc_tensor_convert(const spcc_tensor *source, const spcc_tensor_type *type,
                                spcc_tensor **tensor) {
  bool isValid = checkHandle(source) && checkType(type) && checkMatches(*type, source->type);
  return deliver(isValid ? convert(*source, *type) : nullptr, tensor);
}
