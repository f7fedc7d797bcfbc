// MLIR's readers and writers. A reader is the file's tensor, in COO.

#include "runtime/routines/Files.h"
#include "runtime/mlir/Interface.h"
#include "runtime/support/Parallel.h"

namespace spcc::rt::mlir {
namespace {

/// COO of any rank, with 64-bit indices.
class CooType {
public:
  CooType(spcc_element element, int32_t rank, const int64_t *shape)
      : type{element, rank, shape, rank, levels.data(), 64, 64} {
    for (int i = 0; i < std::min(rank, SPCC_MAX_RANK); ++i)
      levels[i] = {i == 0 ? SPCC_COMPRESSED : SPCC_SINGLETON, i,
                   (i + 1 < rank ? SPCC_NONUNIQUE : 0U) | SPCC_SOA, SPCC_WHOLE, 0};
  }
  CooType(const CooType &) = delete;

  const Type *get() const { return &type; }

private:
  std::array<spcc_level, SPCC_MAX_RANK> levels;
  Type type;
};

/// Writes interleaved level coordinates, and the values.
void readToBuffers(const void *reader, const IndexRef &mappings, Indices coordinates,
                   void *values) {
  const auto *tensor = static_cast<const Tensor *>(reader);
  if (!tensor)
    return;
  for (int64_t level = 0; level < mappings.size; ++level) {
    spcc_level format = decodeMapping(mappings.data()[level]);
    for (int64_t i = 0; i < tensor->spec.valueCount; ++i)
      coordinates.set(i * mappings.size + level,
                      levelCoordinate(format, tensor->coordinates(format.dimension)[i]));
  }
  copyBytes(values, tensor->spec.values, tensor->spec.valueCount * tensor->valueBytes());
}

/// Collects entries, whose element is unknown until the first, and writes them at the end.
struct Writer {
  void *list(spcc_element element) {
    if (!coo && !hasFailed)
      coo.reset(static_cast<Tensor *>(
          newSparseTensor(CooType(element, rank, sizes.data()).get(), SPCC_EMPTY_COO, nullptr)));
    hasFailed |= !coo;
    return coo.get();
  }

  void add(spcc_element element, const uint64_t *point, const void *value) {
    hasFailed = !list(element) || hasFailed || addEltAny(coo.get(), point, value) != SPCC_OK;
  }

  void write() {
    if (!list(SPCC_F64) || hasFailed)
      return;
    if (TensorPtr tensor =
            buildPending(*coo, *CooType(coo->type.element, rank, sizes.data()).get()))
      spcc_tensor_write(tensor.get(), path.data<char>());
  }

  Array path;
  int32_t rank = 0;
  std::array<int64_t, SPCC_MAX_RANK> sizes{};
  TensorPtr coo;
  bool hasFailed = false;
};

} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses, misc-use-internal-linkage)
extern "C" {

const char *getTensorFilename(uint64_t number) { return spcc_rt_tensor_filename(number); }

/// MLIR writes 0 for a dynamic size.
void *_mlir_ciface_createCheckedSparseTensorReader(const char *path, VectorRef<int64_t> *shape,
                                                   uint32_t valueType) {
  std::array<int64_t, SPCC_MAX_RANK> sizes{};
  std::replace_copy(shape->data(), shape->data() + std::min<int64_t>(shape->size, SPCC_MAX_RANK),
                    sizes.begin(), int64_t{0}, SPCC_DYNAMIC);
  Tensor *tensor = nullptr;
  spcc_tensor_read(path, CooType(decodeElement(valueType), shape->size, sizes.data()).get(),
                   &tensor);
  return tensor;
}

void _mlir_ciface_getSparseTensorReaderDimSizes(IndexRef *result, const Tensor *reader) {
  static constexpr std::array<uint64_t, SPCC_MAX_RANK> kZeros{};
  *result = reader ? IndexRef::of(reader->sizes(), reader->type.rank)
                   : IndexRef::of(kZeros.data(), kZeros.size());
}

uint64_t getSparseTensorReaderNSE(const Tensor *reader) {
  return reader ? reader->spec.valueCount : 0;
}

void delSparseTensorReader(void *reader) { delSparseTensor(reader); }

void *createSparseTensorWriter(const char *path) {
  size_t bytes = std::strlen(path) + 1;
  Array copy = Array::allocate(bytes, 1);
  Array memory = Array::of<Writer>(1);
  if (!copy || !memory)
    return nullptr;
  std::memcpy(copy.data(), path, bytes);
  auto *writer = new (memory.detach()->data()) Writer;
  writer->path = std::move(copy);
  return writer;
}

void _mlir_ciface_outSparseTensorWriterMetaData(Writer *writer, uint64_t rank, uint64_t,
                                                VectorRef<int64_t> *sizes) {
  if (!writer)
    return;
  writer->rank = rank;
  std::copy_n(sizes->data(), std::min<uint64_t>(rank, SPCC_MAX_RANK), writer->sizes.begin());
}

void delSparseTensorWriter(Writer *writer) {
  if (!writer)
    return;
  writer->write();
  destroyInBuffer(writer);
}

// The result says whether the entries are sorted, which they need not be in these levels.
#define SPCC_DEFINE_READER(VALUE, V, INDEX, I)                                                     \
  bool _mlir_ciface_getSparseTensorReaderReadToBuffers##INDEX##VALUE(                              \
      void *reader, IndexRef *mappings, IndexRef *, VectorRef<I> *coordinates,                     \
      VectorRef<V> *values) {                                                                      \
    readToBuffers(reader, *mappings, Indices::of(coordinates->data()), values->data());            \
    return false;                                                                                  \
  }
#define SPCC_DEFINE_FILE_ADAPTERS(NAME, T)                                                         \
  void _mlir_ciface_outSparseTensorWriterNext##NAME(Writer *writer, uint64_t, IndexRef *point,     \
                                                    ScalarRef<T> *value) {                         \
    if (writer)                                                                                    \
      writer->add(SPCC_##NAME, point->data(), value->data());                                      \
  }                                                                                                \
  SPCC_FOR_EACH_INDEX(SPCC_DEFINE_READER, NAME, T)
SPCC_FOR_EACH_VALUE(SPCC_DEFINE_FILE_ADAPTERS)

} // extern "C"
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses, misc-use-internal-linkage)

} // namespace spcc::rt::mlir
