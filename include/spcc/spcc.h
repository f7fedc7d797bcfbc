/* The C API of the spcc runtime.
 *
 * A function that fails returns a status, leaves its outputs as they were, and
 * sets the calling thread's spcc_last_error().
 *
 * A function that makes a tensor stores a new handle in its last parameter,
 * which the caller frees. A *view* reads the caller's arrays, which must outlive
 * it and be aligned for their elements. Its values may change between calls; its
 * positions and coordinates may not. Every other tensor owns its memory.
 *
 * Many threads may read a handle, or pass it as an argument, at once. A function
 * that changes or frees a handle needs it to itself. */
#ifndef SPCC_SPCC_H
#define SPCC_SPCC_H

#include "spcc/files.h"
#include "spcc/types.h"

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Why the calling thread's latest failure happened. Never NULL. */
const char *spcc_last_error(void);

/* ---- Making tensors ----
 *
 * Arrays are checked. Coordinates may be unsorted or repeated, and repeats add
 * up; a view of such arrays is sorted on each call, or once if it is frozen.
 * spcc_tensor_from_X takes what spcc_tensor_view_X does, and makes a sorted copy. */

spcc_status spcc_tensor_view_csr(spcc_element element, int64_t rows, int64_t columns,
                                 const int32_t *positions, const int32_t *coordinates,
                                 const void *values, spcc_tensor **tensor);
spcc_status spcc_tensor_view_csr64(spcc_element element, int64_t rows, int64_t columns,
                                   const int64_t *positions, const int64_t *coordinates,
                                   const void *values, spcc_tensor **tensor);
spcc_status spcc_tensor_view_csc(spcc_element element, int64_t rows, int64_t columns,
                                 const int32_t *positions, const int32_t *coordinates,
                                 const void *values, spcc_tensor **tensor);
spcc_status spcc_tensor_view_csc64(spcc_element element, int64_t rows, int64_t columns,
                                   const int64_t *positions, const int64_t *coordinates,
                                   const void *values, spcc_tensor **tensor);
spcc_status spcc_tensor_view_coo(spcc_element element, int64_t rows, int64_t columns, int64_t count,
                                 const int32_t *row_coordinates, const int32_t *column_coordinates,
                                 const void *values, spcc_tensor **tensor);
spcc_status spcc_tensor_view_coo64(spcc_element element, int64_t rows, int64_t columns,
                                   int64_t count, const int64_t *row_coordinates,
                                   const int64_t *column_coordinates, const void *values,
                                   spcc_tensor **tensor);
/* `values` is row-major. */
spcc_status spcc_tensor_view_dense(spcc_element element, int32_t rank, const int64_t *shape,
                                   const void *values, spcc_tensor **tensor);

/* The arrays of one level, of the type's widths; NULL and 0 for one that it lacks.
 * Singleton levels without SPCC_SOA lack coordinates: theirs are interleaved with
 * those of the compressed level above. Counts are in elements. */
typedef struct spcc_level_arrays {
  const void *positions;
  int64_t position_count;
  const void *coordinates;
  int64_t coordinate_count;
} spcc_level_arrays;

/* Any format. The shape of `type` is static, and `levels` has an item for each of
 * its levels. Arrays may be longer than they need to be. */
spcc_status spcc_tensor_view_levels(const spcc_tensor_type *type, const spcc_level_arrays *levels,
                                    const void *values, int64_t value_count, spcc_tensor **tensor);

spcc_status spcc_tensor_from_csr(spcc_element element, int64_t rows, int64_t columns,
                                 const int32_t *positions, const int32_t *coordinates,
                                 const void *values, spcc_tensor **tensor);
spcc_status spcc_tensor_from_csr64(spcc_element element, int64_t rows, int64_t columns,
                                   const int64_t *positions, const int64_t *coordinates,
                                   const void *values, spcc_tensor **tensor);
spcc_status spcc_tensor_from_csc(spcc_element element, int64_t rows, int64_t columns,
                                 const int32_t *positions, const int32_t *coordinates,
                                 const void *values, spcc_tensor **tensor);
spcc_status spcc_tensor_from_csc64(spcc_element element, int64_t rows, int64_t columns,
                                   const int64_t *positions, const int64_t *coordinates,
                                   const void *values, spcc_tensor **tensor);
spcc_status spcc_tensor_from_coo(spcc_element element, int64_t rows, int64_t columns, int64_t count,
                                 const int32_t *row_coordinates, const int32_t *column_coordinates,
                                 const void *values, spcc_tensor **tensor);
spcc_status spcc_tensor_from_coo64(spcc_element element, int64_t rows, int64_t columns,
                                   int64_t count, const int64_t *row_coordinates,
                                   const int64_t *column_coordinates, const void *values,
                                   spcc_tensor **tensor);
spcc_status spcc_tensor_from_dense(spcc_element element, int32_t rank, const int64_t *shape,
                                   const void *values, spcc_tensor **tensor);
spcc_status spcc_tensor_from_levels(const spcc_tensor_type *type, const spcc_level_arrays *levels,
                                    const void *values, int64_t value_count, spcc_tensor **tensor);

/* Any format with a static shape, from `count` entries in any order. Each has
 * `rank` consecutive coordinates, in the order of the dimensions. */
spcc_status spcc_tensor_from_entries(const spcc_tensor_type *type, int64_t count,
                                     const uint64_t *coordinates, const void *values,
                                     spcc_tensor **tensor);

/* A copy of `source` in the format of `type`, whose element and static sizes must be
 * the source's. A dense source's zeros are dropped; a sparse one's stay stored. */
spcc_status spcc_tensor_convert(const spcc_tensor *source, const spcc_tensor_type *type,
                                spcc_tensor **tensor);

/* ---- Changing tensors ---- */

/* Promises that the tensor will not change, so that other layouts may be cached. */
spcc_status spcc_tensor_freeze(spcc_tensor *tensor);

/* Replaces all stored values, in storage order, and keeps the pattern. A view reads
 * `values` from now on; any other tensor copies them. Drops a frozen tensor's cache. */
spcc_status spcc_tensor_set_values(spcc_tensor *tensor, const void *values);

/* Does nothing with NULL. */
void spcc_tensor_free(spcc_tensor *tensor);

/* ---- Reading tensors ----
 *
 * Pointers are valid until the handle is changed, used as a result or freed.
 * Outputs that are not wanted may be NULL. */

/* The type, with the actual sizes as its shape. NULL if the handle is not valid. */
const spcc_tensor_type *spcc_tensor_get_type(const spcc_tensor *tensor);

/* These three give -1 if the handle or the dimension is not valid. */
int32_t spcc_tensor_rank(const spcc_tensor *tensor);
int64_t spcc_tensor_size(const spcc_tensor *tensor, int32_t dimension);
int64_t spcc_tensor_value_count(const spcc_tensor *tensor);

/* The arrays as they are stored. */
spcc_status spcc_tensor_get_values(const spcc_tensor *tensor, const void **values);
spcc_status spcc_tensor_get_level(const spcc_tensor *tensor, int32_t level,
                                  spcc_level_arrays *arrays);

/* A tensor in another format is converted, and keeps the copy. A view that is not
 * frozen is refused instead, as the copy would miss changes to its values. */
spcc_status spcc_tensor_get_csr(const spcc_tensor *tensor, const int32_t **positions,
                                const int32_t **coordinates, const void **values);
spcc_status spcc_tensor_get_csr64(const spcc_tensor *tensor, const int64_t **positions,
                                  const int64_t **coordinates, const void **values);
spcc_status spcc_tensor_get_csc(const spcc_tensor *tensor, const int32_t **positions,
                                const int32_t **coordinates, const void **values);
spcc_status spcc_tensor_get_csc64(const spcc_tensor *tensor, const int64_t **positions,
                                  const int64_t **coordinates, const void **values);
spcc_status spcc_tensor_get_coo(const spcc_tensor *tensor, int64_t *count,
                                const int32_t **row_coordinates, const int32_t **column_coordinates,
                                const void **values);
spcc_status spcc_tensor_get_coo64(const spcc_tensor *tensor, int64_t *count,
                                  const int64_t **row_coordinates,
                                  const int64_t **column_coordinates, const void **values);
spcc_status spcc_tensor_get_dense(const spcc_tensor *tensor, const void **values);

/* ---- Threads and memory ---- */

/* 0 restores the default: SPCC_NUM_THREADS, or else the CPUs that the process may use. */
spcc_status spcc_set_num_threads(int32_t count);
int32_t spcc_get_num_threads(void);

/* Runs task(closure, i) once for each i below `count`, in any order and on any
 * threads, and returns when all are done. `count` is at most the thread count. */
typedef void (*spcc_parallel_for)(void *user, int64_t count,
                                  void (*task)(void *closure, int64_t index), void *closure);

/* Replaces the runtime's threads; NULL restores them. Not while a call runs. */
void spcc_set_parallel_for(spcc_parallel_for parallel_for, void *user);

/* Both functions may be called from any thread. `allocate` returns NULL on failure,
 * and need not align. */
typedef struct spcc_allocator {
  void *(*allocate)(void *user, size_t bytes);
  void (*release)(void *user, void *memory);
  void *user;
} spcc_allocator;

/* Replaces malloc and free; NULL restores them. Not while a call runs. Memory always
 * goes back to the allocator that gave it. */
spcc_status spcc_set_allocator(const spcc_allocator *allocator);

/* Stops the threads and releases the memory kept for later calls, but for what running
 * calls use. Handles stay valid, and the next call starts afresh. Runs at exit too. */
void spcc_shutdown(void);

#ifdef __cplusplus
}
#endif

#endif
