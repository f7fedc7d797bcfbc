#include "passes/sparsify/plan/Expression.h"
#include "passes/sparsify/plan/Passes.h"

#include "llvm/ADT/ScopedHashTable.h"

using namespace mlir;

namespace spcc::plan {

#define GEN_PASS_DEF_MERGECOMMONCODE
#include "passes/sparsify/plan/Passes.h.inc"

namespace {

struct Expression {
  Operation *op;
  unsigned hash;

  static Expression of(Operation *root) {
    auto hashOutside = [&](Value value) {
      Operation *owner = value.getParentBlock()->getParentOp();
      return root->isAncestor(owner) ? llvm::hash_code(0) : hash_value(value);
    };
    llvm::hash_code hash = 0;
    root->walk([&](Operation *op) {
      hash = llvm::hash_combine(hash, OperationEquivalence::computeHash(
                                          op, hashOutside, OperationEquivalence::ignoreHashValue,
                                          OperationEquivalence::IgnoreLocations));
    });
    return {root, static_cast<unsigned>(hash)};
  }

  static Expression getEmptyKey() { return {DenseMapInfo<Operation *>::getEmptyKey(), 0}; }
  static Expression getTombstoneKey() { return {DenseMapInfo<Operation *>::getTombstoneKey(), 0}; }
  static unsigned getHashValue(Expression expression) { return expression.hash; }
  static bool isEqual(Expression left, Expression right) {
    return left.op == right.op || (left.hash == right.hash && left.hash != 0 &&
                                   OperationEquivalence::isEquivalentTo(
                                       left.op, right.op, OperationEquivalence::IgnoreLocations));
  }
};

using Known = llvm::ScopedHashTable<Expression, Operation *, Expression>;

} // namespace

static void mergeIn(Operation *root, Known &known) {
  for (Region &region : root->getRegions()) {
    Known::ScopeTy scope(known);
    for (Operation &op : llvm::make_early_inc_range(region.getOps())) {
      mergeIn(&op, known);
      if (op.getNumResults() == 0 || !isMemoryEffectFree(&op))
        continue;
      Expression expression = Expression::of(&op);
      if (Operation *earlier = known.lookup(expression)) {
        op.replaceAllUsesWith(earlier);
        op.erase();
      } else {
        known.insert(expression, &op);
      }
    }
  }
}

void mergeCommonCode(Operation *root) {
  Known known;
  mergeIn(root, known);
  eraseDeadCode(root);
}

namespace {

struct MergeCommonCodePass : impl::MergeCommonCodeBase<MergeCommonCodePass> {
  void runOnOperation() override { mergeCommonCode(getOperation()); }
};

} // namespace
} // namespace spcc::plan
