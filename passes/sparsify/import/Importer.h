#pragma once

#include "passes/hlo/Ops.h"
#include "passes/sparsify/import/scalar/Scalar.h"
#include "passes/sparsify/kernel/Builder.h"

namespace spcc::import {

using kernel::Values;

/// Builds the kernels of one function, and knows which value stands for each of
/// HLO's: a tensor of signless elements, or a scalar for a tensor of rank 0.
class Importer : public kernel::Builder {
public:
  /// Builds in front of the function, and speaks for it between its ops.
  explicit Importer(mlir::func::FuncOp source)
      : Builder(source.getLoc(), source), current(source) {}

  /// Imports a region's ops here, and gives what it returns.
  Values inlineRegion(mlir::Region &region, mlir::ValueRange arguments);
  /// The same for a region inside a kernel, such as a reducer or a comparator.
  Values inlineScalarRegion(mlir::Region &region, mlir::ValueRange earlier,
                            mlir::ValueRange later = {});

  mlir::Value imported(mlir::Value source) const { return values.lookup(source); }
  Values imported(mlir::ValueRange sources) const;

  /// The sizes of an imported tensor or scalar.
  Values shape(mlir::Value value);
  /// Sizes that are known.
  Values indices(llvm::ArrayRef<int64_t> numbers);
  /// The shape that all these imported tensors must have.
  Values commonShape(mlir::ValueRange tensors);

  /// An element of an imported tensor or scalar.
  mlir::Value at(mlir::Value value, mlir::ValueRange coordinates);
  Values allAt(mlir::ValueRange tensors, mlir::ValueRange coordinates);

  /// A map, or for no sizes its scalars.
  Values tabulate(mlir::ValueRange sizes, Body body);
  mlir::Value tabulateOne(mlir::ValueRange sizes,
                          llvm::function_ref<mlir::Value(mlir::ValueRange)> body);
  /// A reduction, or for no extents its one step.
  Values accumulate(mlir::ValueRange extents, mlir::ValueRange inits, Body body, Combiner combiner);
  /// A tensor with its elements converted between two of HLO's types.
  mlir::Value convertElements(mlir::Value value, mlir::Type from, mlir::Type to);

  /// The value in exactly this type, which may be sparse, or a tensor of rank 0.
  mlir::Value conform(mlir::Value value, mlir::Type type);
  /// A tensor as a routine takes one that it reads as an array.
  mlir::Value dense(mlir::Value tensor);
  /// The signless type with the format of an HLO type's encoding.
  mlir::RankedTensorType storedType(mlir::Type type);

  /// Fails the call, in the name of the current op, unless the condition holds.
  void require(mlir::Value condition, const llvm::Twine &message, mlir::ValueRange values = {},
               bool isUnsigned = false);
  /// Requires two sizes to be equal, and gives the one that is better known.
  mlir::Value agree(mlir::Value left, mlir::Value right, const llvm::Twine &what);

  /// Reports a fault of the current op. Its lowering may then return nothing.
  mlir::InFlightDiagnostic refuse();
  bool hasFailed() const { return failed; }

private:
  void setCurrent(mlir::Operation *op);
  void importOp(mlir::Operation *op);
  /// The value with each size that the type states, once they are checked.
  mlir::Value refine(mlir::Value value, mlir::Type type);

  llvm::DenseMap<mlir::Value, mlir::Value> values;
  mlir::Operation *current;
  bool isInKernel = false;
  bool failed = false;
};

/// The dense type of signless elements, or the scalar, that stands for an HLO type.
mlir::Type importedType(mlir::Type type);

/// A tensor type with signless elements, and all else kept.
mlir::RankedTensorType signlessTensor(mlir::Type type);

} // namespace spcc::import
