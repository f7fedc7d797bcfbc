#include "passes/sparsify/loops/tasks/Unions.h"

#include "passes/sparsify/loops/schedule/Access.h"
#include "passes/sparsify/plan/Expression.h"
#include "runtime/Abi.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::loops {

/// The `stored` ops that a condition is the union of. False if it has other terms.
static bool collectTerms(Value condition, SmallVector<StoredOp> &terms) {
  if (auto either = condition.getDefiningOp<arith::OrIOp>())
    return collectTerms(either.getLhs(), terms) && collectTerms(either.getRhs(), terms);
  return terms.emplace_back(condition.getDefiningOp<StoredOp>()) != nullptr;
}

bool canUniteOperands(ComputeOp map) {
  SmallVector<StoredOp> terms;
  if (!map.isMap() || !collectTerms(map.getStore().getWhere(), terms) || terms.size() < 2)
    return false;
  FormatAttr format = formatOf(map.getResult(0).getType());
  return format && isRows(format) && format.getPositionWidth() == 32 &&
         format.getCoordinateWidth() == 32 && map.getVariables().size() == map.getSizes().size() &&
         storesInOrder(map, dimensionOrder(format)) && llvm::all_of(terms, [&](StoredOp term) {
           return formatOf(patternOf(term.getTensor()).getType()) == format &&
                  formatOf(term.getTensor().getType()) == format &&
                  llvm::equal(term.getCoordinates(), map.getStore().getCoordinates());
         });
}

/// Points the references to one side's pattern at the union.
static void moveOnto(TileBuilder &builder, ComputeOp map, Value pattern, Value united,
                     int64_t side) {
  Values cell = map.getStore().getCoordinates();
  DenseMap<Value, Value> spread;
  for (Operation *op : sparseReferences(map)) {
    Value tensor = op->getOperand(0);
    if (patternOf(tensor) != pattern || !llvm::equal(op->getOperands().drop_front(), cell) ||
        formatOf(tensor.getType()) != formatOf(united.getType()) || op->use_empty())
      continue;
    if (isa<StoredOp>(op)) {
      Builder inside(op->getLoc(), op);
      Value sides = inside.read(united, cell);
      Value bit = inside.both(sides, inside.number(sides.getType(), side));
      op->getResult(0).replaceAllUsesWith(inside.unequal(bit, inside.zero(bit.getType())));
      op->erase();
      continue;
    }
    Value &copy = spread[tensor];
    if (!copy) {
      copy = builder.make<AllocOp>(tensor.getType(), map.getSizes(), united);
      builder.call("spcc_rt_spread", nullptr,
                   {builder.make<HandleOp>(tensor), builder.make<HandleOp>(united),
                    builder.index(side), builder.make<ValuesOp>(copy)});
    }
    op->setOperand(0, copy);
  }
}

void uniteOperands(TileBuilder &builder, ComputeOp map) {
  SmallVector<StoredOp> terms;
  StoreOp store = map.getStore();
  collectTerms(store.getWhere(), terms);
  llvm::SmallSetVector<Value, 4> patterns;
  for (StoredOp term : terms)
    patterns.insert(patternOf(term.getTensor()));

  Builder inside(map.getLoc(), map.getContext());
  inside.setInsertionPointToStart(&map.getBody().front());
  Value united = patterns.front();
  Value where = store.getWhere();
  where.replaceAllUsesWith(inside.boolean(true));
  plan::eraseDeadCode(map);
  for (Value next : patterns.getArrayRef().drop_front()) {
    Value earlier = united;
    united = builder
                 .make<RoutineOp>(tensorTypeOf(map.getResult(0)).clone(builder.getI8Type()),
                                  "spcc_rt_unite", ValueRange{earlier, next}, map.getSizes())
                 .getResult(0);
    moveOnto(builder, map, earlier, united, rt::kLeftSide);
    moveOnto(builder, map, next, united, rt::kRightSide);
  }
  inside.setInsertionPoint(store);
  store.getWhereMutable().assign(inside.make<StoredOp>(united, store.getCoordinates()));
}

} // namespace spcc::loops
