/* Builds a matrix entry by entry, and walks it by columns, with the runtime alone:
 *   cc main.c $(pkg-config --cflags --libs spcc) */
#include <spcc/sparse_tensor.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static void require(bool succeeded) {
  if (!succeeded) {
    fprintf(stderr, "%s\n", spcc_last_error());
    exit(1);
  }
}

int main(void) {
  const int64_t shape[] = {3, 4};
  const spcc_level by_columns[] = {{.kind = SPCC_DENSE, .dimension = 1},
                                   {.kind = SPCC_COMPRESSED, .dimension = 0}};
  const spcc_tensor_type csc = {.element = SPCC_F32,
                                .rank = 2,
                                .shape = shape,
                                .level_count = 2,
                                .levels = by_columns,
                                .position_width = 32,
                                .coordinate_width = 32};

  /* Entries may come in any order, and those at one place add up. */
  void *coo = newSparseTensor(&csc, SPCC_EMPTY_COO, NULL);
  require(coo != NULL);
  require(addEltF32(coo, (uint64_t[]){0, 3}, 1.5F) == SPCC_OK);
  require(addEltF32(coo, (uint64_t[]){2, 0}, 2) == SPCC_OK);
  require(addEltF32(coo, (uint64_t[]){1, 1}, 3) == SPCC_OK);
  require(addEltF32(coo, (uint64_t[]){0, 3}, 4) == SPCC_OK);
  void *matrix = newSparseTensor(&csc, SPCC_FROM_COO, coo);
  require(matrix != NULL);
  delSparseTensorCOO(coo);

  void *iterator = newSparseTensor(&csc, SPCC_TO_ITERATOR, matrix);
  require(iterator != NULL);
  uint64_t place[2];
  float value = 0;
  while (getNextF32(iterator, place, &value))
    printf("(%" PRIu64 ", %" PRIu64 ") = %g\n", place[0], place[1], value);
  delSparseTensorIterator(iterator);
  delSparseTensor(matrix);
  return 0;
}
