#include "passes/sparsify/explain/Names.h"

#include "passes/sparsify/kernel/Dependencies.h"
#include "passes/sparsify/kernel/Spelling.h"

#include <set>

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::explain {

Names::Names(func::FuncOp function) {
  for (OpOperand &result : function.front().getTerminator()->getOpOperands())
    known[result.get()] = fmt::format("result{}", result.getOperandNumber());
  for (BlockArgument argument : function.getArguments())
    known[argument] = fmt::format("arg{}", argument.getArgNumber());
}

std::string Names::tensor(Value value) {
  std::string &name = known[value];
  if (name.empty())
    name = fmt::format("t{}", ++temporaries);
  return name;
}

std::string Names::size(Value value) {
  if (std::optional number = getConstantIntValue(value))
    return std::to_string(*number);
  auto size = value.getDefiningOp<SizeOp>();
  return size ? fmt::format("dim({}, {})", tensor(size.getTensor()), size.getDimension()) : "?";
}

std::string Names::variable(Value value) {
  constexpr StringLiteral kLetters = "ijklmnpqrsuvw";
  size_t depth = cast<BlockArgument>(value).getArgNumber();
  for (Operation *op = Nest::of(value)->getParentOp(); op; op = op->getParentOp())
    depth += isa<ComputeOp, ReduceOp>(op) ? Nest(op).variables().size() : 0;
  return depth < kLetters.size() ? std::string(1, kLetters[depth]) : fmt::format("i{}", depth);
}

std::string Names::reference(Operation *op) {
  auto coordinates = llvm::map_to_vector(op->getOperands().drop_front(), [&](Value coordinate) {
    if (getConstantIntValue(coordinate))
      return size(coordinate);
    return isVariable(coordinate) ? variable(coordinate) : "_";
  });
  return tensor(op->getOperand(0)) + "[" + llvm::join(coordinates, ", ") + "]";
}

std::string describeType(Type tensorType) {
  auto type = cast<RankedTensorType>(tensorType);
  std::string text = describeSizes(type.getShape());
  llvm::raw_string_ostream out(text);
  out << (type.getRank() == 0 ? "one " : " ") << type.getElementType();
  if (FormatAttr format = formatOf(type))
    out << ", " << describeLevels(format);
  return text;
}

std::string describeLines(Operation *op) {
  std::set<unsigned> lines;
  op->walk([&](Operation *inner) {
    auto place = inner->getLoc()->findInstanceOf<FileLineColLoc>();
    if (place && !inner->hasTrait<OpTrait::ConstantLike>())
      lines.insert(place.getLine());
  });
  SmallVector<std::string> runs;
  for (unsigned first : lines) {
    if (lines.contains(first - 1))
      continue;
    unsigned last = first;
    while (lines.contains(last + 1))
      ++last;
    runs.push_back(first == last ? std::to_string(first) : fmt::format("{}-{}", first, last));
  }
  return (lines.size() == 1 ? "line " : "lines ") + llvm::join(runs, ", ");
}

} // namespace spcc::explain
