// Reductions and linear algebra.
#include "passes/hlo/verify/Check.h"

using namespace mlir;

namespace spcc::hlo {
namespace {

template <class Op> bool checkInputs(Op op, List &shape) {
  Check check(op);
  auto matches = [&](Value input, Value init) {
    return check.type("each init value", init, {}, elementOf(input));
  };
  return check.that(op->getNumOperands() % 2 == 0, "there must be as many init values as inputs") &&
         check.oneShape("inputs", op.getInputs(), shape) &&
         llvm::all_of_zip(op.getInputs(), op.getInitValues(), matches);
}

/// A window that slides over some dimensions.
struct Window {
  ListRef sizes;
  ListRef strides;
  ListRef low;
  ListRef high;
  ListRef baseDilations;
  ListRef dilations;

  bool check(const Check &check, size_t rank) const {
    return check.list("window_strides", strides, rank, 1) && check.list("padding", low, rank) &&
           check.list("padding", high, rank) &&
           check.list("the input's dilations", baseDilations, rank, 1) &&
           check.list("the window's dilations", dilations, rank, 1);
  }

  /// How many places it takes along each dimension.
  List counts(ListRef shape) const {
    List counts;
    for (auto [d, size] : llvm::enumerate(shape)) {
      int64_t space = paddedSize(size, low[d], high[d], baseDilations[d] - 1);
      int64_t span = paddedSize(sizes[d], 0, 0, dilations[d] - 1);
      if (!isStatic(space) || !isStatic(span))
        counts.push_back(ShapedType::kDynamic);
      else
        counts.push_back(space <= 0 || span > space ? 0 : (space - span) / strides[d] + 1);
    }
    return counts;
  }
};

int64_t perGroup(int64_t size, int64_t groups) { return isStatic(size) ? size / groups : size; }

} // namespace

LogicalResult ReduceOp::verifyRegions() {
  Check check(*this);
  List shape;
  return success(checkInputs(*this, shape) &&
                 check.dimensions("dimensions", getDimensions(), shape.size()) &&
                 check.combiner(getBody(), getInputs(),
                                pick(shape, otherDimensions(shape.size(), getDimensions()))));
}

LogicalResult ReduceWindowOp::verifyRegions() {
  Check check(*this);
  Window window{getWindowDimensions(), getWindowStrides(), getPaddingLow(),
                getPaddingHigh(),      getBaseDilations(), getWindowDilations()};
  List shape;
  return success(checkInputs(*this, shape) &&
                 check.list("window_dimensions", window.sizes, shape.size(), 1) &&
                 window.check(check, shape.size()) &&
                 check.combiner(getBody(), getInputs(), window.counts(shape)));
}

LogicalResult DotGeneralOp::verify() {
  Check check(*this);
  ListRef lhs = shapeOf(getLhs());
  ListRef rhs = shapeOf(getRhs());
  List lhsUsed = join({getLhsBatchingDimensions(), getLhsContractingDimensions()});
  List rhsUsed = join({getRhsBatchingDimensions(), getRhsContractingDimensions()});
  return success(
      check.elementIn("lhs", getLhs(), AnyElement) &&
      check.elementIn("rhs", getRhs(), AnyElement) &&
      check.dimensions("the batching and contracting dimensions of lhs", lhsUsed, lhs.size()) &&
      check.dimensions("the batching and contracting dimensions of rhs", rhsUsed, rhs.size()) &&
      check.sameSizes("the batching sizes", pick(lhs, getLhsBatchingDimensions()),
                      pick(rhs, getRhsBatchingDimensions())) &&
      check.sameSizes("the contracting sizes", pick(lhs, getLhsContractingDimensions()),
                      pick(rhs, getRhsContractingDimensions())) &&
      check.shape("the result", getResult(),
                  join({pick(lhs, getLhsBatchingDimensions()),
                        pick(lhs, otherDimensions(lhs.size(), lhsUsed)),
                        pick(rhs, otherDimensions(rhs.size(), rhsUsed))})));
}

LogicalResult ConvolutionOp::verify() {
  Check check(*this);
  ListRef lhs = shapeOf(getLhs());
  ListRef rhs = shapeOf(getRhs());
  auto isPermutation = [&](StringRef what, const List &dimensions) {
    return check.count(what, dimensions.size(), lhs.size()) &&
           check.dimensions(what, dimensions, lhs.size());
  };
  List outputOrder =
      join({getOutputBatchDimension(), getOutputFeatureDimension(), getOutputSpatialDimensions()});
  if (!check.elementIn("lhs", getLhs(), AnyElement) ||
      !check.elementIn("rhs", getRhs(), AnyElement) ||
      !check.count("dimensions of rhs", rhs.size(), lhs.size()) ||
      !isPermutation("input dimensions", join({getInputBatchDimension(), getInputFeatureDimension(),
                                               getInputSpatialDimensions()})) ||
      !isPermutation("kernel dimensions",
                     join({getKernelInputFeatureDimension(), getKernelOutputFeatureDimension(),
                           getKernelSpatialDimensions()})) ||
      !isPermutation("output dimensions", outputOrder))
    return failure();

  List windowSizes = pick(rhs, getKernelSpatialDimensions());
  Window window{windowSizes,      getWindowStrides(), getPaddingLow(),
                getPaddingHigh(), getLhsDilation(),   getRhsDilation()};
  int64_t batch = lhs[getInputBatchDimension()];
  int64_t features = lhs[getInputFeatureDimension()];
  int64_t outputs = rhs[getKernelOutputFeatureDimension()];
  int64_t batchGroups = getBatchGroupCount();
  int64_t featureGroups = getFeatureGroupCount();
  auto divides = [&](int64_t groups, int64_t size, StringRef what) {
    return check.that(!isStatic(size) || size % groups == 0, groups, " groups do not divide the ",
                      size, " ", what);
  };
  if (!window.check(check, windowSizes.size()) ||
      !check.list("window_reversal", getWindowReversal(), windowSizes.size()) ||
      !check.that(std::min(batchGroups, featureGroups) == 1, "of batch_group_count ", batchGroups,
                  " and feature_group_count ", featureGroups,
                  ", one must be 1 and the other positive") ||
      !divides(batchGroups, batch, "batches") ||
      !divides(featureGroups, features, "input features") ||
      !divides(batchGroups * featureGroups, outputs, "output features") ||
      !check.sameSizes("the input features per group of lhs and rhs",
                       perGroup(features, featureGroups), rhs[getKernelInputFeatureDimension()]))
    return failure();

  List sizes = join({perGroup(batch, batchGroups), outputs,
                     window.counts(pick(lhs, getInputSpatialDimensions()))});
  List shape(lhs.size());
  for (auto [dimension, size] : llvm::zip(outputOrder, sizes))
    shape[dimension] = size;
  return success(check.shape("the result", getResult(), shape));
}

LogicalResult FftOp::verify() {
  Check check(*this);
  ListRef length = getFftLength();
  StringRef type = getFftType();
  if (!check.that(llvm::is_contained({"FFT", "IFFT", "RFFT", "IRFFT"}, type), "fft_type ", type,
                  " is not FFT, IFFT, RFFT or IRFFT") ||
      !check.that(!length.empty() && length.size() <= 3, "fft_length ", Bracketed{length},
                  " must have 1 to 3 values") ||
      !check.list("fft_length", length, length.size(), 0) ||
      !check.rank("the operand", getOperand(), length.size()))
    return failure();
  List full = join({shapeOf(getOperand()).drop_back(length.size()), length});
  if (type == "FFT" || type == "IFFT")
    return success(check.elementIn("the operand", getOperand(), Complexes) &&
                   check.shape("the operand", getOperand(), full) &&
                   check.type("the result", getResult(), full, elementOf(getOperand())));

  std::pair<StringRef, Value> real{"the operand", getOperand()};
  std::pair<StringRef, Value> spectrum{"the result", getResult()};
  if (type == "IRFFT")
    std::swap(real, spectrum);
  List half = full;
  half.back() = length.back() == 0 ? 0 : length.back() / 2 + 1;
  return success(check.elementIn(spectrum.first, spectrum.second, Complexes) &&
                 check.shape(spectrum.first, spectrum.second, half) &&
                 check.type(real.first, real.second, full,
                            resultElement(Kind::Real, elementOf(spectrum.second))));
}

LogicalResult CholeskyOp::verify() {
  Check check(*this);
  return success(check.square("a", getA()) &&
                 check.types("the result", getType(), getA().getType()));
}

LogicalResult TriangularSolveOp::verify() {
  Check check(*this);
  return success(
      check.that(llvm::is_contained({"NO_TRANSPOSE", "TRANSPOSE", "ADJOINT"}, getTransposeA()),
                 "transpose_a ", getTransposeA(), " is not NO_TRANSPOSE, TRANSPOSE or ADJOINT") &&
      check.square("a", getA()) && check.rightHandSides(getA(), getB(), getLeftSide()) &&
      check.types("the result", getType(), getB().getType()));
}

} // namespace spcc::hlo
