// The custom calls that later stages implement.
#include "passes/rewrite/calls/Calls.h"

#include "mlir/Dialect/SparseTensor/IR/SparseTensor.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace spcc::hlo;

namespace spcc::rewrite {
namespace {

bool checkCounts(CustomCallOp call, size_t operands, size_t results) {
  return Check(call).count("operands", call.getNumOperands(), operands) &&
         Check(call).count("results", call.getNumResults(), results);
}

bool verifyExpectation(CustomCallOp call) {
  Check check(call);
  return checkCounts(call, 2, 0) &&
         check.elementIn("the actual value", call.getOperand(0), AnyElement) &&
         check.types("the expected value", call.getOperand(1).getType(),
                     call.getOperand(0).getType());
}

bool verifyShapeAssertion(CustomCallOp call) {
  Check check(call);
  auto message = call.getOptions().getAs<StringAttr>("error_message");
  if (!check.that(call.getNumOperands() > 0, "the condition is missing") ||
      !check.count("results", call.getNumResults(), 0) ||
      !check.type("the condition", call.getOperand(0), {},
                  IntegerType::get(call.getContext(), 1)) ||
      !check.that(message != nullptr, "the string error_message is missing"))
    return false;
  ValueRange values = call.getOperands().drop_front();
  for (StringRef rest : llvm::drop_begin(llvm::split(message.getValue(), '{')))
    if (size_t index = 0; !rest.consumeInteger(10, index) && rest.starts_with("}") &&
                          !check.that(index < values.size(), "error_message has {", index,
                                      "}, but there are ", values.size(), " values"))
      return false;
  return llvm::all_of(values, [&](Value value) {
    return check.shape("each value", value, {}) && check.elementIn("each value", value, Integers);
  });
}

bool checkSparse(const Check &check, StringRef what, ValueRange tensors) {
  return check.that(!tensors.empty() &&
                        sparse_tensor::getSparseTensorEncoding(tensors.front().getType()),
                    what, " must be a tensor with a sparse encoding");
}

bool verifyPack(CustomCallOp call) {
  Check check(call);
  return check.count("results", call.getNumResults(), 1) &&
         checkSparse(check, "the result", call.getResults()) &&
         check.that(call.getNumOperands() > 0, "the values are missing");
}

bool verifyUnpack(CustomCallOp call) {
  Check check(call);
  return checkSparse(check, "the first operand", call.getOperands()) &&
         check.that(call.getNumResults() > 0, "there are no results");
}

/// (values, row pointers, column indices, dense vector or matrix)
bool verifyCsrProduct(CustomCallOp call) {
  Check check(call);
  if (!checkCounts(call, 4, 1))
    return false;
  Value values = call.getOperand(0);
  Value pointers = call.getOperand(1);
  Value dense = call.getOperand(3);
  Value result = call.getResult(0);
  if (!check.shape("the values", values, ShapedType::kDynamic) ||
      !check.elementIn("the values", values, Numbers) ||
      !check.elementIn("the row pointers", pointers, Integers) ||
      !check.type("the column indices", call.getOperand(2), shapeOf(values), elementOf(pointers)) ||
      !check.element("the dense operand", dense, elementOf(values)) ||
      !check.that(rankOf(dense) == 1 || rankOf(dense) == 2,
                  "the dense operand must be a vector or a matrix") ||
      !check.type("the result", result, join({ShapedType::kDynamic, shapeOf(dense).drop_front()}),
                  elementOf(values)))
    return false;
  return check.shape("the row pointers", pointers, paddedSize(shapeOf(result).front(), 0, 1, 0));
}

/// The first operand of a LAPACK routine holds matrices of the type that its first letter names.
bool checkMatrices(CustomCallOp call, bool square) {
  Check check(call);
  mlir::Builder types(call);
  char letter = call.getCallTargetName().split('_').second.front();
  Type real = letter == 's' || letter == 'c' ? types.getF32Type() : types.getF64Type();
  Value a = call.getOperand(0);
  return check.element("a", a, letter == 's' || letter == 'd' ? real : ComplexType::get(real)) &&
         (square ? check.square("a", a) : check.rank("a", a, 2));
}

/// The factors come first, and the status of each matrix last.
bool checkFactors(CustomCallOp call) {
  Check check(call);
  Value a = call.getOperand(0);
  return check.types("the first result", call.getResult(0).getType(), a.getType()) &&
         check.type("the status", call.getResults().back(), shapeOf(a).drop_back(2),
                    IntegerType::get(call.getContext(), 32));
}

bool verifyCholesky(CustomCallOp call) {
  return checkCounts(call, 1, 2) && checkMatrices(call, true) && checkFactors(call);
}

bool verifyLu(CustomCallOp call) {
  if (!checkCounts(call, 1, 3) || !checkMatrices(call, false) || !checkFactors(call))
    return false;
  ListRef shape = shapeOf(call.getOperand(0));
  // A dynamic size is the least of all.
  int64_t pivots = *llvm::min_element(shape.take_back(2));
  return Check(call).type("the pivots", call.getResult(1), join({shape.drop_back(2), pivots}),
                          IntegerType::get(call.getContext(), 32));
}

/// (a, b), or (a, b, a factor for b)
bool verifyTriangularSolve(CustomCallOp call) {
  Check check(call);
  bool hasFactor = call.getNumOperands() == 3;
  if (!checkCounts(call, hasFactor ? 3 : 2, 1) || !checkMatrices(call, true))
    return false;
  Value a = call.getOperand(0);
  Value b = call.getOperand(1);
  auto side = call.getOptions().getAs<IntegerAttr>("side");
  return check.rightHandSides(a, b, !side || side.getValue() != 'R') &&
         (!hasFactor || check.type("alpha", call.getOperand(2), {}, elementOf(a))) &&
         check.types("the result", call.getResultTypes(), b.getType());
}

} // namespace

CallVerifier findKeptCall(StringRef target) {
  if (StringRef routine = target;
      routine.consume_front("lapack_") && routine.find_first_of("sdcz") == 0)
    return llvm::StringSwitch<CallVerifier>(routine.drop_front())
        .Case("potrf_ffi", verifyCholesky)
        .Case("getrf_ffi", verifyLu)
        .Case("trsm_ffi", verifyTriangularSolve)
        .Default(nullptr);
  return llvm::StringSwitch<CallVerifier>(target)
      .Cases({"check.expect_eq", "check.expect_close", "check.expect_almost_eq"}, verifyExpectation)
      .Case("shape_assertion", verifyShapeAssertion)
      .Case("sparse_tensor_sparse_pack", verifyPack)
      .Case("sparse_tensor_sparse_unpack", verifyUnpack)
      .Case("cpu_csr_sparse_dense_ffi", verifyCsrProduct)
      .Default(nullptr);
}

} // namespace spcc::rewrite
