#include "runtime/Routines.h"
#include "runtime/call/Context.h"
#include "runtime/convert/Convert.h"
#include "runtime/convert/Entries.h"
#include "runtime/support/Parallel.h"
#include "runtime/tensor/Cursor.h"
#include "runtime/tensor/View.h"

namespace spcc::rt {
namespace {

/// Views the arrays that a context holds, one batch at a time.
class Packed {
public:
  Packed(Context &context, const Type &format, const int64_t *sizes, int batchLevels,
         const void *values, int64_t valueCount)
      : shape(format, sizes), batchLevels(batchLevels), arrays(std::move(context.packed)),
        length(std::exchange(context.packedLength, 0)), values(values), valueCount(valueCount) {}

  TensorPtr assemble() {
    if (batchLevels == 0) {
      TensorPtr whole = viewBatch(0, 1);
      return whole ? convert(*whole, shape.type) : nullptr;
    }
    std::array<int64_t, kMaxLevels> batchSizes;
    for (int level = 0; level < batchLevels; ++level) {
      batchSizes[level] = levelSize(shape.type.levels[level], shape.sizes());
      if (!countFixedEntries(shape, level))
        return nullptr;
    }
    EntryList list(shape.type.rank, shape.type.element);
    std::array<uint64_t, kMaxLevels> batchPoint{};
    for (int64_t batch = 0, batches = shape.parentCount(batchLevels); batch < batches; ++batch) {
      TensorPtr part = viewBatch(batch, batches);
      if (!part || !appendBatch(list, *part, batchPoint.data())) {
        failWithin("batch %ld: ", batch);
        return nullptr;
      }
      stepRowMajor(batchPoint.data(), batchSizes.data(), batchLevels);
    }
    return build(shape.type, shape.sizes(), list.entries());
  }

private:
  /// A tensor whose batch dimensions have size 1.
  TensorPtr viewBatch(int64_t batch, int64_t batches) const {
    Type type = shape.type;
    type.position_width = type.coordinate_width = 64;
    std::array<int64_t, SPCC_MAX_RANK> sizes;
    std::copy_n(shape.sizes(), type.rank, sizes.begin());
    for (int level = 0; level < batchLevels; ++level)
      sizes[type.levels[level].dimension] = 1;

    int64_t offset = 0;
    auto takeArray = [&](int index, const void *&data, int64_t &count) {
      if (!shape.needsArray(index) || offset == length)
        return;
      const auto *record = arrays.data<int64_t>() + offset;
      count = record[0] / batches;
      data = record + 1 + batch * count;
      offset += 1 + record[0];
    };
    std::array<spcc_level_arrays, kMaxLevels> levels{};
    for (int level = 0; level < type.level_count; ++level) {
      spcc_level_arrays &own = levels[level];
      takeArray(Tensor::positionsOf(level), own.positions, own.position_count);
      takeArray(Tensor::coordinatesOf(level), own.coordinates, own.coordinate_count);
    }
    int64_t count = valueCount / batches;
    return view(type, sizes.data(), levels.data(),
                advance(values, batch * count * shape.valueBytes()), count);
  }

  bool appendBatch(EntryList &list, const Tensor &part, const uint64_t *batchPoint) const {
    std::array<uint64_t, SPCC_MAX_RANK> point;
    for (Cursor cursor(part); cursor.next();) {
      std::copy_n(cursor.coordinates(), part.type.rank, point.begin());
      for (int level = 0; level < batchLevels; ++level)
        point[part.type.levels[level].dimension] = batchPoint[level];
      if (!list.append(point.data(), cursor.value()))
        return false;
    }
    return true;
  }

  /// Has the type and the sizes, but no arrays.
  Tensor shape;
  int batchLevels;
  Array arrays;
  int64_t length;
  const void *values;
  int64_t valueCount;
};

/// The tensor's number for the n-th array that it has.
int arrayIndex(const Tensor &tensor, int64_t n) {
  int index = Tensor::kValues;
  while (n >= 0)
    n -= tensor.needsArray(++index);
  return index;
}

/// The entries of `level` that are in one batch; for level -1, the root.
Tensor::Range rangeOf(const Tensor &tensor, int batchLevels, int64_t batch, int level) {
  auto firstChild = [&](int below, int64_t parent) {
    return parent == tensor.parentCount(below) ? tensor.entryCount(below)
                                               : tensor.children(below, parent).begin;
  };
  Tensor::Range range = {batch, batch + 1};
  for (int below = batchLevels; below <= level; ++below)
    range = {firstChild(below, range.begin), firstChild(below, range.end)};
  return range;
}

/// One batch's part of an array, and what to subtract from its items.
struct Part {
  int64_t offset, length;
  uint64_t base;
};

Part partOf(const Tensor &tensor, int index, int batchLevels, int64_t batch) {
  int level = index == Tensor::kValues ? tensor.type.level_count - 1 : (index - 1) / 2;
  auto [begin, end] = rangeOf(tensor, batchLevels, batch, level);
  if (index != Tensor::positionsOf(level)) {
    int64_t stride = index == Tensor::kValues ? 1 : tensor.coordinates(level).stride;
    return {begin * stride, (end - begin) * stride, 0};
  }
  const spcc_level &format = tensor.type.levels[level];
  Tensor::Range parents = rangeOf(tensor, batchLevels, batch, level - 1);
  return {format.kind == SPCC_COMPRESSED ? parents.begin : 2 * parents.begin,
          positionCount(format, parents.end - parents.begin), static_cast<uint64_t>(begin)};
}

bool unpackIndices(Indices target, Indices source, Part part) {
  source = source.from(part.offset);
  uint64_t largest = part.length == 0 ? 0 : maximum(source, part.length) - part.base;
  if (largest > largestIndex(target.width))
    return fail(SPCC_OUT_OF_RANGE, "unpacking: %lu does not fit an array of %d-bit integers",
                largest, target.width);
  copyIndices(target, source, part.length);
  for (int64_t i = 0; part.base != 0 && i < part.length; ++i)
    target.set(i, target[i] - part.base);
  return true;
}

} // namespace

bool spcc_rt_pack_array(Context *context, const void *array, int64_t count, int64_t bits) {
  int64_t offset = context->packedLength;
  if (!context->packed.grow(offset + 1 + count, sizeof(int64_t), offset))
    return false;
  int64_t *record = context->packed.data<int64_t>() + offset;
  record[0] = count;
  copyIndices(Indices::of(record + 1), Indices(array, bits), count);
  context->packedLength += 1 + count;
  return true;
}

bool spcc_rt_pack(Context *context, int64_t batchLevels, const void *values, int64_t count,
                  const spcc_tensor_type *type, const int64_t *sizes, spcc_tensor **result) {
  *result = context->own(Packed(*context, *type, sizes, batchLevels, values, count).assemble());
  return *result || failWithin("packing a %s tensor: ", describe(*type).data());
}

bool spcc_rt_unpack(Context *, spcc_tensor *tensor, int64_t batchLevels, int64_t array,
                    const void *initial, int64_t count, int64_t bits, void *result, int64_t *used) {
  int index = arrayIndex(*tensor, array);
  int64_t itemBytes = index == Tensor::kValues ? tensor->valueBytes() : bits / 8;
  if (result != initial)
    copyBytes(result, initial, count * itemBytes);
  *used = 0;
  for (int64_t batch = 0, batches = tensor->parentCount(batchLevels); batch < batches; ++batch) {
    Part part = partOf(*tensor, index, batchLevels, batch);
    if (part.length > count / batches)
      return fail(SPCC_CHECK_FAILED, "unpacking: the %s need %ld elements, but their array has %ld",
                  index == Tensor::kValues ? "values" : "positions or coordinates", part.length,
                  count / batches);
    *used = std::max(*used, part.length);
    void *target = advance(result, batch * (count / batches) * itemBytes);
    if (index == Tensor::kValues)
      copyBytes(target, tensor->value(part.offset), part.length * itemBytes);
    else if (!unpackIndices(Indices(target, bits),
                            Indices(tensor->array(index), 8 * tensor->itemBytes(index)), part))
      return false;
  }
  return true;
}

bool spcc_rt_count_entries(Context *, spcc_tensor *tensor, int64_t *count) {
  *count = tensor->spec.valueCount;
  return true;
}

} // namespace spcc::rt
