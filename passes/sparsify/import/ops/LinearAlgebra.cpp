// Factorisations and solves of batches of matrices. The runtime has one form of
// each; maps turn the other triangles, sides and transposes into that form.
#include "passes/sparsify/import/ops/Lowerings.h"

using namespace mlir;

namespace spcc::import {
namespace {

struct Arrangement {
  bool transposes = false;
  bool conjugates = false;
};

/// Each matrix of a batch, arranged, with elements of type `element`.
Value arrange(Importer &b, Value batch, Arrangement how, Type element) {
  auto swapped = [&](Values values) {
    if (how.transposes)
      std::swap(values.end()[-1], values.end()[-2]);
    return values;
  };
  return b.tabulateOne(swapped(b.sizes(batch)), [&](ValueRange point) {
    Value value = convert(b, b.read(batch, swapped(point)), hlo::elementOf(batch), element);
    return how.conjugates ? conjugate(b, value) : value;
  });
}

/// The same in an element type that the runtime has routines for.
Value arrangeForRuntime(Importer &b, Value batch, Arrangement how) {
  Type element = accumulatorOf(hlo::elementOf(batch));
  bool isReady = !how.transposes && !how.conjugates && element == hlo::elementOf(batch);
  return isReady ? b.dense(batch) : arrange(b, batch, how, element);
}

Values batchSizes(Importer &b, Value batch) { return ValueRange(b.sizes(batch)).drop_back(2); }

Value orderOf(Importer &b, Value batch) {
  Values sizes = b.sizes(batch);
  return b.agree(sizes.end()[-2], sizes.back(), "the numbers of rows and columns");
}

struct Result {
  Values sizes;
  Type element;
};

/// Calls a routine whose first arguments are the element type and the number of matrices.
Values call(Importer &b, StringRef routine, Values arguments, ArrayRef<Result> results) {
  Type element = hlo::elementOf(arguments.front());
  spcc_element code = element.isF32() ? SPCC_F32 : SPCC_F64;
  if (auto complex = dyn_cast<ComplexType>(element))
    code = complex.getElementType().isF32() ? SPCC_C32 : SPCC_C64;
  arguments.insert(arguments.begin(),
                   {b.number(b.getI32Type(), code), b.product(batchSizes(b, arguments.front()))});
  SmallVector<Type> types;
  Values sizes;
  for (const Result &result : results) {
    types.push_back(Importer::tensorType(result.sizes, result.element));
    sizes.append(result.sizes);
  }
  return b.make<kernel::RoutineOp>(types, routine, arguments, sizes).getResults();
}

/// The factor, with zeros in the other triangle, and LAPACK's status.
Values cholesky(Importer &b, Value matrices, bool isLower) {
  Value order = orderOf(b, matrices);
  Arrangement how{.transposes = !isLower};
  Value lower = arrangeForRuntime(b, matrices, how);
  Values results =
      call(b, "spcc_rt_cholesky", {lower, order},
           {{b.sizes(lower), hlo::elementOf(lower)}, {batchSizes(b, lower), b.getI32Type()}});
  results[0] = arrange(b, results[0], how, hlo::elementOf(matrices));
  return results;
}

struct Solve {
  bool isLeft;
  bool isLower;
  bool hasUnitDiagonal;
  Arrangement coefficients;
};

/// X A = B is solved as A' X' = B'.
Value solve(Importer &b, Value a, Value rightSides, Solve how) {
  Arrangement sides{.transposes = !how.isLeft};
  how.coefficients.transposes ^= sides.transposes;
  Value matrices = arrangeForRuntime(b, a, how.coefficients);
  Value columns = arrangeForRuntime(b, rightSides, sides);
  for (auto [left, right] : llvm::zip_equal(batchSizes(b, a), batchSizes(b, columns)))
    b.agree(left, right, "the sizes of a batch dimension");
  Values sizes = b.sizes(columns);
  Value order = b.agree(orderOf(b, a), sizes.end()[-2], "the numbers of unknowns and equations");
  Values arguments{matrices,
                   columns,
                   order,
                   sizes.back(),
                   b.boolean(how.isLower != how.coefficients.transposes),
                   b.boolean(how.hasUnitDiagonal)};
  Value solution =
      call(b, "spcc_rt_triangular_solve", arguments, {{sizes, hlo::elementOf(columns)}})[0];
  return arrange(b, solution, sides, hlo::elementOf(rightSides));
}

/// A LAPACK option, which is the code of one of these letters.
char option(Importer &b, hlo::CustomCallOp op, StringRef name, StringRef letters) {
  if (auto code = op.getOptions().getAs<IntegerAttr>(name))
    for (char letter : letters)
      if (code.getValue() == letter)
        return letter;
  b.refuse() << "the option `" << name << "` must be the ASCII code of a letter of \"" << letters
             << '"';
  return letters.front();
}

} // namespace

Values lower(Importer &b, hlo::CholeskyOp op) {
  return {cholesky(b, b.imported(op.getA()), op.getLower()).front()};
}

Values lower(Importer &b, hlo::TriangularSolveOp op) {
  Arrangement coefficients{op.getTransposeA() != "NO_TRANSPOSE", op.getTransposeA() == "ADJOINT"};
  return {solve(b, b.imported(op.getA()), b.imported(op.getB()),
                {op.getLeftSide(), op.getLower(), op.getUnitDiagonal(), coefficients})};
}

Values lowerPotrf(Importer &b, hlo::CustomCallOp op) {
  Value matrices = b.imported(op.getInputs().front());
  bool isLower = option(b, op, "uplo", "LU") == 'L';
  Values results = cholesky(b, matrices, isLower);
  // LAPACK leaves the other triangle as it was.
  results[0] = b.tabulateOne(b.sizes(matrices), [&](ValueRange point) {
    Value row = point[point.size() - 2];
    Value isOther = isLower ? b.less(row, point.back()) : b.less(point.back(), row);
    return b.select(isOther, b.read(matrices, point), b.read(results[0], point));
  });
  return results;
}

Values lowerGetrf(Importer &b, hlo::CustomCallOp op) {
  Value matrices = b.imported(op.getInputs().front());
  Values sizes = b.sizes(matrices);
  Value rows = sizes.end()[-2];
  Values pivots = batchSizes(b, matrices);
  pivots.push_back(b.minimum(rows, sizes.back()));
  return call(b, "spcc_rt_lu", {b.dense(matrices), rows, sizes.back()},
              {{sizes, hlo::elementOf(matrices)},
               {pivots, b.getI32Type()},
               {batchSizes(b, matrices), b.getI32Type()}});
}

Values lowerTrsm(Importer &b, hlo::CustomCallOp op) {
  Values inputs = b.imported(op.getInputs());
  char transpose = option(b, op, "trans_x", "NTC");
  Value solution = solve(b, inputs[0], inputs[1],
                         {option(b, op, "side", "LR") == 'L',
                          option(b, op, "uplo", "LU") == 'L',
                          option(b, op, "diag", "NU") == 'U',
                          {transpose != 'N', transpose == 'C'}});
  if (inputs.size() == 2)
    return {solution};
  // Older versions of JAX pass LAPACK's factor for the right-hand sides.
  return {b.tabulateOne(b.sizes(solution), [&](ValueRange point) {
    return compute(b, hlo::Kind::Multiply, inputs[2].getType(),
                   {inputs[2], b.read(solution, point)});
  })};
}

} // namespace spcc::import
