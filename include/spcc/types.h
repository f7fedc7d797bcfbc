/* The words that the compiler, the runtime and a user's program share. */
#ifndef SPCC_TYPES_H
#define SPCC_TYPES_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Anything but SPCC_OK comes with a message from spcc_last_error(). */
typedef enum spcc_status {
  SPCC_OK = 0,
  SPCC_INVALID_ARGUMENT, /* NULL, a wrong type or shape, or malformed arrays */
  SPCC_OUT_OF_MEMORY,
  SPCC_OUT_OF_RANGE,   /* a value or index does not fit the type that must hold it */
  SPCC_FILE_ERROR,     /* a file cannot be read, parsed or written */
  SPCC_CHECK_FAILED,   /* a check in the model, or on its dynamic sizes, failed */
  SPCC_UNSUPPORTED_CPU /* the object needs instructions that this CPU lacks */
} spcc_status;

/* A bool is one byte, 0 or 1. SPCC_C32 and SPCC_C64 are pairs of float and of double. */
typedef enum spcc_element {
  SPCC_BOOL,
  SPCC_I8,
  SPCC_I16,
  SPCC_I32,
  SPCC_I64,
  SPCC_U8,
  SPCC_U16,
  SPCC_U32,
  SPCC_U64,
  SPCC_F16,
  SPCC_BF16,
  SPCC_F32,
  SPCC_F64,
  SPCC_C32,
  SPCC_C64
} spcc_element;

/* How a level stores the children of each entry p of the level above it. */
typedef enum spcc_level_kind {
  SPCC_DENSE,            /* all of them, with no arrays */
  SPCC_COMPRESSED,       /* coordinates[positions[p] .. positions[p + 1]) */
  SPCC_LOOSE_COMPRESSED, /* coordinates[positions[2p] .. positions[2p + 1]) */
  SPCC_SINGLETON,        /* coordinates[p] */
  SPCC_TWO_OF_FOUR       /* coordinates[2p] and coordinates[2p + 1], each below 4 */
} spcc_level_kind;

typedef enum spcc_level_flag {
  SPCC_NONUNIQUE = 1,  /* a coordinate may repeat under one parent, as COO's rows do */
  SPCC_NONORDERED = 2, /* arrays that come from outside need not be sorted */
  SPCC_SOA = 4         /* a singleton level has its own array, not a share of an interleaved one */
} spcc_level_flag;

/* Which part of a dimension's coordinate c a level holds. */
typedef enum spcc_level_part {
  SPCC_WHOLE,   /* c */
  SPCC_BLOCK,   /* c / block_size */
  SPCC_IN_BLOCK /* c % block_size */
} spcc_level_part;

typedef struct spcc_level {
  spcc_level_kind kind;
  int32_t dimension;
  uint32_t flags; /* spcc_level_flag bits */
  spcc_level_part part;
  int32_t block_size; /* 0 with SPCC_WHOLE */
} spcc_level;

#define SPCC_DYNAMIC ((int64_t)-1)
#define SPCC_MAX_RANK 32

/* A type without levels is dense and row-major. */
typedef struct spcc_tensor_type {
  spcc_element element;
  int32_t rank;
  const int64_t *shape; /* SPCC_DYNAMIC where any size will do */
  int32_t level_count;
  const spcc_level *levels;
  int32_t position_width; /* bits: 8, 16, 32 or 64, unsigned */
  int32_t coordinate_width;
} spcc_tensor_type;

typedef struct spcc_tensor spcc_tensor;

#ifdef __cplusplus
}
#endif

#endif
