#include "passes/buffers/Passes.h"
#include "passes/sparsify/kernel/Memory.h"
#include "runtime/Abi.h"

#include <map>

using namespace mlir;
using namespace spcc::kernel;

namespace spcc::buffers {

#define GEN_PASS_DEF_PLANARENA
#include "passes/buffers/Passes.h.inc"

/// A larger tensor is allocated only if its kernel runs, and fails with its own shape.
constexpr double kLargestInArena = 1 << 28;
constexpr int64_t kAlignment = 64;

template <class Op> static bool isUsedBy(Value value) {
  return llvm::any_of(value.getUsers(), llvm::IsaPred<Op>);
}

static std::optional<int64_t> arenaBytes(AllocOp alloc) {
  auto bytes = static_cast<double>(MemoryBuilder::byteSize(alloc.getType().getElementType()));
  for (int64_t size : alloc.getType().getShape())
    bytes *= static_cast<double>(size);
  if (bytes > kLargestInArena || !isUsedBy<ReleaseOp>(alloc))
    return std::nullopt;
  return llvm::alignTo(static_cast<int64_t>(bytes) + 1, kAlignment);
}

namespace {

/// First fit among the tensors that are alive.
class Arena {
public:
  int64_t take(int64_t bytes) {
    int64_t offset = 0;
    for (auto [begin, end] : taken) {
      if (offset + bytes <= begin)
        break;
      offset = end;
    }
    taken[offset] = offset + bytes;
    highest = std::max(highest, offset + bytes);
    return offset;
  }
  void giveBack(int64_t offset) { taken.erase(offset); }
  int64_t size() const { return highest; }

private:
  std::map<int64_t, int64_t> taken;
  int64_t highest = 0;
};

struct PlanArenaPass : impl::PlanArenaBase<PlanArenaPass> {
  void runOnOperation() override {
    Arena arena;
    getOperation().walk([&](Operation *op) {
      if (auto release = dyn_cast<ReleaseOp>(op)) {
        auto alloc = release.getTensor().getDefiningOp<AllocOp>();
        if (std::optional offset = alloc ? alloc.getArenaOffset() : std::nullopt) {
          arena.giveBack(static_cast<int64_t>(*offset));
          release.erase();
        }
        return;
      }
      auto alloc = dyn_cast<AllocOp>(op);
      if (!alloc || isSparse(alloc) || !alloc.getType().hasStaticShape() ||
          isUsedBy<RetainOp>(alloc))
        return;
      if (resultNumberOf(alloc) != rt::kNoResult)
        alloc.setInResult(true);
      else if (std::optional bytes = arenaBytes(alloc))
        alloc.setArenaOffset(arena.take(*bytes));
    });
    if (arena.size() != 0)
      getOperation()->setAttr(kArenaAttr,
                              mlir::Builder(&getContext()).getI64IntegerAttr(arena.size()));
  }
};

} // namespace
} // namespace spcc::buffers
