#include "passes/sparsify/loops/tasks/Reshapes.h"

#include "passes/sparsify/kernel/Builder.h"
#include "passes/sparsify/kernel/Dependencies.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::loops {

/// The variables whose row-major offset a reference has. Any other coordinate gives a null.
static Values countersOf(const Reference &reference) {
  Values counters;
  for (const Digit &digit : digitsOf(reference))
    if (!digit.size || !isOneInteger(digit.size))
      counters.push_back(isVariable(digit.coordinate) ? digit.coordinate : nullptr);
  return counters;
}

AllocOp reshapedTensor(ComputeOp map) {
  StoreOp store = map.getStore();
  auto read = store.getValues()[0].getDefiningOp<ReadOp>();
  auto source = read ? read.getTensor().getDefiningOp<AllocOp>() : nullptr;
  if (!source || !map.isMap() || map.getNumResults() != 1 || read.getGuarded() ||
      !matchPattern(store.getWhere(), m_One()) || source->getBlock() != map->getBlock())
    return nullptr;
  Value result = map.getResult(0);
  auto isPlain = [](Value tensor) {
    return !isSparse(tensor) && tensorTypeOf(tensor).hasStaticShape();
  };
  bool isCopy =
      isPlain(source) && isPlain(result) &&
      tensorTypeOf(source).getNumElements() == tensorTypeOf(result).getNumElements() &&
      countersOf({source, read.getCoordinates()}) == countersOf({result, store.getCoordinates()});
  auto isDone = [&](Operation *user) { return user == read || isa<ValuesOp>(user); };
  return isCopy && llvm::all_of(source->getUsers(), isDone) ? source : nullptr;
}

Value takeOver(ComputeOp map, AllocOp reshaped) {
  kernel::Builder builder(reshaped.getLoc(), reshaped);
  Value result =
      builder.make<AllocOp>(map.getResult(0).getType(), builder.sizes(map.getResult(0)), nullptr);
  reshaped.replaceAllUsesWith(result);
  reshaped.erase();
  return result;
}

} // namespace spcc::loops
