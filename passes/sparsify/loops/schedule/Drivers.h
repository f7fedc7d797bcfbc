#pragma once

#include "passes/sparsify/loops/schedule/Access.h"

namespace spcc::loops {

/// A sorted source of a loop's coordinates. Exactly one member is set.
struct Driver {
  /// Its stored coordinates.
  const Access *access = nullptr;
  /// The range that it allows.
  kernel::BandOp band = {};
  /// The whole extent if this condition may still hold, else nothing.
  mlir::Value gate = {};

  bool operator==(const Driver &other) const {
    return access == other.access && band == other.band && gate == other.gate;
  }
};

/// Drivers whose union holds each coordinate at which a nest's condition can
/// be true. A union needs the drivers of both sides, an intersection of one.
struct Cover {
  /// None if the loop must visit its whole extent.
  llvm::SmallVector<Driver, 2> drivers;
  /// Whether the condition then needs no test.
  bool isExact = false;
  /// Another list that would serve as well, but that stays the same for many runs of the loop.
  const Access *alternative = nullptr;

  bool has(const Access *access) const { return llvm::is_contained(drivers, Driver{access}); }
  /// The one driver, if it is an access.
  const Access *soleAccess() const { return drivers.size() == 1 ? drivers[0].access : nullptr; }
  /// Whether the loop counts through a range, and so reads no coordinates.
  bool isRange() const { return drivers.empty() || (drivers.size() == 1 && drivers[0].band); }
};

/// Decides what drives each loop of a kernel, whose order the plan has fixed.
class Drivers {
public:
  Drivers(kernel::ComputeOp kernel, const Accesses &accesses, kernel::Dependencies &dependencies);

  const Cover &of(mlir::Value variable) const { return covers.at(variable); }
  /// The step of `access` that lists `variable`'s coordinates, if loops reach it in time.
  std::optional<unsigned> listingStep(const Access &access, mlir::Value variable) const;
  /// Whether that step's fiber stays the same while an enclosing loop runs.
  bool hasInvariantFiber(const Access &access, mlir::Value variable) const;

private:
  Cover cover(mlir::Value condition, mlir::Value variable) const;
  /// The depth of the innermost loop that these values depend on, or -1.
  int depthOf(mlir::ValueRange values) const;
  /// An order in which shorter lists tend to come first.
  int expense(const Cover &cover, mlir::Value variable) const;

  const Accesses &accesses;
  kernel::Dependencies &dependencies;
  llvm::DenseMap<mlir::Value, int> depths;
  llvm::DenseMap<mlir::Value, Cover> covers;
};

} // namespace spcc::loops
