#include "runtime/convert/Convert.h"

#include "runtime/convert/Expansion.h"
#include "runtime/convert/Recode.h"

namespace spcc::rt {

TensorPtr convert(const Tensor &source, const Type &format, const Tensor *donor) {
  Type type = format;
  type.element = source.type.element;
  if (source.order != Order::Canonical || !haveSameLevels(source.type, type)) {
    Expansion expansion(source);
    const Entries *entries = expansion.expand();
    return entries ? build(type, source.sizes(), *entries, donor) : nullptr;
  }
  TensorPtr tensor = Tensor::make(type, source.sizes());
  if (!tensor || !recodePattern(*tensor, source, donor))
    return nullptr;
  tensor->borrowArray(Tensor::kValues, source.spec.values);
  return tensor->copyArray(Tensor::kValues, donor) ? std::move(tensor) : nullptr;
}

} // namespace spcc::rt
