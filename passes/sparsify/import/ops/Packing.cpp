#include "passes/sparsify/import/ops/Packing.h"
#include "passes/sparsify/import/ops/Lowerings.h"

#include "passes/sparsify/import/Formats.h"
#include "passes/sparsify/import/ops/Sums.h"
#include "runtime/Routines.h"

using namespace mlir;

namespace spcc::import {
namespace {

int64_t batchLevelsOf(Value values) { return hlo::rankOf(values) - 1; }

/// How many arrays of positions and coordinates a format has.
size_t arrayCount(kernel::FormatAttr format) {
  size_t count = 0;
  for (const kernel::Level &level : format.getLevels()) {
    if (level.kind == SPCC_COMPRESSED || level.kind == SPCC_LOOSE_COMPRESSED)
      count += 2;
    else if (level.kind == SPCC_TWO_OF_FOUR || (level.flags & SPCC_SOA) != 0)
      ++count;
  }
  return count;
}

bool checkArrays(Importer &b, Type sparseType, Value values, ValueRange arrays) {
  kernel::FormatAttr format = kernel::formatOf(b.storedType(sparseType));
  if (!format)
    return false;
  auto isIndices = [](Value array) {
    return hlo::rankOf(array) > 0 && hlo::elementOf(array).isIntOrIndex() &&
           !hlo::elementOf(array).isInteger(1);
  };
  auto isDense = [](const kernel::Level &level) { return level.kind == SPCC_DENSE; };
  int64_t denseLevels = std::ssize(format.getLevels().take_while(isDense));
  if (arrays.size() != arrayCount(format))
    b.refuse() << sparseType << " has " << arrayCount(format)
               << " arrays of positions and coordinates, but " << arrays.size() << " are given";
  else if (!llvm::all_of(arrays, isIndices))
    b.refuse() << "positions and coordinates must be arrays of integers, not " << arrays.getTypes();
  else if (hlo::elementOf(values) != getElementTypeOrSelf(sparseType) ||
           batchLevelsOf(values) < 0 || batchLevelsOf(values) > denseLevels)
    b.refuse() << values.getType() << " cannot hold the values of " << sparseType
               << ": it needs the same element type, and one dimension besides those of the batch";
  return !b.hasFailed();
}

Value countOf(Importer &b, Value tensor) { return b.product(b.sizes(tensor)); }

Value bitsOf(Importer &b, Value array) {
  Type element = hlo::elementOf(array);
  return b.index(element.isInteger() ? element.getIntOrFloatBitWidth() : 64);
}

/// Takes imported arrays.
Value assemble(Importer &b, Value values, ValueRange arrays, RankedTensorType type,
               ValueRange sizes) {
  for (Value array : arrays)
    b.make<kernel::RoutineOp>(TypeRange(), "spcc_rt_pack_array",
                              ValueRange{b.dense(array), countOf(b, array), bitsOf(b, array)},
                              ValueRange());
  Values arguments{b.index(batchLevelsOf(values)), b.dense(values), countOf(b, values)};
  return b.make<kernel::RoutineOp>(type, "spcc_rt_pack", arguments, sizes).getResult(0);
}

} // namespace

Value pack(Importer &b, Value values, ValueRange arrays, Type type) {
  RankedTensorType stored = b.storedType(type);
  if (!stored.hasStaticShape())
    b.refuse() << "the result needs a static shape, since its arrays do not give one, but is "
               << type;
  if (!checkArrays(b, type, values, arrays))
    return nullptr;
  return assemble(b, b.imported(values), b.imported(arrays), stored, b.indices(stored.getShape()));
}

SmallVector<Unpacked> unpack(Importer &b, Value tensor, Value values, ValueRange arrays,
                             TypeRange lengthTypes) {
  if (!checkArrays(b, tensor.getType(), values, arrays))
    return {};
  Value sparse = b.conform(b.imported(tensor), b.storedType(tensor.getType()));
  Values initials = b.imported(arrays);
  initials.insert(initials.begin(), b.imported(values));
  SmallVector<Unpacked> results;
  for (auto [position, initial] : llvm::enumerate(initials)) {
    Values arguments{sparse,
                     b.index(batchLevelsOf(values)),
                     b.index(rt::kValuesArray + static_cast<int64_t>(position)),
                     b.dense(initial),
                     countOf(b, initial),
                     bitsOf(b, initial)};
    auto call = b.make<kernel::RoutineOp>(
        TypeRange{hlo::typeOf(initial).dropEncoding(), Importer::tensorType({}, b.getI64Type())},
        "spcc_rt_unpack", arguments, b.sizes(initial));
    Value length = b.read(call.getResult(1), {});
    Type type =
        lengthTypes.empty() ? length.getType() : getElementTypeOrSelf(lengthTypes[position]);
    length = type.isIndex() ? toIndex(b, length, length.getType())
                            : convert(b, length, length.getType(), type);
    results.push_back({call.getResult(0), length});
  }
  return results;
}

Values lowerPack(Importer &b, hlo::CustomCallOp op) {
  ValueRange inputs = op.getInputs();
  return {pack(b, inputs.front(), inputs.drop_front(), op.getType(0))};
}

Values lowerUnpack(Importer &b, hlo::CustomCallOp op) {
  ValueRange buffers = op.getInputs().drop_front();
  TypeRange types = op.getResultTypes();
  auto isLength = [](Type type) {
    return cast<ShapedType>(type).getRank() == 0 && hlo::isIn(type, hlo::Integers);
  };
  if (buffers.empty() || (types.size() != buffers.size() && types.size() != 2 * buffers.size()) ||
      failed(verifyCompatibleShapes(types.take_front(buffers.size()), buffers.getTypes())) ||
      !llvm::all_of(types.drop_front(buffers.size()), isLength) ||
      !llvm::equal(buffers, types.take_front(buffers.size()), [](Value buffer, Type type) {
        return hlo::elementOf(buffer) == getElementTypeOrSelf(type);
      })) {
    b.refuse() << "needs a result like each operand after the first, and may then have an integer "
               << "of rank 0 for the length of each";
    return {};
  }
  Values results;
  Values lengths;
  for (auto [array, length] : unpack(b, op.getInputs().front(), buffers.front(),
                                     buffers.drop_front(), types.drop_front(buffers.size()))) {
    results.push_back(array);
    lengths.push_back(length);
  }
  results.append(lengths);
  return results;
}

/// The operands are a CSR matrix's values, positions and coordinates, and a vector or a matrix.
Values lowerCsrProduct(Importer &b, hlo::CustomCallOp op) {
  Values inputs = b.imported(op.getInputs());
  Value dense = inputs[3];
  Values sizes = b.sizes(dense);
  Value columns = sizes.front();
  b.require(b.less(b.index(0), b.size(inputs[1], 0)), "the row pointers must not be empty");
  sizes.front() = b.subtract(b.size(inputs[1], 0), b.index(1));
  Values shape{sizes.front(), columns};
  RankedTensorType type = csr(Importer::tensorType(shape, hlo::elementOf(inputs[0])));
  Value matrix = assemble(b, inputs[0], {inputs[1], inputs[2]}, type, shape);
  return {b.tabulateOne(sizes, [&](ValueRange outer) {
    return sumOfProducts(
        b, columns, hlo::elementOf(op.getInputs()[0]), hlo::elementOf(op.getInputs()[3]),
        hlo::elementOf(op.getResult(0)), [&](ValueRange inner) {
          Values point(outer);
          point.front() = inner[0];
          return Values{b.read(matrix, {outer[0], inner[0]}), b.read(dense, point)};
        });
  })};
}

} // namespace spcc::import
