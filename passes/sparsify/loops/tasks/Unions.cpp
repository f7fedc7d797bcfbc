#include "passes/sparsify/loops/tasks/Unions.h"

#include "passes/sparsify/loops/tasks/Stage.h"
#include "passes/sparsify/loops/tasks/Threads.h"
#include "passes/sparsify/plan/Expression.h"
#include "runtime/Abi.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::loops {
namespace {

/// In entries.
constexpr int64_t kPiece = 1024;

/// The `stored` ops that a condition is the union of. False if it has other terms.
bool collectTerms(Value condition, SmallVector<StoredOp> &terms) {
  if (auto either = condition.getDefiningOp<arith::OrIOp>())
    return collectTerms(either.getLhs(), terms) && collectTerms(either.getRhs(), terms);
  return terms.emplace_back(condition.getDefiningOp<StoredOp>()) != nullptr;
}

/// The union of two patterns, onto which a map's references to them move.
class Union {
public:
  Union(TileBuilder &builder, ComputeOp map, Value left, Value right, int64_t result)
      : builder(builder), map(map) {
    Type type = tensorTypeOf(map.getResult(0)).clone(builder.getI8Type());
    united = builder.make<OwnOp>(
        type, builder.call("spcc_rt_unite", builder.pointerType(),
                           {builder.context(), builder.descriptor(type), handleOf(left),
                            handleOf(right), builder.index(result)}));
    moveReferences(left, rt::kLeftSide);
    moveReferences(right, rt::kRightSide);
  }

  Value pattern() const { return united; }

  void fillCopies() {
    inPieces(
        builder.doubleOf(0),
        [&](Value copy, Value position) {
          return builder.at(builder.make<ValuesOp>(copy), getElementTypeOrSelf(copy), position);
        },
        nullptr);
  }

  /// Runs a flat stage on pieces of the copies, which then need not exist.
  void runWithoutCopies(Stage &stage) {
    stage.sink->prepare(nullptr);
    DenseMap<Value, Value> origins;
    auto onStack = [&](Value copy, Value position) {
      Type element = getElementTypeOrSelf(copy);
      Value piece = builder.stack(VectorType::get(kLineBytes, builder.getI8Type()),
                                  kPiece * TileBuilder::byteSize(element) / kLineBytes);
      origins[copy] = builder.at(piece, element, builder.subtract(builder.index(0), position));
      return piece;
    };
    inPieces(cyclesOf(builder, stage.plain, map), onStack,
             [&](Value chunk, Value worker, Share piece) {
               stage.build(chunk, worker, [&] { return piece; });
             });
    map->replaceAllUsesWith(stage.sink->finish());
    map.erase();
    for (auto [copy, origin] : origins) {
      for (Operation *values : llvm::make_early_inc_range(copy.getUsers())) {
        values->getResult(0).replaceAllUsesWith(origin);
        values->erase();
      }
      copy.getDefiningOp()->erase();
    }
  }

private:
  /// An operand's values on the union, with zeros between.
  struct Copy {
    Value source;
    int64_t side;
    Value tensor;
  };

  Value handleOf(Value tensor) { return builder.make<HandleOp>(tensor); }

  void moveReferences(Value pattern, int64_t side) {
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
        copies.push_back({tensor, side, copy});
      }
      op->setOperand(0, copy);
    }
  }

  Value callFor(const Copy &copy, StringRef callee, ValueRange rest) {
    Values arguments{handleOf(copy.source), handleOf(united), builder.index(copy.side)};
    llvm::append_range(arguments, rest);
    return builder.call(callee, builder.getIndexType(), arguments);
  }

  /// A task that spreads each piece of each copy to its `target`. `use` may follow, in `cycles`.
  void inPieces(Value cycles, function_ref<Value(Value copy, Value position)> target,
                function_ref<void(Value chunk, Value worker, Share piece)> use) {
    Value entries = builder.make<ValueCountOp>(united);
    Value spreading =
        builder.toDouble(builder.multiply(entries, builder.index(std::ssize(copies))));
    Value chunks = chunksForWork(builder, builder.fold<arith::AddFOp>(cycles, spreading), 1);
    inParallel(builder, chunks, [&](Value chunk, Value worker) {
      Share share = evenShare(builder, entries, kPiece, chunk, chunks);
      Value end = builder.minimum(share.end, entries);
      auto piece = [&](Value position, ValueRange taken) {
        Value count = builder.minimum(builder.subtract(end, position), builder.index(kPiece));
        Values next;
        for (auto [copy, own] : llvm::zip(copies, taken))
          next.push_back(callFor(copy, "spcc_rt_spread",
                                 {position, count, own, target(copy.tensor, position)}));
        if (use)
          use(chunk, worker, {map.getVariables().front(), position, builder.add(position, count)});
        return next;
      };
      Values taken = llvm::map_to_vector(copies, [&](const Copy &copy) {
        return callFor(copy, "spcc_rt_count_side", share.begin);
      });
      builder.forLoop(share.begin, end, builder.index(kPiece), taken, piece);
    });
  }

  TileBuilder &builder;
  ComputeOp map;
  Value united;
  SmallVector<Copy> copies;
};

} // namespace

Values patternsToUnite(ComputeOp map) {
  SmallVector<StoredOp> terms;
  FormatAttr format = formatOf(map.getResult(0).getType());
  if (!map.isMap() || !collectTerms(map.getStore().getWhere(), terms) || !format ||
      !isRows(format) || format.getPositionWidth() != 32 || format.getCoordinateWidth() != 32 ||
      map.getVariables().size() != map.getSizes().size() ||
      !storesInOrder(map, dimensionOrder(format)))
    return {};
  llvm::SmallSetVector<Value, 4> patterns;
  for (StoredOp term : terms) {
    Value pattern = patternOf(term.getTensor());
    if (formatOf(pattern.getType()) != format || formatOf(term.getTensor().getType()) != format ||
        !llvm::equal(term.getCoordinates(), map.getStore().getCoordinates()))
      return {};
    patterns.insert(pattern);
  }
  return terms.size() < 2 ? Values() : Values(patterns.getArrayRef());
}

bool uniteOperands(TileBuilder &builder, ComputeOp map, ValueRange patterns) {
  StoreOp store = map.getStore();
  Builder inside(map.getLoc(), map.getContext());
  inside.setInsertionPointToStart(&map.getBody().front());
  store.getWhere().replaceAllUsesWith(inside.boolean(true));
  plan::eraseDeadCode(map);

  Value united = patterns.front();
  std::optional<Union> latest;
  for (Value next : patterns.drop_front()) {
    if (latest)
      latest->fillCopies();
    int64_t result = next == patterns.back() ? resultNumberOf(map.getResult(0)) : rt::kNoResult;
    united = latest.emplace(builder, map, united, next, result).pattern();
  }
  inside.setInsertionPoint(store);
  store.getWhereMutable().assign(inside.make<StoredOp>(united, store.getCoordinates()));
  if (!latest)
    return false;

  Stage stage(builder, map, [&](Schedule &schedule) { return createArraySink(builder, schedule); });
  bool isFlat = stage.plain.flatAccess(map) && stage.plain.accesses.size() == 1;
  if (isFlat)
    latest->runWithoutCopies(stage);
  else
    latest->fillCopies();
  return isFlat;
}

} // namespace spcc::loops
