#pragma once

#include "passes/sparsify/kernel/Dependencies.h"

namespace spcc::plan {

// The plan cannot know how many entries a tensor will have. It assumes a few for
// each row, which is enough to tell cost that follows entries from cost that
// follows cells.

/// On the op that makes a sparse tensor: how many entries it is expected to have.
constexpr llvm::StringLiteral kEntriesAttr = "entries";

/// So many cells that storing them all is to be avoided at almost any price.
constexpr double kHugeCells = 1 << 26;
/// A condition that holds more often than this is tested, not followed.
constexpr double kDensest = 0.45;
/// A mask that the user did not ask to be sparse loses to dense vectors above this.
constexpr double kDensestMask = 0.3;

double expectedSize(mlir::Value size);
double cellCount(mlir::ValueRange sizes);
double cellCount(mlir::Type tensorType);
/// The points of some loop variables.
double pointCount(mlir::ValueRange variables);
double entryCount(mlir::Value sparse);
void setEntryCount(mlir::Operation *op, double entries);

/// Whether a tensor is an argument or a constant, or a conversion of one.
bool mayBeFrozen(mlir::Value tensor);

/// Whether an op is, or is in, a reduction that only unusual values reach.
bool isRare(mlir::Operation *op);

/// Whether only unusual values make a condition hold.
bool isGate(mlir::Value condition);

class Estimates {
public:
  using Variables = kernel::Dependencies::Variables;

  kernel::Dependencies dependencies;
  /// Entries of this tensor cannot be followed, as if they were a computed condition.
  mlir::Value unlisted;

  /// The share of points at which a condition holds.
  double density(mlir::Value condition) { return density(condition, dependencies.of(condition)); }
  /// The share of the points of `bound` for which it holds at some inner point.
  double density(mlir::Value condition, const Variables &bound);
  /// The share of `variable`'s extent that its loop, inside those of `bound`, visits.
  double visited(mlir::Value condition, const Variables &bound, mlir::Value variable);

  /// Operations for one point of a nest, with the reductions in it.
  double work(kernel::Nest nest);
};

} // namespace spcc::plan
