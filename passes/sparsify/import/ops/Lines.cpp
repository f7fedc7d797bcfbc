#include "passes/sparsify/import/ops/Lines.h"

#include "passes/sparsify/import/Coordinates.h"

using namespace mlir;

namespace spcc::import {

Lines::Lines(Importer &b, ValueRange sizes, int64_t dimension)
    : b(b), sizes(sizes), dimension(dimension),
      otherSizes(pick(sizes, hlo::otherDimensions(std::ssize(sizes), dimension))),
      lineCount(b.product(otherSizes)) {}

void Lines::addResults(ValueRange tensors, ValueRange resultSizes) {
  for (Value tensor : tensors) {
    resultTypes.push_back(Importer::tensorType(resultSizes, hlo::elementOf(tensor)));
    llvm::append_range(allResultSizes, resultSizes);
  }
}

Values Lines::build(int64_t cost, function_ref<void(Value, ValueRange)> body) {
  auto procedure = b.make<kernel::ProcedureOp>(resultTypes, lineCount,
                                               b.multiply(length(), b.index(cost)), allResultSizes);
  OpBuilder::InsertionGuard guard(b);
  Block *block = b.createBlock(&procedure.getBody(), {}, b.getIndexType(), b.getLoc());
  for (Type type : resultTypes)
    block->addArgument(type, b.getLoc());
  otherCoordinates = unflatten(b, block->getArgument(0), otherSizes);
  body(block->getArgument(0), block->getArguments().drop_front());
  b.make<kernel::YieldOp>(ValueRange());
  return procedure.getResults();
}

Values Lines::point(Value position) const {
  Values coordinates = otherCoordinates;
  coordinates.insert(coordinates.begin() + dimension, position);
  return coordinates;
}

Values Lines::load(ValueRange results, ValueRange coordinates) const {
  return llvm::map_to_vector(
      results, [&](Value result) -> Value { return b.make<kernel::LoadOp>(result, coordinates); });
}

void Lines::write(ValueRange elements, ValueRange results, ValueRange coordinates) const {
  for (auto [element, result] : llvm::zip_equal(elements, results))
    b.make<kernel::WriteOp>(element, result, coordinates);
}

} // namespace spcc::import
