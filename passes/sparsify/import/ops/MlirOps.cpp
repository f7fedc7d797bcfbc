// The ops of MLIR's own dialects that a program may mix with HLO.
#include "passes/sparsify/import/ops/Lowerings.h"
#include "passes/sparsify/import/ops/Packing.h"

#include "mlir/Dialect/SparseTensor/IR/SparseTensor.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;

namespace spcc::import {
namespace {

using namespace sparse_tensor;

Values lower(Importer &b, arith::ConstantOp op) { return b.clone(*op)->getResults(); }

Values lower(Importer &b, LoadOp op) { return {b.imported(op.getTensor())}; }

Values lower(Importer &b, tensor::EmptyOp op) {
  Values dynamic = b.imported(op.getDynamicSizes());
  for (Value size : dynamic)
    b.require(b.less(b.index(-1), size), "the size {0} is negative", size);
  Values sizes = b.indices(op.getType().getShape());
  for (int64_t dimension : llvm::seq(op.getType().getRank()))
    if (op.getType().isDynamicDim(dimension))
      sizes[dimension] = dynamic[op.getType().getDynamicDimIndex(dimension)];
  return {b.tabulateOne(sizes, [&](ValueRange) { return b.zero(signless(hlo::elementOf(op))); })};
}

Values lower(Importer &b, tensor::DimOp op) {
  Values sizes = b.shape(b.imported(op.getSource()));
  Value dimension = b.imported(op.getIndex());
  b.require(b.inRange(dimension, b.index(std::ssize(sizes))),
            "a tensor of rank " + Twine(sizes.size()) + " has no dimension {0}", dimension);
  Value result = b.index(0);
  for (auto [d, size] : llvm::enumerate(sizes))
    result = b.select(b.equal(dimension, b.index(static_cast<int64_t>(d))), size, result);
  return {result};
}

Values checkedPoint(Importer &b, Value tensor, ValueRange sources) {
  Values point = b.imported(sources);
  for (auto [d, coordinate, size] : llvm::enumerate(point, b.shape(tensor)))
    b.require(b.inRange(coordinate, size),
              "coordinate {0} is outside dimension " + Twine(d) + ", whose size is {1}",
              {coordinate, size});
  return point;
}

Values lower(Importer &b, tensor::InsertOp op) {
  Value tensor = b.imported(op.getDest());
  Values point = checkedPoint(b, tensor, op.getIndices());
  auto entry = [&](ValueRange) { return Importer::Entry{{b.imported(op.getScalar())}, point}; };
  return b.scatter({}, b.shape(tensor), tensor, entry, nullptr).getResults();
}

Values lower(Importer &b, tensor::ExtractOp op) {
  Value tensor = b.imported(op.getTensor());
  Values point = checkedPoint(b, tensor, op.getIndices());
  return {b.tabulateOne({}, [&](ValueRange) { return b.at(tensor, point); })};
}

Values lower(Importer &b, AssembleOp op) {
  return {pack(b, op.getValues(), op.getLevels(), op.getType())};
}

/// The results are the arrays, the values, and their lengths in the same order.
Values lower(Importer &b, DisassembleOp op) {
  SmallVector<Type> lengthTypes{op.getValLen().getType()};
  llvm::append_range(lengthTypes, op.getLvlLens().getTypes());
  SmallVector<Unpacked> parts =
      unpack(b, op.getTensor(), op.getOutValues(), op.getOutLevels(), lengthTypes);
  if (parts.empty())
    return {};
  std::ranges::rotate(parts, parts.begin() + 1);
  Values results = llvm::map_to_vector(parts, [](const Unpacked &part) { return part.array; });
  for (const Unpacked &part : parts)
    results.push_back(part.length);
  return results;
}

Value stored(Importer &b, Value source) {
  return b.conform(b.imported(source), b.storedType(source.getType()));
}

Values lower(Importer &b, NumberOfEntriesOp op) {
  auto call =
      b.make<kernel::RoutineOp>(Importer::tensorType({}, b.getI64Type()), "spcc_rt_count_entries",
                                stored(b, op.getTensor()), ValueRange());
  return {toIndex(b, b.read(call.getResult(0), {}), b.getI64Type())};
}

/// A file's name is a string constant, or comes from MLIR's `getTensorFilename`.
Values lower(Importer &b, LLVM::AddressOfOp op) {
  auto global = SymbolTable::lookupNearestSymbolFrom<LLVM::GlobalOp>(op, op.getGlobalNameAttr());
  auto text = global ? dyn_cast_if_present<StringAttr>(global.getValueOrNull()) : nullptr;
  if (!text) {
    b.refuse() << "only the address of a string is supported, as the name of a file";
    return {};
  }
  return {b.make<kernel::AddressOp>(text)};
}

Values lower(Importer &b, func::CallOp op) {
  return {b.make<kernel::RuntimeCallOp>(op.getType(0), "spcc_rt_tensor_filename",
                                        b.imported(op.getOperands()))
              .getResult()};
}

Value fileName(Importer &b, Value source) {
  if (!isa<LLVM::LLVMPointerType>(source.getType()))
    b.refuse() << "a file's name must be an !llvm.ptr to a string, not " << source.getType();
  return b.imported(source);
}

Value isUnsigned(Importer &b, Value source) {
  return b.boolean(hlo::elementOf(source).isUnsignedInteger());
}

Values lower(Importer &b, NewOp op) {
  RankedTensorType type = b.storedType(op.getType());
  Values sizes = llvm::map_to_vector(type.getShape(), [&](int64_t size) {
    return b.index(ShapedType::isDynamic(size) ? SPCC_DYNAMIC : size);
  });
  Values arguments{fileName(b, op.getSource()), isUnsigned(b, op)};
  return b.make<kernel::RoutineOp>(type, "spcc_rt_read_file", arguments, sizes).getResults();
}

Values lower(Importer &b, OutOp op) {
  Values arguments{fileName(b, op.getDest()), isUnsigned(b, op.getTensor()),
                   stored(b, op.getTensor())};
  b.make<kernel::RoutineOp>(TypeRange(), "spcc_rt_write_file", arguments, ValueRange());
  return {};
}

} // namespace

Values lowerMlirOp(Importer &b, Operation *op) {
  return TypeSwitch<Operation *, Values>(op)
      .Case<arith::ConstantOp, tensor::EmptyOp, tensor::DimOp, tensor::InsertOp, tensor::ExtractOp,
            LoadOp, AssembleOp, DisassembleOp, NumberOfEntriesOp, LLVM::AddressOfOp, func::CallOp,
            NewOp, OutOp>([&](auto known) { return lower(b, known); })
      .Default([&](Operation *) {
        b.refuse() << "this op is not supported; see docs/operations.md for those that are";
        return Values();
      });
}

} // namespace spcc::import
