#include "passes/sparsify/plan/SparseControlFlow.h"

#include "passes/sparsify/kernel/Combiner.h"
#include "passes/sparsify/plan/Estimates.h"
#include "passes/sparsify/plan/Inline.h"
#include "passes/sparsify/plan/SparseKernels.h"
#include "passes/sparsify/plan/SparseValues.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::plan {

static Value sourceOf(Value value) {
  return isa<TensorType>(value.getType()) ? sparseSourceOf(value) : nullptr;
}

/// Zeros can cross an edge in either form.
static bool isAllZeros(Value value) {
  ComputeOp map = mapOf(value);
  return map && !map.getSizes().empty() && map.getNumResults() == 1 &&
         isZero(map.getStore().getValues()[0]);
}

static bool canCrossSparse(Value value) {
  Value source = sourceOf(value);
  return source ? hasImplicitZeros(source) : isAllZeros(value);
}

/// As an identity matrix is, which starts a loop over a matrix's powers.
static bool isComputedPattern(Value value) {
  ComputeOp map = mapOf(value);
  return sourceOf(value) || (map && collect<ReadOp>(map).empty() && !collect<BandOp>(map).empty());
}

static Type edgeType(Value dense) {
  Value source = sourceOf(dense);
  return sparseType(tensorTypeOf(dense), source ? entryCount(source) : 0);
}

static void sendSparse(OpOperand &operand, Type type) {
  Value sparse = asSparse(operand.getOwner(), operand.get());
  operand.set(
      Builder(operand.getOwner()->getLoc(), operand.getOwner()).make<ConvertOp>(type, sparse));
}

static void receiveSparse(Value value, Type type) {
  auto uses = llvm::to_vector(llvm::make_pointer_range(value.getUses()));
  Type dense = value.getType();
  value.setType(type);
  Builder builder(value.getLoc(), value.getContext());
  builder.setInsertionPointAfterValue(value);
  Value standIn = standInFor(builder, value, dense);
  for (OpOperand *use : uses)
    use->set(standIn);
}

static void sparsify(scf::IfOp branch) {
  for (Region &side : branch->getRegions())
    for (Block &block : side)
      sparsify(block);
  for (OpResult result : branch.getResults()) {
    std::array sides{&branch.thenYield()->getOpOperand(result.getResultNumber()),
                     &branch.elseYield()->getOpOperand(result.getResultNumber())};
    auto *sparse = llvm::find_if(sides, [](OpOperand *side) { return sourceOf(side->get()); });
    if (sparse == sides.end() || !canCrossSparse(sides[0]->get()) ||
        !canCrossSparse(sides[1]->get()))
      continue;
    Type type = edgeType((*sparse)->get());
    for (OpOperand *side : sides)
      sendSparse(*side, type);
    receiveSparse(result, type);
  }
}

/// Assumes that the `carried` values stay sparse. Clears those that do not.
static bool trySparsify(scf::WhileOp loop, BitVector &carried) {
  for (unsigned number : carried.set_bits())
    receiveSparse(loop.getBeforeArguments()[number], edgeType(loop.getInits()[number]));
  sparsify(*loop.getBeforeBody());
  SmallVector<std::pair<Value, Type>> results;
  for (auto [operand, argument, result] : llvm::zip(loop.getConditionOp().getArgsMutable(),
                                                    loop.getAfterArguments(), loop.getResults())) {
    if (!sourceOf(operand.get()) || !canCrossSparse(operand.get()))
      continue;
    Type type = edgeType(operand.get());
    sendSparse(operand, type);
    receiveSparse(argument, type);
    results.emplace_back(result, type);
  }
  sparsify(*loop.getAfterBody());

  BitVector assumed = carried;
  for (unsigned number : assumed.set_bits())
    carried[number] = canCrossSparse(loop.getYieldOp().getOperand(number));
  if (carried != assumed)
    return false;
  for (unsigned number : carried.set_bits()) {
    Type type = loop.getBeforeArguments()[number].getType();
    sendSparse(loop->getOpOperand(number), type);
    sendSparse(loop.getYieldOp()->getOpOperand(number), type);
  }
  for (auto [result, type] : results)
    result.setType(type);
  return true;
}

static void sparsify(scf::WhileOp loop) {
  BitVector carried;
  bool readsSparse =
      llvm::any_of(collect<ReadOp>(loop), [](ReadOp read) { return sourceOf(read.getTensor()); });
  for (Value init : loop.getInits()) {
    bool isHuge = isa<TensorType>(init.getType()) && cellCount(init.getType()) > kHugeCells;
    carried.push_back((canCrossSparse(init) && (sourceOf(init) || isHuge)) ||
                      (isHuge && readsSparse && isComputedPattern(init)));
  }
  // Each attempt works on a copy, since a failed one cannot be undone.
  OpBuilder builder(loop);
  auto attempt = cast<scf::WhileOp>(builder.clone(*loop));
  while (!trySparsify(attempt, carried)) {
    attempt.erase();
    attempt = cast<scf::WhileOp>(builder.clone(*loop));
  }
  for (auto [old, result] : llvm::zip(loop.getResults(), attempt.getResults())) {
    Type type = result.getType();
    result.setType(old.getType());
    old.replaceAllUsesWith(result);
    if (type != old.getType())
      receiveSparse(result, type);
  }
  loop.erase();
}

void sparsify(Block &block) {
  for (Operation *op : llvm::to_vector(llvm::make_pointer_range(block)))
    TypeSwitch<Operation *>(op).Case<ComputeOp, ConvertOp, scf::IfOp, scf::WhileOp>(
        [](auto typed) { sparsify(typed); });
}

} // namespace spcc::plan
