/* Computes relu(A @ X + b) with the object that spcc makes of model.mlir. */
#include "model.h"

#include <stdio.h>

enum { ROWS = 6, COLUMNS = 4 };

int main(void) {
  /* Row i has 2 at column i and -1 at column i + 1, but for row 3, which is empty. */
  const int32_t positions[ROWS + 1] = {0, 2, 4, 6, 6, 8, 9};
  const int32_t coordinates[] = {0, 1, 1, 2, 2, 3, 4, 5, 5};
  const float values[] = {2, -1, 2, -1, 2, -1, 2, -1, 2};
  const float b[COLUMNS] = {1, 0, -1, -8};
  float x[ROWS][COLUMNS];
  float y[ROWS][COLUMNS];
  for (int i = 0; i < ROWS; ++i)
    for (int j = 0; j < COLUMNS; ++j)
      x[i][j] = (float)(i * COLUMNS + j);

  spcc_tensor *a = NULL;
  spcc_status status =
      spcc_tensor_view_csr(SPCC_F32, ROWS, ROWS, positions, coordinates, values, &a);
  if (status == SPCC_OK)
    status = model_main(a, &x[0][0], b, &y[0][0]);
  spcc_tensor_free(a);
  if (status != SPCC_OK) {
    fprintf(stderr, "%s\n", spcc_last_error());
    return 1;
  }

  for (int i = 0; i < ROWS; ++i)
    printf("%4g %4g %4g %4g\n", y[i][0], y[i][1], y[i][2], y[i][3]);
  return 0;
}
