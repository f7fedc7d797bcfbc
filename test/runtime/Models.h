// Stand-ins for generated code, written against the same contract.
#pragma once

#include "runtime/Abi.h"
#include "test/runtime/Support.h"

#include <memory>

namespace spcc::test {

struct Port {
  Shape shape;
  Format format;
  spcc_element element = SPCC_F32;
};

class Model {
public:
  Model(const std::vector<Port> &arguments, const std::vector<Port> &results, rt::Body body)
      : Model(arguments, results, {{"", body}}) {}
  Model(const std::vector<Port> &arguments, const std::vector<Port> &results,
        std::vector<rt::Variant> bodies);

  template <typename... Pointers> spcc_status operator()(Pointers... pointers) const {
    std::array<const void *, sizeof...(Pointers)> parameters = {
        static_cast<const void *>(pointers)...};
    return rt::spcc_rt_call(&function, const_cast<void *const *>(parameters.data()));
  }

private:
  std::vector<std::unique_ptr<Type>> types;
  std::vector<const spcc_tensor_type *> typePointers;
  std::vector<rt::Variant> variants;
  rt::Body chosen = nullptr;
  rt::Function function;
};

inline spcc_tensor *handleIn(void *const *slots, int i) {
  return static_cast<spcc_tensor *>(slots[i]);
}
inline const rt::Specifier &specifierOf(const void *tensor) {
  return *static_cast<const rt::Specifier *>(tensor);
}
inline Port anyMatrix(const Format &format) { return {{SPCC_DYNAMIC, SPCC_DYNAMIC}, format}; }

/// y = A x for an n x n CSR matrix, a chunk for each worker.
Model spmv(int64_t n);

/// 2 A, on the pattern of A. Fails a check, after writing, if a value is 13.
Model twice();

/// The values of A that are above 4, built by rows in three chunks.
Model keepLarge(const Format &result = kCsr);

/// A plus its transpose, built as a list in three chunks.
Model symmetrize(const Format &result);

/// The type of the running model's first result.
const spcc_tensor_type *resultType(rt::Context *context);

} // namespace spcc::test
