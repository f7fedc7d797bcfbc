/* The runtime's named entry points, which code built with `--storage runtime` calls.
 *
 * A tensor here is an spcc_tensor, and works with all of spcc.h. Coordinates are
 * in the order of the dimensions. A function that fails sets spcc_last_error(). */
#ifndef SPCC_SPARSE_TENSOR_H
#define SPCC_SPARSE_TENSOR_H

#include "spcc/spcc.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What newSparseTensor makes, and from what `source`. The source is left as it was.
 * The shape of the type may be dynamic where the source has sizes of its own. */
typedef enum spcc_action {
  SPCC_EMPTY,            /* all zeros; from NULL, or from an int64_t size for each dimension */
  SPCC_FROM_FILE,        /* from an spcc_file */
  SPCC_FROM_COO,         /* from a COO, whose repeated entries add up */
  SPCC_FROM_ARRAYS,      /* a copy of an spcc_packed_arrays */
  SPCC_FROM_DENSE,       /* from row-major values, without the zeros */
  SPCC_SPARSE_TO_SPARSE, /* from a tensor of any format */
  SPCC_TO_DENSE,         /* a row-major tensor from a tensor; the type's levels are ignored */
  SPCC_EMPTY_COO,        /* a list for addElt; from the same as SPCC_EMPTY */
  SPCC_TO_COO,           /* a list of a tensor's stored entries */
  SPCC_TO_ITERATOR       /* for getNext: a tensor's stored entries, in storage order */
} spcc_action;

/* Write {path, spcc_tensor_read}. Naming the reader is what links it in. */
typedef struct spcc_file {
  const char *path;
  spcc_status (*read)(const char *path, const spcc_tensor_type *type, spcc_tensor **tensor);
} spcc_file;

/* As spcc_tensor_from_levels takes them. */
typedef struct spcc_packed_arrays {
  const spcc_level_arrays *levels;
  const void *values;
  int64_t value_count;
} spcc_packed_arrays;

/* NULL on failure. */
void *newSparseTensor(const spcc_tensor_type *type, spcc_action action, void *source);

void delSparseTensor(void *tensor);
void delSparseTensorCOO(void *coo);
void delSparseTensorIterator(void *iterator);

/* 0 on failure. */
uint64_t sparseDimSize(void *tensor, uint64_t dimension);
uint64_t sparseLvlSize(void *tensor, uint64_t level);

/* A level's arrays, of the type's widths. Coordinate i is at index i * stride. */
spcc_status sparsePositions(void *tensor, uint64_t level, const void **positions, uint64_t *count);
spcc_status sparseCoordinates(void *tensor, uint64_t level, const void **coordinates,
                              uint64_t *count, uint64_t *stride);

/* Stores what lexInsert and expInsert were given; the tensor cannot be read before.
 * If memory ran out for an insertion, this fails too. */
spcc_status endLexInsert(void *tensor);

/* Writes a file, as spcc_tensor_write does. */
spcc_status outSparseTensor(void *tensor, const char *path);

typedef struct spcc_c32 {
  float real, imaginary;
} spcc_c32;
typedef struct spcc_c64 {
  double real, imaginary;
} spcc_c64;

/* X(NAME, T) for each value type. An integer type also serves the unsigned one, and I8
 * serves SPCC_BOOL. F16 and BF16 are passed as their bits. */
#define SPCC_FOR_EACH_REAL(X)                                                                      \
  X(F64, double)                                                                                   \
  X(F32, float)                                                                                    \
  X(F16, uint16_t) X(BF16, uint16_t) X(I64, int64_t) X(I32, int32_t) X(I16, int16_t) X(I8, int8_t)
#define SPCC_FOR_EACH_VALUE(X) SPCC_FOR_EACH_REAL(X) X(C64, spcc_c64) X(C32, spcc_c32)

/* sparseValuesF32  gives the stored values.
 * getNextF32       gives an iterator's next entry; false at the end, or on failure.
 * addEltF32        appends to a COO, in any order. If memory runs out, SPCC_FROM_COO fails too.
 * lexInsertF32     adds an entry to a tensor; fastest in the order of its levels.
 * expInsertF32     adds values[added[i]] for each i below `count` to a tensor, where
 *                  added[i] replaces the coordinate of the last level's dimension. It
 *                  sorts `added`, and resets those `values` and `filled`. */
/* NOLINTBEGIN(bugprone-macro-parentheses): T is a type. */
#define SPCC_DECLARE_ENTRY_POINTS(NAME, T)                                                         \
  spcc_status sparseValues##NAME(void *tensor, const T **values, uint64_t *count);                 \
  bool getNext##NAME(void *iterator, uint64_t *coordinates, T *value);                             \
  spcc_status addElt##NAME(void *coo, const uint64_t *coordinates, T value);                       \
  spcc_status lexInsert##NAME(void *tensor, const uint64_t *coordinates, T value);                 \
  spcc_status expInsert##NAME(void *tensor, const uint64_t *coordinates, T *values, bool *filled,  \
                              uint64_t *added, uint64_t count);
SPCC_FOR_EACH_VALUE(SPCC_DECLARE_ENTRY_POINTS)
#undef SPCC_DECLARE_ENTRY_POINTS
/* NOLINTEND(bugprone-macro-parentheses) */

/* The same for any value type, with values of the tensor's own element in memory. */
bool getNextAny(void *iterator, uint64_t *coordinates, void *value);
spcc_status addEltAny(void *coo, const uint64_t *coordinates, const void *value);
spcc_status lexInsertAny(void *tensor, const uint64_t *coordinates, const void *value);
spcc_status expInsertAny(void *tensor, const uint64_t *coordinates, void *values, bool *filled,
                         uint64_t *added, uint64_t count);

#ifdef __cplusplus
}
#endif

#endif
