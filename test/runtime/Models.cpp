#include "test/runtime/Models.h"

#include "runtime/call/Context.h"

namespace spcc::test {
namespace {

using namespace rt;

constexpr int64_t kChunks = 3;

/// A kernel over the rows of a CSR matrix.
struct Rows {
  Rows(const void *tensor, int64_t chunks) : matrix(specifierOf(tensor)), chunks(chunks) {}

  /// Calls `bool visit(row, column, value)` on a chunk's entries.
  template <typename Visit> bool forEach(int64_t chunk, Visit visit) const {
    const auto *positions = static_cast<const uint32_t *>(matrix.levels[1].positions);
    const auto *columns = static_cast<const uint32_t *>(matrix.levels[1].coordinates);
    for (int64_t row = firstRow(chunk); row < firstRow(chunk + 1); ++row)
      for (uint32_t i = positions[row]; i < positions[row + 1]; ++i)
        if (!visit(row, columns[i], static_cast<const float *>(matrix.values)[i]))
          return false;
    return true;
  }
  int64_t firstRow(int64_t chunk) const { return matrix.sizes[0] * chunk / chunks; }

  template <typename Work> bool run(Context *context, Work work) const {
    Task task = [](void *captures, int64_t chunk, int64_t) {
      return (*static_cast<Work *>(captures))(chunk);
    };
    return spcc_rt_parallel(context, task, &work, chunks);
  }

  const Specifier &matrix;
  int64_t chunks;
};

template <typename Coordinates>
bool append(Builder *builder, int64_t chunk, Coordinates coordinates, float value) {
  Run &run = builder->runs[chunk];
  if (run.size == run.capacity && !spcc_rt_grow(builder, chunk, run.size + 1))
    return false;
  static_cast<Coordinates *>(run.coordinates)[run.size] = coordinates;
  static_cast<float *>(run.values)[run.size++] = value;
  return true;
}

bool finish(Context *context, Builder *builder, Combine combine) {
  spcc_tensor *result = spcc_rt_finish(builder, combine);
  bool succeeded = result && spcc_rt_set_result(context, 0, result);
  spcc_rt_release(context, result);
  return succeeded;
}

} // namespace

Model::Model(const std::vector<Port> &arguments, const std::vector<Port> &results,
             std::vector<Variant> bodies)
    : variants(std::move(bodies)) {
  for (const auto *ports : {&arguments, &results})
    for (const Port &port : *ports) {
      types.push_back(std::make_unique<Type>(port.shape, port.format, port.element));
      typePointers.push_back(types.back()->get());
    }
  function = {"model_main",
              static_cast<int32_t>(arguments.size()),
              static_cast<int32_t>(results.size()),
              typePointers.data(),
              static_cast<int64_t>(variants.size()),
              variants.data(),
              &chosen};
}

const spcc_tensor_type *resultType(Context *context) {
  return context->function.types[context->function.argumentCount];
}

Model spmv(int64_t n) {
  return {
      {{{n, n}, kCsr}, {{n}, kDense}}, {{{n}, kDense}}, [](Context *context, void *const *slots) {
        Rows rows(slots[0], spcc_rt_workers(context));
        const auto *x = static_cast<const float *>(slots[1]);
        auto *y = static_cast<float *>(slots[2]);
        return spcc_rt_arena(context, 1000) && rows.run(context, [&](int64_t chunk) {
          std::fill(y + rows.firstRow(chunk), y + rows.firstRow(chunk + 1), 0);
          return rows.forEach(chunk, [&](int64_t row, int64_t column, float value) {
            y[row] += value * x[column];
            return true;
          });
        });
      }};
}

Model twice() {
  return {{anyMatrix(kCsr)}, {anyMatrix(kCsr)}, [](Context *context, void *const *slots) {
            const Specifier &a = specifierOf(slots[0]);
            spcc_tensor *result =
                spcc_rt_new_like(context, resultType(context), a.sizes, handleIn(slots, 0), 0);
            if (!result)
              return false;
            std::span values(static_cast<const float *>(a.values), a.valueCount);
            std::ranges::transform(values, static_cast<float *>(result->spec.values),
                                   [](float value) { return 2 * value; });
            if (std::ranges::count(values, 13) == 0)
              return spcc_rt_set_result(context, 0, result);
            spcc_rt_fail(context, "unlucky", "", nullptr);
            return false;
          }};
}

Model keepLarge(const Format &result) {
  return {{anyMatrix(kCsr)}, {anyMatrix(result)}, [](Context *context, void *const *slots) {
            Rows rows(slots[0], kChunks);
            const spcc_tensor_type *type = resultType(context);
            Builder *builder = spcc_rt_begin_rows(context, type, rows.matrix.sizes, kChunks, 0);
            if (!builder)
              return false;
            Indices lengths(builder->rowLengths,
                            std::max({32, type->position_width, type->coordinate_width}));
            auto keep = [&](int64_t chunk) {
              return rows.forEach(chunk, [&](int64_t row, int64_t column, float value) {
                if (value <= 4)
                  return true;
                lengths.set(row, lengths[row] + 1);
                return withIndexType(type->coordinate_width, [&]<typename Index>(Index) {
                  return append<Index>(builder, chunk, column, value);
                });
              });
            };
            return rows.run(context, keep) && finish(context, builder, nullptr);
          }};
}

Model symmetrize(const Format &result) {
  return {{anyMatrix(kCsr)}, {anyMatrix(result)}, [](Context *context, void *const *slots) {
            Rows rows(slots[0], kChunks);
            Builder *builder =
                spcc_rt_begin_list(context, resultType(context), rows.matrix.sizes, kChunks, 0);
            auto mirror = [&](int64_t chunk) {
              return rows.forEach(chunk, [&](int64_t row, int64_t column, float value) {
                return append(builder, chunk, std::array{row, column}, value) &&
                       append(builder, chunk, std::array{column, row}, value);
              });
            };
            return builder && rows.run(context, mirror) &&
                   finish(context, builder, info(SPCC_F32).add);
          }};
}

} // namespace spcc::test
