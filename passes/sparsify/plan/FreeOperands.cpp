#include "passes/sparsify/plan/FreeOperands.h"

#include "passes/sparsify/plan/Bands.h"
#include "passes/sparsify/plan/Constants.h"
#include "passes/sparsify/plan/Inline.h"
#include "passes/sparsify/plan/Remap.h"
#include "passes/sparsify/plan/SparseValues.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::plan {

static bool isSmall(ComputeOp map) {
  constexpr size_t kFewOps = 24;
  return !hasReduction(map) && !isSparse(map.getResult(0)) &&
         llvm::hasNItemsOrLess(map.getBody().front(), kFewOps);
}

bool isIndexArithmetic(ComputeOp map) { return isSmall(map) && collect<ReadOp>(map).empty(); }

/// Whether a dense map is no more than a name for an expression.
static bool isFree(ComputeOp map, ReadOp read) {
  if (map->hasAttr(kStandInAttr) || isIndexArithmetic(map))
    return true;
  return isSmall(map) && (isView(map) || scalesSparseConstant(map)) && !breaksReshape(map, read);
}

/// Whether a small map is made of smaller tensors alone, as `u[i] * v[j] / total` is.
static bool isOuterProduct(ComputeOp map, unsigned depth = 0) {
  constexpr unsigned kDeepest = 3;
  return map && isSmall(map) && map.getVariables().size() > 1 && depth < kDeepest &&
         llvm::all_of(
             collect<ReadOp>(map),
             [&](ReadOp read) {
               return !spans(read, map) || isOuterProduct(mapOf(read.getTensor()), depth + 1);
             });
}

/// Beside a pattern, such a map can be part of a background.
static void inlineOuterProducts(ComputeOp kernel) {
  for (bool isDone = false; !std::exchange(isDone, true);)
    for (ReadOp read : collect<ReadOp>(kernel))
      if (isInPlainKernel(read) && !read.getGuarded() && spans(read, kernel) &&
          !read->getParentOfType<ReduceOp>() && isOuterProduct(mapOf(read.getTensor()))) {
        inlineAt(read);
        isDone = false;
      }
}

void inlineFreeOperands(ComputeOp kernel) {
  for (ReadOp read : collect<ReadOp>(kernel))
    if (ComputeOp map = mapOf(read.getTensor()); map && isInPlainKernel(read) && isFree(map, read))
      inlineAt(read);
  if (hasPatterns(kernel))
    inlineOuterProducts(kernel);
  dropIdleSelects(kernel);
  recognizeBands(kernel);
  remapSparseReferences(kernel);
  eraseDeadCode(kernel);
}

} // namespace spcc::plan
