// Every transform is a series of complex ones in f64, each along one dimension.
#include "passes/sparsify/import/ops/Lowerings.h"

using namespace mlir;

namespace spcc::import {
namespace {

Value transform(Importer &b, Value tensor, int64_t dimension, bool isInverse) {
  tensor = b.dense(tensor);
  Values sizes = b.sizes(tensor);
  Values arguments{tensor, b.product(ValueRange(sizes).take_front(dimension)), sizes[dimension],
                   b.product(ValueRange(sizes).drop_front(dimension + 1)), b.boolean(isInverse)};
  return b.make<kernel::RoutineOp>(tensor.getType(), "spcc_rt_fft", arguments, sizes).getResult(0);
}

/// The number of frequencies that determine the transform of `length` real numbers.
int64_t halfLength(int64_t length) { return length == 0 ? 0 : (length / 2) + 1; }

Value dropUpperHalf(Importer &b, Value tensor, int64_t length) {
  Values sizes = b.sizes(tensor);
  sizes.back() = b.index(halfLength(length));
  return b.tabulateOne(sizes, [&](ValueRange point) {
    Values source(point);
    source.back() = strided(b, point.back(), sizes.back(), b.index(length), b.index(0), b.index(1));
    return b.read(tensor, source);
  });
}

/// Frequency `length - k` of real numbers is the conjugate of frequency `k`.
Value restoreUpperHalf(Importer &b, Value tensor, int64_t length) {
  Values sizes = b.sizes(tensor);
  sizes.back() = b.index(length);
  return b.tabulateOne(sizes, [&](ValueRange point) {
    Values source(point);
    Value mirrored = b.subtract(sizes.back(), point.back());
    source.back() = b.minimum(point.back(), mirrored);
    Value element = b.read(tensor, source);
    return b.select(b.less(mirrored, point.back()), conjugate(b, element), element);
  });
}

} // namespace

Values lower(Importer &b, hlo::FftOp op) {
  bool isInverse = op.getFftType().starts_with("I");
  bool isReal = op.getFftType().ends_with("RFFT");
  Type wide = ComplexType::get(b.getF64Type());
  Value tensor =
      b.convertElements(b.imported(op.getOperand()), hlo::elementOf(op.getOperand()), wide);
  int64_t last = hlo::rankOf(op) - 1;
  int64_t first = last + 1 - std::ssize(op.getFftLength());
  int64_t length = op.getFftLength().back();
  if (isReal)
    b.agree(b.size(tensor, last), b.index(isInverse ? halfLength(length) : length),
            "the last size and the one that fft_length implies");
  if (!isInverse)
    tensor = transform(b, tensor, last, isInverse);
  if (isReal && !isInverse)
    tensor = dropUpperHalf(b, tensor, length);
  for (int64_t dimension : llvm::seq(first, last))
    tensor = transform(b, tensor, dimension, isInverse);
  if (isReal && isInverse)
    tensor = restoreUpperHalf(b, tensor, length);
  if (isInverse)
    tensor = transform(b, tensor, last, isInverse);
  return {b.convertElements(tensor, wide, hlo::elementOf(op))};
}

} // namespace spcc::import
