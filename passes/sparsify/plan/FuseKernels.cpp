#include "passes/sparsify/plan/Diagonals.h"
#include "passes/sparsify/plan/Estimates.h"
#include "passes/sparsify/plan/Inline.h"
#include "passes/sparsify/plan/Lanes.h"
#include "passes/sparsify/plan/Passes.h"

#include <map>

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::plan {

#define GEN_PASS_DEF_FUSEKERNELS
#include "passes/sparsify/plan/Passes.h.inc"

/// How often a `while` is expected to run its body.
constexpr double kTrips = 16;
/// Storing a value and loading it again, in operations.
constexpr double kRoundTrip = 3;
/// A larger body runs out of registers, and slows the compiler.
constexpr size_t kLargestBody = 256;
/// A sparse kernel does this many steps of a dense loop for each entry that it reads.
constexpr double kTileWidth = 64;
/// Enough values to fill vectors, and to repay a kernel of their own.
constexpr double kManyRows = 64;

static size_t opCount(Operation *root) {
  size_t count = 0;
  root->walk([&](Operation *) { ++count; });
  return count;
}

/// Whether a map's own body has such a function as `exp`, which is slow but for vectors.
static bool hasFunction(ComputeOp map) {
  return llvm::any_of(map.getBody().getOps(), [](Operation &op) {
    return isa<math::MathDialect>(op.getDialect()) && !isa<math::AbsFOp>(op);
  });
}

/// Keeps the first of the references to a kernel that are the same in one block.
static void mergeReferences(ComputeOp kernel) {
  std::map<SmallVector<const void *>, Operation *> firsts;
  for (Operation *user : llvm::filter_to_vector(kernel->getUsers(), Reference::of)) {
    SmallVector<const void *> key{user->getBlock(), user->getName().getAsOpaquePointer(),
                                  user->getAttrDictionary().getAsOpaquePointer()};
    for (Value operand : user->getOperands())
      key.push_back(operand.getAsOpaquePointer());
    Operation *&first = firsts.try_emplace(key, user).first->second;
    if (first == user)
      continue;
    if (user->isBeforeInBlock(first))
      std::swap(first, user);
    user->replaceAllUsesWith(first);
    user->erase();
  }
}

namespace {

/// Decides whether a map is computed at each reference to it.
class Fusion {
public:
  explicit Fusion(ComputeOp map) : map(map), isSparseMap(isSparse(map.getResult(0))) {
    // Entries that a reduction discovers have no list for a reader's loop to follow.
    if (isSparseMap && estimates.density(map.getStore().getWhere()) == 1)
      estimates.unlisted = map.getResult(0);
    makesPattern =
        estimates.unlisted || (isSparseMap && isa_and_present<arith::AndIOp, arith::OrIOp>(
                                                  map.getStore().getWhere().getDefiningOp()));
  }

  bool pays() {
    if (!llvm::all_of(map->getUsers(), [&](Operation *user) { return canInline(user); }))
      return false;
    if (isSparseMap && (isView(map) || keepsSlices()))
      return true;
    SmallVector<Operation *> sites;
    double reads = 0;
    for (Operation *user : map->getUsers())
      if (isa<ReadOp>(user) || (makesPattern && !isBesideRead(user)))
        reads += evaluations(sites.emplace_back(user));
    double points = isSparseMap ? entryCount(map.getResult(0)) : pointCount(map.getVariables());
    // A sample, or what is too large to store, is worth even a poor body.
    bool isPressing = (!isSparseMap && points > kHugeCells) || reads < points / 4;
    if (!llvm::all_of(sites, [&](Operation *site) { return fits(site, isPressing); }))
      return false;
    if (makesPattern)
      return reads <= points;
    if (!isSparseMap && hasReduction(map) && reads > points / 4)
      return sites.size() == 1 && reads <= points && (points > kHugeCells || isEpilogue(sites[0]));
    if (!isPressing && llvm::any_of(sites, [&](Operation *site) { return losesLanes(site); }))
      return false;
    double work = isSparseMap ? sampledWork(map) : estimates.work(map);
    return reads * work <=
           (points * (work + (points > kHugeCells ? 16 * kRoundTrip : kRoundTrip))) + reads;
  }

private:
  bool canInline(Operation *user) {
    if (!Reference::of(user))
      return false;
    if (!user->getParentOfType<ComputeOp>() && !user->getParentOfType<ProcedureOp>())
      return !hasReduction(map) && sparseReferences(map).empty();
    if (!isInPlainKernel(user))
      return false;
    if (!isSparseMap)
      return !cast<ReadOp>(user).getGuarded();
    // Loops follow an entry through one computed coordinate at most, by conversion.
    auto isDirect = [](Operation *reference) {
      return llvm::all_of(reference->getOperands().drop_front(),
                          [](Value c) { return isVariable(c) || getConstantIntValue(c); });
    };
    return isDirect(user) || (!hasReduction(map) && llvm::all_of(sparseReferences(map), isDirect));
  }

  bool fits(Operation *site, bool isPressing) {
    auto reader = site->getParentOfType<ComputeOp>();
    return !reader || ((isPressing || !breaksReshape(map, site)) &&
                       opCount(map) + opCount(reader) <= (isPressing ? 8 : 1) * kLargestBody);
  }

  /// A product gains more from the slices of a frozen argument than it loses by changing the
  /// entries each time. Only one with a vector can afford to look up scales too.
  bool keepsSlices() {
    constexpr double kLittleWork = 16;
    auto stored = map.getStore().getWhere().getDefiningOp<StoredOp>();
    if (!stored || !mayBeFrozen(stored.getTensor()) || map.getVariables().size() != 2 ||
        hasFunction(map) || estimates.work(map) > kLittleWork)
      return false;
    auto scales = llvm::filter_to_vector(collect<ReadOp>(map), [&](ReadOp read) {
      return !llvm::equal(read->getOperands(), stored->getOperands());
    });
    return llvm::none_of(scales, [&](ReadOp read) { return spans(read, map); }) &&
           llvm::all_of(map->getUsers(), [&](Operation *user) {
             return isa<ReduceOp>(user->getParentOp()) &&
                    (scales.empty() ||
                     user->getParentOfType<ComputeOp>().getVariables().size() == 1);
           });
  }

  /// A function of one value for each row would be computed in scalars, between the rows' loops.
  bool losesLanes(Operation *site) {
    auto reader = site->getParentOfType<ComputeOp>();
    return !isSparseMap && hasFunction(map) && pointCount(map.getVariables()) >= kManyRows &&
           reader && reader.getVariables().size() > map.getVariables().size() &&
           !estimates.dependencies.has(site->getResult(0), reader.getVariables().back());
  }

  bool isBesideRead(Operation *stored) {
    return llvm::any_of(map->getUsers(), [&](Operation *user) {
      return isa<ReadOp>(user) && user->getBlock() == stored->getBlock() &&
             llvm::equal(user->getOperands(), stored->getOperands());
    });
  }

  /// With that of the dense maps that a sparse one samples, as they will follow it.
  double sampledWork(ComputeOp sampler, unsigned depth = 0) {
    constexpr unsigned kDeepest = 4;
    double work = estimates.work(sampler);
    for (ReadOp read : sampler.getBody().getOps<ReadOp>())
      if (ComputeOp source = mapOf(read.getTensor());
          source && depth < kDeepest && !isSparse(read.getTensor()) &&
          pointCount(source.getVariables()) > entryCount(map.getResult(0)))
        work += sampledWork(source, depth + 1);
    return work;
  }

  /// How often the loops around a reference reach it, once it is hoisted.
  double evaluations(Operation *site) {
    const Dependencies::Variables &needed = estimates.dependencies.of(site);
    double count = 1;
    // The outermost op so far that runs the reference. It is hoisted as a whole.
    Operation *hoisted = site;
    for (Operation *op = site->getParentOp(); op != map->getParentOp(); op = op->getParentOp()) {
      if (op->hasAttr(kRareAttr))
        return 0;
      count *= isa<scf::WhileOp>(op) ? kTrips : 1;
      if (!isa<ComputeOp, ReduceOp>(op))
        continue;
      Nest nest(op);
      Dependencies::Variables bound = estimates.dependencies.of(op);
      bool isInside = false;
      for (Value variable : llvm::reverse(nest.variables())) {
        isInside |= estimates.dependencies.of(hoisted).contains(variable);
        if (!isInside)
          continue;
        bound.insert(variable);
        bool isTiled = isSparseMap && !needed.contains(variable) && !isFollowed(variable);
        count *= isTiled ? std::ceil(pointCount(variable) / kTileWidth) : pointCount(variable);
      }
      count *= isInside ? estimates.density(nest.where(), bound) : 1;
      hoisted = isInside ? op : hoisted;
    }
    return count;
  }

  /// A reduction keeps its schedule under a reader that is element-wise in the same last dimension.
  bool isEpilogue(Operation *site) {
    auto reader = dyn_cast<ComputeOp>(site->getParentOp());
    if (!reader || !reader.isMap() || isSparse(reader.getResult(0)) ||
        !sparseReferences(reader).empty())
      return false;
    if (map.getVariables().empty() || reader.getVariables().empty())
      return map.getVariables().empty() && reader.getVariables().empty();
    Value ownLanes = cheapestLanes(map);
    size_t last = dimensionOf(map, ownLanes ? ownLanes : map.getVariables().back());
    Value lanes = site->getOperand(1 + last);
    if (lanes == reader.getVariables().back())
      return !hasReduction(reader) && (!hasFunction(reader) || hasOwnLanes(map) ||
                                       pointCount(map.getVariables()) < kManyRows);
    // Short rows overlap in the CPU only if each waits for one reduction at a time.
    return map.getVariables().size() == 1 && lanes == reader.getVariables().front() &&
           sparseReferences(map).empty() && pointCount(reader.getVariables().back()) >= kTileWidth;
  }

  ComputeOp map;
  bool isSparseMap;
  /// Whether finding its entries is work, which readers of the stored map would share.
  bool makesPattern;
  Estimates estimates;
};

struct FuseKernelsPass : impl::FuseKernelsBase<FuseKernelsPass> {
  void runOnOperation() override {
    SmallVector<ComputeOp> kernels = collect<ComputeOp>(getOperation());
    for (ComputeOp kernel : llvm::reverse(kernels)) {
      mergeReferences(kernel);
      splitOffDiagonal(kernel);
      if (!kernel->use_empty() && (!kernel.isMap() || !Fusion(kernel).pays()))
        continue;
      llvm::SmallSetVector<Operation *, 4> readers;
      for (Operation *user : llvm::to_vector(kernel->getUsers())) {
        if (auto reader = user->getParentOfType<ComputeOp>())
          readers.insert(reader);
        inlineAt(user);
      }
      for (Operation *reader : readers) {
        dropIdleSelects(cast<ComputeOp>(reader));
        mergeCommonCode(reader);
      }
      kernel.erase();
    }
  }
};

} // namespace
} // namespace spcc::plan
