#pragma once

#include "runtime/convert/Entries.h"

namespace spcc::rt {

/// A tensor as entries: the stored ones, or a dense tensor's nonzeros. It borrows
/// those of the tensor's arrays that have one item for each entry.
class Expansion {
public:
  explicit Expansion(const Tensor &tensor)
      : tensor(tensor), list(tensor.type.rank, tensor.type.element) {}

  /// Null on failure.
  const Entries *expand();

private:
  class Leaves;

  template <typename Index> bool expandLevels();
  template <typename Index> Index *spread(int level, const Leaves &leaves);
  template <typename Index> bool joinBlocks(const std::array<Indices, kMaxLevels> &columns);
  template <typename Value> bool findNonzeros();
  void *allocate(int64_t itemBytes);
  Indices allocateColumn();

  const Tensor &tensor;
  Entries entries;
  EntryList list;
  std::array<Array, kMaxLevels + SPCC_MAX_RANK> storage;
  int storageUsed = 0;
};

} // namespace spcc::rt
