/* Takes the second differences of the squares, which are 2 except at the ends. */
#include "spmv.h"

#include <stdio.h>

enum { SIZE = 1000 };

int main(void) {
  static int32_t rows[3 * SIZE];
  static int32_t columns[3 * SIZE];
  static double values[3 * SIZE];
  static double x[SIZE];
  static double y[SIZE];
  int count = 0;
  for (int i = 0; i < SIZE; ++i) {
    x[i] = (double)i * i;
    for (int j = i - 1; j <= i + 1; ++j) {
      if (j < 0 || j == SIZE)
        continue;
      rows[count] = i;
      columns[count] = j;
      values[count++] = i == j ? -2 : 1;
    }
  }

  /* The model wants CSR, so the call converts these triplets. */
  spcc_tensor *a = NULL;
  spcc_status status = spcc_tensor_view_coo(SPCC_F64, SIZE, SIZE, count, rows, columns, values, &a);
  if (status == SPCC_OK)
    status = spmv_main(a, x, y);
  spcc_tensor_free(a);
  if (status != SPCC_OK) {
    fprintf(stderr, "%s\n", spcc_last_error());
    return 1;
  }
  printf("%g %g %g ... %g %g\n", y[0], y[1], y[2], y[SIZE - 2], y[SIZE - 1]);
  return 0;
}
