// Values enter and leave regions in dense types; the plan chooses their formats.
#include "passes/sparsify/import/ops/Lowerings.h"

using namespace mlir;

namespace spcc::import {
namespace {

Values conformAll(Importer &b, Values values, TypeRange types) {
  for (auto [value, type] : llvm::zip_equal(values, types))
    value = b.conform(value, importedType(type));
  return values;
}

Values branch(Importer &b, Region &region) {
  return conformAll(b, b.inlineRegion(region, {}), region.getParentOp()->getResultTypes());
}

/// Halves the branches, so that many do not nest deeply. An index out of range takes the last.
Values choose(Importer &b, Value index, MutableArrayRef<Region> branches, int64_t first) {
  if (branches.size() == 1)
    return branch(b, branches.front());
  int64_t half = std::ssize(branches) / 2;
  return b.ifElse(
      b.inRange(index, b.number(index.getType(), first + half)),
      [&] { return choose(b, index, branches.take_front(half), first); },
      [&] { return choose(b, index, branches.drop_front(half), first + half); });
}

} // namespace

Values lower(Importer &b, hlo::IfOp op) {
  return b.ifElse(
      b.imported(op.getPred()), [&] { return branch(b, op.getTrueBranch()); },
      [&] { return branch(b, op.getFalseBranch()); });
}

Values lower(Importer &b, hlo::CaseOp op) {
  return choose(b, b.imported(op.getIndex()), op.getBranches(), 0);
}

Values lower(Importer &b, hlo::WhileOp op) {
  auto types = op.getBody().getArgumentTypes();
  return b.whileLoop(
      conformAll(b, b.imported(op.getInits()), types),
      [&](ValueRange state) { return b.inlineRegion(op.getCond(), state).front(); },
      [&](ValueRange state) { return conformAll(b, b.inlineRegion(op.getBody(), state), types); });
}

} // namespace spcc::import
