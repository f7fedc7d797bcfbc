#include "passes/sparsify/plan/Constants.h"

#include "passes/sparsify/kernel/Combiner.h"
#include "passes/sparsify/plan/Estimates.h"
#include "passes/sparsify/plan/Inline.h"
#include "passes/sparsify/plan/SparseValues.h"
#include "passes/sparsify/plan/Unfold.h"
#include "passes/sparsify/plan/Weights.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/Support/Endian.h"

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::plan {

/// On a dense constant: the share of its elements that are not zero.
constexpr StringLiteral kDensityAttr = "density";

// The densities up to which following entries beats dense vectors.
constexpr double kDensestWeights = 0.42;
/// An entry takes as long for a few uses as for a vector of them, while dense weights take less.
constexpr double kDensestPerUse = 0.06;
/// For a single use, rows fill the lanes.
constexpr double kDensestUnshared = 0.21;
constexpr int64_t kSmallest = 256;

/// Reads the bytes, since there may be hundreds of millions of elements.
template <class Word> static int64_t countNonzeros(DenseElementsAttr elements) {
  ArrayRef<char> bytes = elements.getRawData();
  int64_t count = 0;
  // Shifting out a float's sign makes -0 a zero.
  unsigned shift = isa<FloatType>(elements.getElementType()) ? 1 : 0;
  for (const char *next = bytes.begin(); next != bytes.end(); next += sizeof(Word))
    count += static_cast<Word>(llvm::support::endian::read<Word>(next, llvm::endianness::native)
                               << shift) != 0;
  return count;
}

static int64_t countNonzeros(DenseElementsAttr elements) {
  switch (elements.getElementType().getIntOrFloatBitWidth()) {
  case 1:
    return llvm::count(elements.getValues<bool>(), true);
  case 16:
    return countNonzeros<uint16_t>(elements);
  case 32:
    return countNonzeros<uint32_t>(elements);
  case 64:
    return countNonzeros<uint64_t>(elements);
  default:
    return countNonzeros<uint8_t>(elements);
  }
}

/// 1 for anything but a dense constant that is large enough to matter.
static double densityOf(Value tensor) {
  DenseElementsAttr elements = elementsOf(tensor);
  if (!elements || isSparse(tensor) || elements.isSplat() || elements.size() < kSmallest ||
      elements.getType().getRank() < 2)
    return 1;
  Operation *op = tensor.getDefiningOp();
  if (!op->hasAttr(kDensityAttr))
    op->setAttr(kDensityAttr,
                mlir::Builder(op).getF64FloatAttr(static_cast<double>(countNonzeros(elements)) /
                                                  static_cast<double>(elements.size())));
  return op->getAttrOfType<FloatAttr>(kDensityAttr).getValueAsDouble();
}

void recognizeIota(ConstantOp constant) {
  DenseElementsAttr elements = elementsOf(constant);
  Type type = constant.getType().getElementType();
  if (!elements || isSparse(constant) || elements.getType().getRank() != 1 || !type.isInteger() ||
      type.getIntOrFloatBitWidth() < 32 ||
      !llvm::all_of(llvm::enumerate(elements.getValues<APInt>()),
                    [](const auto &element) { return element.value() == element.index(); }))
    return;
  Builder builder(constant.getLoc(), constant);
  ComputeOp iota = builder.map(builder.sizes(constant), [&](ValueRange cell) {
    return Values{builder.fold<arith::IndexCastOp>(type, cell[0])};
  });
  constant->replaceAllUsesWith(iota);
}

bool scalesSparseConstant(ComputeOp map) {
  SmallVector<ReadOp> reads = collect<ReadOp>(map);
  // Any other op might tell -0 from 0.
  auto onlyScales = [](Operation &op) {
    if (auto read = dyn_cast<ReadOp>(op))
      return static_cast<bool>(elementsOf(read.getTensor()));
    return isa<arith::ConstantOp, arith::ExtFOp, arith::TruncFOp, arith::SIToFPOp, arith::UIToFPOp,
               arith::ExtSIOp, arith::ExtUIOp, arith::MulFOp, arith::MulIOp, StoreOp>(op);
  };
  return llvm::all_of(map.getBody().getOps(), onlyScales) && llvm::any_of(reads, [](ReadOp read) {
           return densityOf(read.getTensor()) <= kDensestWeights;
         });
}

/// Whether the constants beside this one are too many for the caches. Fetching them then takes
/// longer than any arithmetic, and entries are fewer bytes.
static bool outgrowCaches(Value constant) {
  constexpr double kCacheBits = 8 * (24 << 20);
  double bits = 0;
  for (ConstantOp any : constant.getParentBlock()->getOps<ConstantOp>())
    if (DenseElementsAttr elements = elementsOf(any); elements && !any->use_empty())
      bits += cellCount(any.getType()) * elements.getElementType().getIntOrFloatBitWidth();
  return bits > kCacheBits;
}

/// The density below which a read in a sum of products is worth following.
static double limitAsWeights(ReadOp read, ReduceOp reduce) {
  std::optional monoid = Monoid::of(reduce.getCombiner());
  if (!monoid || !monoid->isSum())
    return 0;
  Dependencies dependencies;
  Dependencies::Variables sharing = dependencies.of(reduce);
  sharing.remove_if([&](Value variable) { return dependencies.has(read, variable); });
  double uses = pointCount(sharing.getArrayRef());
  if (uses * kDensestPerUse >= kDensestWeights || outgrowCaches(read.getTensor()))
    return kDensestWeights;
  return uses == 1 ? kDensestUnshared : uses * kDensestPerUse;
}

/// The same for a read that decides a select, whose result has work before or after it.
static double limitAsMask(ReadOp read, ComputeOp map) {
  auto decides = [](OpOperand &use) {
    return isa<arith::SelectOp>(use.getOwner()) && use.getOperandNumber() == 0;
  };
  bool isMask = llvm::any_of(read->getUses(), decides) ||
                llvm::any_of(read->getUsers(), [&](Operation *user) {
                  return llvm::any_of(user->getUses(), decides);
                });
  return isMask && llvm::none_of(map->getUsers(), llvm::IsaPred<func::ReturnOp>) ? kDensestMask : 0;
}

static bool isDirect(ReadOp read) {
  return llvm::all_of(read.getCoordinates(),
                      [](Value c) { return isVariable(c) || isZeroInteger(c); });
}

ComputeOp sparsifyConstantOperand(ComputeOp kernel) {
  if (!kernel.isMap() || !sparseReferences(kernel).empty())
    return nullptr;
  ReadOp sparsest;
  double least = 1;
  for (ReadOp read : collect<ReadOp>(kernel)) {
    if (!elementsOf(read.getTensor()) || !isInPlainKernel(read) ||
        !(isDirect(read) || isConstantView(read)))
      continue;
    auto reduce = read->getParentOfType<ReduceOp>();
    double limit = reduce ? limitAsWeights(read, reduce) : limitAsMask(read, kernel);
    if (limit > 0 && densityOf(read.getTensor()) <= std::min(limit, least))
      std::tie(sparsest, least) = std::pair(read, densityOf(read.getTensor()));
  }
  if (!sparsest)
    return nullptr;
  if (ComputeOp product = unfoldProduct(sparsest, least))
    return product;
  if (!isDirect(sparsest)) {
    layOutInPlace(sparsest, inMemoryOrder(sparsest.getResult()));
    eraseDeadCode(kernel);
    return sparsifyConstantOperand(kernel);
  }
  Operation *dense = sparsest.getTensor().getDefiningOp();
  sparsest.getTensorMutable().assign(makeSparse(OpBuilder(dense).clone(*dense),
                                                least * cellCount(dense->getResult(0).getType()),
                                                /*isImplicit=*/false));
  return nullptr;
}

} // namespace spcc::plan
