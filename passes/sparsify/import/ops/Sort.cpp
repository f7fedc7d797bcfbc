// A stable merge sort of each line. Runs of 1, 2, 4, ... elements are merged
// from one half of a scratch tensor into the other, with no branch on the data.
// It stays in bounds whatever the comparator answers.
#include "passes/sparsify/import/ops/Lines.h"
#include "passes/sparsify/import/ops/Lowerings.h"

using namespace mlir;

namespace spcc::import {
namespace {

struct Sorter {
  Importer &b;
  const Lines &lines;
  Region &comparator;
  Value line;
  /// For each operand, a tensor of lines by two halves by elements.
  ValueRange scratch;

  Value precedes(ValueRange first, ValueRange second) const {
    Values arguments;
    for (auto [left, right] : llvm::zip_equal(first, second))
      arguments.append({left, right});
    return b.inlineScalarRegion(comparator, arguments).front();
  }

  /// Merges the two runs of `width` that start at `begin`.
  void merge(Value from, Value to, Value begin, Value width) const {
    Value one = b.index(1);
    Value middle = b.minimum(b.add(begin, width), lines.length());
    Value end = b.minimum(b.add(middle, width), lines.length());
    Value last = b.subtract(end, one);
    b.forLoop(begin, end, one, {begin, middle}, [&](Value target, ValueRange heads) -> Values {
      Values left = lines.load(scratch, {line, from, b.minimum(heads[0], last)});
      Values right = lines.load(scratch, {line, from, b.minimum(heads[1], last)});
      Value takesRight =
          b.either(b.equal(heads[0], middle), b.both(b.less(heads[1], end), precedes(right, left)));
      for (auto [taken, other] : llvm::zip_equal(left, right))
        taken = b.select(takesRight, other, taken);
      lines.write(left, scratch, {line, to, target});
      Value step = b.fold<arith::IndexCastUIOp>(b.getIndexType(), takesRight);
      return {b.add(heads[0], b.subtract(one, step)), b.add(heads[1], step)};
    });
  }

  /// Sorts the first half, and says which half holds the result.
  Value sort() const {
    auto isUnsorted = [&](ValueRange state) { return b.less(state[1], lines.length()); };
    auto mergeAll = [&](ValueRange state) -> Values {
      Value other = b.subtract(b.index(1), state[0]);
      Value twice = b.add(state[1], state[1]);
      b.forLoop(b.index(0), lines.length(), twice, {}, [&](Value begin, ValueRange) {
        merge(state[0], other, begin, state[1]);
        return Values();
      });
      return {other, twice};
    };
    return b.whileLoop({b.index(0), b.index(1)}, isUnsorted, mergeAll).front();
  }
};

} // namespace

Values lower(Importer &b, hlo::SortOp op) {
  Values inputs = b.imported(op.getInputs());
  Values sizes = b.commonShape(inputs);
  Lines lines(b, sizes, op.getDimension());
  lines.addResults(inputs, sizes);
  lines.addResults(inputs, {lines.count(), b.index(2), lines.length()});
  auto forEach = [&](function_ref<void(Value)> body) {
    b.forLoop(b.index(0), lines.length(), b.index(1), {}, [&](Value position, ValueRange) {
      body(position);
      return Values();
    });
  };
  Values sorted = lines.build(/*cost=*/100, [&](Value line, ValueRange results) {
    ValueRange scratch = results.drop_front(inputs.size());
    forEach([&](Value position) {
      lines.write(b.allAt(inputs, lines.point(position)), scratch, {line, b.index(0), position});
    });
    Value half = Sorter{b, lines, op.getBody(), line, scratch}.sort();
    forEach([&](Value position) {
      lines.write(lines.load(scratch, {line, half, position}), results.take_front(inputs.size()),
                  lines.point(position));
    });
  });
  sorted.truncate(inputs.size());
  return sorted;
}

} // namespace spcc::import
