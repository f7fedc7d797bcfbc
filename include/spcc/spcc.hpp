// RAII over the C API, for C++17 and later. Failures are thrown as spcc::Error.
#ifndef SPCC_SPCC_HPP
#define SPCC_SPCC_HPP

#include "spcc/spcc.h"

#include <complex>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace spcc {

class Error : public std::runtime_error {
public:
  explicit Error(spcc_status status) : std::runtime_error(spcc_last_error()), code(status) {}
  spcc_status status() const noexcept { return code; }

private:
  spcc_status code;
};

/// `spcc::check(model_main(a.get(), x, c.result()));`
inline void check(spcc_status status) {
  if (status != SPCC_OK)
    throw Error(status);
}

/// The element for a C++ type. Use the C API for f16 and bf16.
template <typename T> constexpr spcc_element elementOf() {
  if constexpr (std::is_same_v<T, bool>) {
    return SPCC_BOOL;
  } else if constexpr (std::is_integral_v<T> && sizeof(T) <= 8) {
    int step = (sizeof(T) > 1) + (sizeof(T) > 2) + (sizeof(T) > 4);
    return static_cast<spcc_element>((std::is_signed_v<T> ? SPCC_I8 : SPCC_U8) + step);
  } else if constexpr (std::is_same_v<T, float> || std::is_same_v<T, double>) {
    return sizeof(T) == 4 ? SPCC_F32 : SPCC_F64;
  } else {
    static_assert(std::is_same_v<T, std::complex<float>> || std::is_same_v<T, std::complex<double>>,
                  "no element has this type");
    return sizeof(T) == 8 ? SPCC_C32 : SPCC_C64;
  }
}

/// The arrays of CSR or CSC.
template <typename T, typename Index> struct Compressed {
  const Index *positions;
  const Index *coordinates;
  const T *values;
};

template <typename T, typename Index> struct Triplets {
  int64_t count;
  const Index *rowCoordinates;
  const Index *columnCoordinates;
  const T *values;
};

/// Owns a handle, or nothing. Indices are int32_t or int64_t.
class Tensor {
public:
  Tensor() = default;
  explicit Tensor(spcc_tensor *handle) noexcept : handle(handle) {}
  Tensor(Tensor &&other) noexcept : handle(other.release()) {}
  Tensor &operator=(Tensor other) noexcept {
    std::swap(handle, other.handle);
    return *this;
  }
  ~Tensor() { spcc_tensor_free(handle); }

  // A view reads the caller's arrays, which must outlive it; copy() gives one that does not.

  template <typename T, typename Index>
  static Tensor viewCsr(int64_t rows, int64_t columns, const Index *positions,
                        const Index *coordinates, const T *values) {
    return make(byWidth<Index>(spcc_tensor_view_csr, spcc_tensor_view_csr64), elementOf<T>(), rows,
                columns, positions, coordinates, values);
  }
  template <typename T, typename Index>
  static Tensor viewCsc(int64_t rows, int64_t columns, const Index *positions,
                        const Index *coordinates, const T *values) {
    return make(byWidth<Index>(spcc_tensor_view_csc, spcc_tensor_view_csc64), elementOf<T>(), rows,
                columns, positions, coordinates, values);
  }
  template <typename T, typename Index>
  static Tensor viewCoo(int64_t rows, int64_t columns, int64_t count, const Index *rowCoordinates,
                        const Index *columnCoordinates, const T *values) {
    return make(byWidth<Index>(spcc_tensor_view_coo, spcc_tensor_view_coo64), elementOf<T>(), rows,
                columns, count, rowCoordinates, columnCoordinates, values);
  }
  template <typename T>
  static Tensor viewDense(const std::vector<int64_t> &shape, const T *values) {
    return make(spcc_tensor_view_dense, elementOf<T>(), static_cast<int32_t>(shape.size()),
                shape.data(), values);
  }
  static Tensor read(const std::string &path, const spcc_tensor_type &type) {
    return make(spcc_tensor_read, path.c_str(), &type);
  }

  Tensor convert(const spcc_tensor_type &to) const {
    return make(spcc_tensor_convert, handle, &to);
  }
  Tensor copy() const { return convert(type()); }
  void write(const std::string &path) const { check(spcc_tensor_write(handle, path.c_str())); }

  void freeze() { check(spcc_tensor_freeze(handle)); }
  template <typename T> void setValues(const T *values) {
    expect<T>();
    check(spcc_tensor_set_values(handle, values));
  }

  const spcc_tensor_type &type() const {
    const spcc_tensor_type *own = spcc_tensor_get_type(handle);
    check(own ? SPCC_OK : SPCC_INVALID_ARGUMENT);
    return *own;
  }
  std::vector<int64_t> shape() const { return {type().shape, type().shape + type().rank}; }
  int64_t valueCount() const { return spcc_tensor_value_count(handle); }

  /// In storage order.
  template <typename T> const T *values() const { return get<T>(spcc_tensor_get_values); }
  template <typename T> const T *dense() const { return get<T>(spcc_tensor_get_dense); }
  template <typename T, typename Index = int32_t> Compressed<T, Index> csr() const {
    return compressed<T, Index>(byWidth<Index>(spcc_tensor_get_csr, spcc_tensor_get_csr64));
  }
  template <typename T, typename Index = int32_t> Compressed<T, Index> csc() const {
    return compressed<T, Index>(byWidth<Index>(spcc_tensor_get_csc, spcc_tensor_get_csc64));
  }
  template <typename T, typename Index = int32_t> Triplets<T, Index> coo() const {
    Triplets<T, Index> arrays{};
    arrays.values = get<T>(byWidth<Index>(spcc_tensor_get_coo, spcc_tensor_get_coo64),
                           &arrays.count, &arrays.rowCoordinates, &arrays.columnCoordinates);
    return arrays;
  }

  /// To pass as an argument.
  spcc_tensor *get() const noexcept { return handle; }
  /// To pass as a result, which reuses the memory of the one before.
  spcc_tensor **result() noexcept { return &handle; }
  spcc_tensor *release() noexcept { return std::exchange(handle, nullptr); }
  explicit operator bool() const noexcept { return handle != nullptr; }

private:
  template <typename Index, typename Narrow, typename Wide>
  static auto byWidth(Narrow narrow, Wide wide) {
    return std::get<sizeof(Index) == sizeof(int64_t)>(std::pair(narrow, wide));
  }

  template <typename Function, typename... Arguments>
  static Tensor make(Function function, Arguments... arguments) {
    Tensor tensor;
    check(function(arguments..., tensor.result()));
    return tensor;
  }

  template <typename T> void expect() const {
    if (type().element != elementOf<T>())
      throw std::invalid_argument("the tensor's values are of another type");
  }

  template <typename T, typename Function, typename... Outputs>
  const T *get(Function function, Outputs... outputs) const {
    expect<T>();
    const void *found = nullptr;
    check(function(handle, outputs..., &found));
    return static_cast<const T *>(found);
  }

  template <typename T, typename Index, typename Function>
  Compressed<T, Index> compressed(Function function) const {
    Compressed<T, Index> arrays{};
    arrays.values = get<T>(function, &arrays.positions, &arrays.coordinates);
    return arrays;
  }

  spcc_tensor *handle = nullptr;
};

} // namespace spcc

#endif
