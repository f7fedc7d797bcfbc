#include "runtime/call/Workspace.h"

#include <bitset>
#include <sched.h>

namespace spcc::rt {
namespace {

/// No lock guards the slots, so a fork cannot leave one held.
struct alignas(64) Slot {
  std::atomic<bool> isTaken;
  Workspace *workspace;

  bool take() {
    return !isTaken.load(std::memory_order_relaxed) &&
           !isTaken.exchange(true, std::memory_order_acquire);
  }
  void leave() { isTaken.store(false, std::memory_order_release); }
};

/// Calls beyond this many at once wait for their turn.
constexpr size_t kSlotCount = 1024;
std::array<Slot, kSlotCount> slots;
thread_local size_t previousSlot;

/// Linked through `next`. Each has the address of its rt::Constant attached.
std::atomic<Tensor *> constantViews;

void releaseConstantViews() {
  for (Tensor *view = constantViews.exchange(nullptr); view;) {
    TensorPtr released(std::exchange(view, view->next));
    *(*released->attachment.data<const Constant *>())->view = nullptr;
  }
}

TensorPtr viewOf(const Constant &constant) {
  TensorPtr view = Tensor::make(*constant.type, constant.arrays.sizes);
  if (!view || !view->attach<const Constant *>(&constant))
    return nullptr;
  view->isFrozen = true;
  view->spec.valueCount = constant.arrays.valueCount;
  view->borrowArray(Tensor::kValues, constant.arrays.values);
  for (int level = 0; level < view->type.level_count; ++level) {
    const LevelArrays &arrays = constant.arrays.levels[level];
    view->spec.levels[level].entryCount = arrays.entryCount;
    if (view->needsArray(Tensor::positionsOf(level)))
      view->borrowArray(Tensor::positionsOf(level), arrays.positions);
    if (view->needsArray(Tensor::coordinatesOf(level)))
      view->borrowArray(Tensor::coordinatesOf(level), arrays.coordinates);
  }
  return view;
}

[[gnu::destructor]] void releaseAtExit() {
  if (!hasUsedHostAllocator())
    releaseWorkspaces();
}

} // namespace

WorkspaceLease::WorkspaceLease() : slot(previousSlot) {
  while (!slots[slot].take()) {
    slot = previousSlot = (slot + 1) % kSlotCount;
    if (slot == 0)
      sched_yield();
  }
  if (!slots[slot].workspace)
    if (Array memory = Array::of<Workspace>(1))
      slots[slot].workspace = new (memory.detach()->data()) Workspace;
  workspace = slots[slot].workspace;
}

WorkspaceLease::~WorkspaceLease() {
  if (workspace)
    workspace->pool.tick();
  slots[slot].leave();
}

void releaseWorkspaces() {
  std::bitset<kSlotCount> taken;
  for (size_t i = 0; i < kSlotCount; ++i) {
    taken[i] = slots[i].take();
    if (Workspace *workspace = taken[i] ? std::exchange(slots[i].workspace, nullptr) : nullptr)
      destroyInBuffer(workspace);
  }
  if (taken.all())
    releaseConstantViews();
  for (size_t i = 0; i < kSlotCount; ++i)
    if (taken[i])
      slots[i].leave();
}

spcc_tensor *spcc_rt_constant(Context *, const Constant *constant) {
  std::atomic_ref<Tensor *> shared(*constant->view);
  Tensor *existing = shared.load(std::memory_order_acquire);
  if (existing)
    return existing;
  PoolScope unpooled(nullptr);
  TensorPtr view = viewOf(*constant);
  if (!view || !shared.compare_exchange_strong(existing, view.get()))
    return existing;
  view->next = constantViews.exchange(view.get());
  return view.release();
}

} // namespace spcc::rt
