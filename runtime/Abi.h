// The contract between generated code and the runtime. Both targets are LP64
// and little-endian, so the compiler takes its offsets from these structs.
//
// A call's Context owns every tensor and builder that the call makes. When a
// function here fails it records why and returns null or false; generated code
// then returns at once, and the context frees what is left.
//
// Generated code has no unsigned types: here SPCC_I32 also stands for
// SPCC_U32, and so on. A result gets its true type from the signature.
#pragma once

#include "spcc/types.h"

#include <cstdint>

namespace spcc::rt {

struct Context;

struct LevelArrays {
  void *positions;
  /// In an interleaved COO array, this level's first coordinate.
  void *coordinates;
  /// The entries of this level, which are the parents of the next.
  int64_t entryCount;
};

/// The first member of every spcc_tensor. Whatever its level flags allow, a
/// tensor that generated code sees is sorted, has no repeated entry and no gap
/// between loose segments, and holds zeros where a block overhangs the shape.
/// Its arrays are aligned for their elements, and may be no more than that.
struct Specifier {
  void *values;
  int64_t valueCount;
  int64_t *sizes;
  LevelArrays *levels;
};

/// One slot for each argument, then each result. A dense tensor of static
/// shape is its memory. Any other argument is an spcc_tensor of exactly the
/// signature's type, and any other result is set with spcc_rt_set_result.
using Body = bool (*)(Context *, void *const *slots);

/// A function's code for one kind of CPU.
struct Variant {
  /// The features that it needs, in LLVM's names: "avx2,fma".
  const char *features;
  Body body;
};

struct Function {
  const char *name;
  int32_t argumentCount;
  int32_t resultCount;
  /// Of the arguments, then the results.
  const spcc_tensor_type *const *types;
  int64_t variantCount;
  /// Fastest first.
  const Variant *variants;
  /// Where the runtime keeps its choice. Null before the first call.
  Body *chosen;
};

/// `worker` is below spcc_rt_workers, and is never shared by two running tasks.
using Task = bool (*)(void *captures, int64_t chunk, int64_t worker);

/// The entries that one chunk of a kernel has made. Aligned so that no two
/// threads write one cache line.
struct alignas(128) Run {
  void *coordinates;
  void *values;
  int64_t size;
  int64_t capacity;
  /// What spcc_rt_inserter gave for this chunk, or null.
  spcc_tensor *inserter;
};

/// A sparse tensor under construction. Its entries are those of its runs.
struct Builder {
  Run *runs;
  /// For spcc_rt_begin_rows: a zeroed uint32_t or uint64_t for each row, the
  /// former unless positions or coordinates have 64 bits.
  void *rowLengths;
};

/// One row of a result, spread out by its last coordinate. Each array is aligned like a buffer, and
/// goes on for kRowSlack items after the row.
struct ExpandedRow {
  void *cells;
  /// What the cells hold that have no entry.
  const void *vacant;
  /// Which cells have an entry. Null if `vacant`, of 4 or 8 bytes, is no entry's value.
  bool *isFilled;
  /// Their coordinates, in any order.
  uint32_t *listed;
};

/// Folds `later` into `earlier`, two values at the same coordinates.
using Combine = void (*)(void *earlier, const void *later);

/// A sparse tensor in the object's read-only data.
struct Constant {
  const spcc_tensor_type *type;
  Specifier arrays;
  /// Where the runtime keeps its frozen view. Null before the first call.
  spcc_tensor **view;
};

/// A frozen matrix with its rows sorted by length, and interleaved a few at a time. Each *slot* of
/// a slice has one row, or the piece of it that lies in a panel of columns. The last slots of a
/// slice may repeat one. A *step* has an entry for each slot, which past a slot's length is zero
/// at column zero.
struct Slice {
  uint32_t firstStep;
  /// The least and the greatest length of its slots.
  uint32_t fullSteps, steps;
  /// Whether an earlier slice has begun its rows, and whether it ends them.
  bool resumes, finishes;
  /// Whether it has whole, consecutive rows, and consecutive columns in each step, as in a stencil.
  bool isDiagonal;
};

struct Slices {
  /// The first slice of each block, and then the end. No two blocks have a row in common.
  const uint32_t *shares;
  const Slice *slices;
  /// For each slot: its row, its length, and the position of its first entry in CSR.
  const uint32_t *rows, *lengths, *origins;
  /// For each step and slot. The coordinates go on for `prefetchDistance` more.
  const void *coordinates, *values;
  /// How many entries ahead to ask for the rows of dense operands. Zero if they are mostly near.
  int64_t prefetchDistance;
};

/// What a row of a sparse kernel costs by itself.
constexpr int64_t kEntriesPerRow = 3;
constexpr int64_t kRowSlack = 32;
constexpr uint8_t kLeftSide = 1, kRightSide = 2;

/// Passed as `result` for a tensor that is no result of the function. Otherwise
/// `result` counts the results from 0, and that handle's memory may be reused.
constexpr int64_t kNoResult = -1;

extern "C" {

/// An entry point. `parameters` are those of the C function, in order.
spcc_status spcc_rt_call(const Function *function, void *const *parameters);

/// The `main` of a model that is linked as a program.
int spcc_rt_main(const Function *function, int argc, char **argv);

/// Memory for the call's static temporaries, 64-byte aligned. Asked for once.
void *spcc_rt_arena(Context *context, int64_t bytes);

/// Fails the call with SPCC_CHECK_FAILED. `{k}` in the message stands for
/// values[k]; kinds[k] is 'i', 'u' or 'f' for an int64_t, uint64_t or double.
void spcc_rt_fail(Context *context, const char *message, const char *kinds, const void *values);

// Each function that returns a tensor returns one reference to it. Arguments
// and constants are not counted, but may be retained and released all the same,
// as may null.

void spcc_rt_retain(Context *context, spcc_tensor *tensor);
void spcc_rt_release(Context *context, spcc_tensor *tensor);

/// A dense tensor with undefined values. Fails if a size is negative.
spcc_tensor *spcc_rt_new_dense(Context *context, const spcc_tensor_type *type, const int64_t *sizes,
                               int64_t result);

/// Undefined values of `type`'s element on the positions and coordinates of
/// `pattern`, which are shared. `type` has the same levels, though it may give
/// them to other dimensions, as CSC does CSR's.
spcc_tensor *spcc_rt_new_like(Context *context, const spcc_tensor_type *type, const int64_t *sizes,
                              spcc_tensor *pattern, int64_t result);

/// A dense tensor with these values that nothing else can see. Takes over the
/// reference to `owner`, which holds the values unless it is null, and returns
/// `owner` if that was the only one.
spcc_tensor *spcc_rt_writable(Context *context, const spcc_tensor_type *type, const int64_t *sizes,
                              spcc_tensor *owner, const void *values);

/// `source`, which is sparse, in another sparse format. Stored zeros stay
/// stored, except in a 2:4 level. A frozen source caches its conversions.
spcc_tensor *spcc_rt_convert(Context *context, const spcc_tensor_type *type, spcc_tensor *source,
                             int64_t result);

/// A sparse tensor with the entries of `count` others, as `kernel.place` describes it.
spcc_tensor *spcc_rt_place(Context *context, const spcc_tensor_type *type, const int64_t *sizes,
                           int64_t count, const spcc_tensor *const *parts, const int64_t *offsets,
                           int64_t result);

spcc_tensor *spcc_rt_constant(Context *context, const Constant *constant);

/// Makes the context the owner of a tensor, or frees on failure a COO, that
/// newSparseTensor returned. Null fails the call with the last error.
spcc_tensor *spcc_rt_adopt(Context *context, void *tensor);

/// Gives the caller `tensor`, copying whatever it borrows. The reference stays.
bool spcc_rt_set_result(Context *context, int64_t result, spcc_tensor *tensor);

/// The thread count, which stays the same throughout a call.
int64_t spcc_rt_workers(Context *context);

/// Runs each chunk once. Worker w starts with chunk w, so that repeated calls
/// find their data in its cache. One chunk wakes no thread.
bool spcc_rt_parallel(Context *context, Task task, void *captures, int64_t chunks);

/// Builds a tensor whose levels are all dense but the last, which is
/// compressed. Runs hold consecutive rows in order: the last level's
/// coordinates, of the type's width, sorted and unique within a row.
Builder *spcc_rt_begin_rows(Context *context, const spcc_tensor_type *type, const int64_t *sizes,
                            int64_t chunks, int64_t result);

/// Builds a tensor of any sparse format. Runs hold entries in any order, each
/// with a uint64_t coordinate for each dimension.
Builder *spcc_rt_begin_list(Context *context, const spcc_tensor_type *type, const int64_t *sizes,
                            int64_t chunks, int64_t result);

/// Raises a run's capacity to at least `capacity`, keeping its first `size`
/// entries. Tasks call this, each for its own chunk.
bool spcc_rt_grow(Builder *builder, int64_t chunk, int64_t capacity);

/// The same as spcc_rt_begin_rows for a tensor that newSparseTensor made empty, and that
/// endLexInsert will finish.
Builder *spcc_rt_share_rows(Context *context, spcc_tensor *tensor, int64_t chunks, int64_t result);

/// What a task passes to lexInsert or spcc_rt_compress_row, in order, to fill its run of rows.
spcc_tensor *spcc_rt_inserter(Builder *builder, int64_t chunk);

/// Inserts the `count` entries of a row, and leaves its cells vacant. They may wait for the next
/// call, so a chunk ends with one that has no entries, for any `row`.
bool spcc_rt_compress_row(spcc_tensor *inserter, int64_t row, const ExpandedRow *expanded,
                          int64_t count);

/// Ends the builder. A list's repeated entries are combined in the order of
/// the runs; `combine` is null if there are none.
spcc_tensor *spcc_rt_finish(Builder *builder, Combine combine);

/// The union of two patterns in one format like CSR, with 32-bit indices. Its values are bytes
/// that hold the sides that have each entry. `result` is the one that will share its pattern.
spcc_tensor *spcc_rt_unite(Context *context, const spcc_tensor_type *type, const spcc_tensor *left,
                           const spcc_tensor *right, int64_t result);

/// How many of the union's entries before `position` are on the side that `source` has the
/// pattern of.
int64_t spcc_rt_count_side(const spcc_tensor *source, const spcc_tensor *united, int64_t side,
                           int64_t position);

/// Gives `count` of the union's entries, from `position` on, the values of `source` or zeros.
/// `taken` is what spcc_rt_count_side gives for that position. Returns the same for the next.
int64_t spcc_rt_spread(const spcc_tensor *source, const spcc_tensor *united, int64_t side,
                       int64_t position, int64_t count, int64_t taken, void *values);

bool spcc_rt_is_frozen(const spcc_tensor *tensor);

/// The slices of a matrix, for a kernel that reads `columnBytes` of dense operands for each of its
/// entries. `rows` is a format like CSR, whose coordinates have the width that is wanted. Null if
/// the matrix is not frozen or would not gain, or memory runs out.
const Slices *spcc_rt_slices(spcc_tensor *matrix, const spcc_tensor_type *rows, int64_t height,
                             int64_t columnBytes, bool maySplitRows, int64_t blocks,
                             int64_t rowWork);

/// A `prefetchDistance` for a kernel that goes through a tensor's entries in order, and reads
/// `columnBytes` at the last coordinate of each. It is zero unless there are many more entries.
int64_t spcc_rt_prefetch_distance(const spcc_tensor *tensor, int64_t columnBytes);

/// The first row of one of `blocks` shares of equal work, where a row counts as `rowWork` entries.
/// The first of several levels is dense. The shares of a matrix's slices have the same rows.
int64_t spcc_rt_cut_rows(const spcc_tensor *matrix, int64_t rowWork, int64_t block, int64_t blocks);

} // extern "C"

} // namespace spcc::rt
