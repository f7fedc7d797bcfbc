// The object behind every handle, and every sparse or dynamic value in a call.
#pragma once

#include "runtime/Abi.h"
#include "runtime/support/Memory.h"
#include "runtime/tensor/Indices.h"
#include "runtime/tensor/Type.h"

#include <memory>

namespace spcc::rt {

using Tensor = spcc_tensor;

struct TensorDeleter {
  void operator()(Tensor *tensor) const;
};

/// Null after a failure.
using TensorPtr = std::unique_ptr<Tensor, TensorDeleter>;

/// What a pointer from the user is good for. The values are unlikely in other memory.
enum class Role : uint32_t { Tensor = 0x5bcc7e01, Inserting, Inserter, Coo, Iterator, Freed };

/// How the entries are arranged. Generated code only sees Canonical tensors.
enum class Order : uint8_t {
  Canonical,
  /// Coordinates are out of order or repeated, or a block's overhang is not zero.
  Unsorted,
  /// Possibly so, and loose segments do not follow one another.
  Gapped
};

/// What a cached copy of a tensor is, beyond its type.
struct Layout {
  enum Kind : uint8_t {
    Plain,
    /// A view's positions and coordinates, for results to share.
    OwnedPattern,
    /// No arrays, but an attachment. The other fields are for this kind.
    Sliced
  };

  Kind kind = Plain;
  uint8_t height = 0;
  /// The logarithm of the bytes that a kernel reads for each entry.
  uint8_t columnBits = 0;
  bool maySplitRows = false;
  uint32_t blocks = 0, rowWork = 0;

  bool operator==(const Layout &) const = default;
};

} // namespace spcc::rt

struct spcc_tensor {
  using Array = spcc::rt::Array;
  using Indices = spcc::rt::Indices;

  /// Arrays are numbered: the values, then each level's positions and coordinates.
  static constexpr int kValues = 0;
  static constexpr int positionsOf(int level) { return 1 + 2 * level; }
  static constexpr int coordinatesOf(int level) { return 2 + 2 * level; }

  /// A tensor without arrays. Fails if a size is negative.
  static spcc::rt::TensorPtr make(const spcc_tensor_type &type, const int64_t *sizes);

  spcc_tensor(const spcc_tensor_type &type, const int64_t *sizes);
  spcc_tensor(const spcc_tensor &) = delete;
  ~spcc_tensor();

  const int64_t *sizes() const { return spec.sizes; }
  int64_t valueBytes() const { return spcc::rt::info(type.element).bytes; }
  const void *value(int64_t i) const { return spcc::rt::advance(spec.values, i * valueBytes()); }
  int64_t entryCount(int level) const { return spec.levels[level].entryCount; }
  int64_t parentCount(int level) const { return level == 0 ? 1 : entryCount(level - 1); }
  Indices positions(int level) const { return {spec.levels[level].positions, type.position_width}; }
  Indices coordinates(int level) const {
    return {spec.levels[level].coordinates, type.coordinate_width, strides[level]};
  }

  /// The entries of `level` under one entry of the level above.
  struct Range {
    int64_t begin, end;
  };
  Range children(int level, int64_t parent) const;

  int arrayCount() const { return 1 + 2 * type.level_count; }
  /// False if the level lacks it, or has it interleaved in another level's.
  bool needsArray(int index) const;
  void *array(int index) const;
  /// In elements.
  int64_t arrayLength(int index) const;
  int64_t itemBytes(int index) const;
  /// Null if the array is borrowed.
  spcc::rt::Buffer *owner(int index) const { return owners[index]; }
  bool isBorrowed(int index) const { return !owners[index] && array(index); }
  bool borrowsPattern() const;

  void setArray(int index, Array array);
  void borrowArray(int index, const void *data);
  /// Shares, or borrows, what `source` has.
  void shareArray(int index, const spcc_tensor &source);
  void sharePattern(const spcc_tensor &source);

  /// Gives array `index` undefined contents of arrayLength, or room for `length`.
  bool allocateArray(int index, const spcc_tensor *donor);
  bool allocateArray(int index, const spcc_tensor *donor, int64_t length);

  /// Replaces a borrowed or shared array with a copy.
  bool copyArray(int index, const spcc_tensor *donor);
  bool copyPattern(const spcc_tensor *donor);

  /// Whether any array has a byte in this range.
  bool overlaps(const void *begin, int64_t bytes) const;

  /// Gives a dense tensor another shape with as many cells.
  void reshape(const int64_t *newSizes, int32_t rank);

  /// Takes the type and the arrays of `source`, which is left without arrays.
  void moveFrom(spcc_tensor &source);

  /// Makes every cell zero, without allocating. The values must be its own.
  void clear();

  void dropCache();

  spcc::rt::Specifier spec;
  /// Its shape is the sizes.
  spcc_tensor_type type;
  spcc::rt::Role role = spcc::rt::Role::Tensor;
  spcc::rt::Order order = spcc::rt::Order::Canonical;
  bool isFrozen = false;

  /// Copies in other layouts, linked through `next`. See convert/Cache.h.
  mutable std::atomic<spcc_tensor *> cache = nullptr;
  spcc::rt::Layout layout;

  /// The references that a call holds; 0 unless a context owns the tensor.
  int64_t references = 0;
  /// In the list of the context, or of the cache, that owns it.
  spcc_tensor *previous = nullptr, *next = nullptr;
  /// Whether it will become one of the call's results.
  bool isResult = false;
  /// The frozen view whose pattern it borrows.
  const spcc_tensor *lender = nullptr;

  /// What the other roles need: entries that wait, or an iterator's place.
  Array attachment;
  void (*destroyAttachment)(void *) = nullptr;
  template <typename T, typename... Arguments> T *attach(Arguments &&...arguments) {
    attachment = Array::of<T>(1);
    destroyAttachment = [](void *object) { std::destroy_at(static_cast<T *>(object)); };
    return attachment ? new (attachment.data()) T(std::forward<Arguments>(arguments)...) : nullptr;
  }
  void dropAttachment();
  /// Whether memory ran out for an entry that should be waiting.
  bool hasLostEntries = false;
  /// What has the entries instead, while threads insert them.
  spcc::rt::Builder *sharedRows = nullptr;

private:
  void setType(const spcc_tensor_type &newType, const int64_t *newSizes);
  void releaseArrays();
  void point(int index, void *data);
  bool isInterleaved(int level) const {
    return strides[level] > 1 && levelStorage[level].kind == SPCC_SINGLETON;
  }

  // Only the used part of each is initialised.
  std::array<int64_t, SPCC_MAX_RANK> sizeStorage;
  std::array<spcc_level, spcc::rt::kMaxLevels> levelStorage;
  std::array<uint8_t, spcc::rt::kMaxLevels> strides;
  std::array<spcc::rt::LevelArrays, spcc::rt::kMaxLevels> arrayStorage;
  std::array<spcc::rt::Buffer *, 1 + 2 * spcc::rt::kMaxLevels> owners;
};

namespace spcc::rt {

/// Array `index` of `donor` if that is unshared and large enough, or else a new one.
Array reuseOrAllocate(const Tensor *donor, int index, int64_t count, int64_t itemBytes);

/// Sets a dense tensor's value count from its sizes, unless no memory could hold as many.
bool countCells(Tensor &dense);

/// The same for the entries of a level without positions.
bool countFixedEntries(Tensor &tensor, int level);

/// A dense tensor with undefined values.
TensorPtr makeDense(const Type &type, const int64_t *sizes, const Tensor *donor = nullptr);

/// Another tensor on the same arrays.
TensorPtr share(const Tensor &source);

/// Fails unless a pointer from the user has this role.
bool checkHandle(const Tensor *tensor, Role role = Role::Tensor);

/// Stores a new tensor in a C function's output.
spcc_status deliver(TensorPtr tensor, Tensor **output);

} // namespace spcc::rt
