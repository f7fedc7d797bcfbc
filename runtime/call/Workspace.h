// What calls leave behind for later calls, and what spcc_shutdown releases.
#pragma once

#include "runtime/tensor/Tensor.h"

namespace spcc::rt {

/// The capacities that a builder's runs reached last time, so that they need not grow again.
struct RunHistory {
  uint64_t key = 0;
  Array capacities;
};

/// Used by one call at a time.
struct Workspace {
  BufferPool pool;
  std::array<RunHistory, 64> histories;
};

/// Holds an idle workspace, the calling thread's previous one if it can.
class WorkspaceLease {
public:
  WorkspaceLease();
  WorkspaceLease(const WorkspaceLease &) = delete;
  ~WorkspaceLease();

  /// Null if there was no memory for one.
  Workspace *get() const { return workspace; }

private:
  size_t slot;
  Workspace *workspace;
};

/// Frees the idle workspaces and, if no call is running, the views of constants.
void releaseWorkspaces();

} // namespace spcc::rt
