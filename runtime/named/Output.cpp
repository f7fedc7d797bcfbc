// Apart from the other entry points, so that they do not link the file writers in.
#include "spcc/sparse_tensor.h"

spcc_status outSparseTensor(void *tensor, const char *path) {
  return spcc_tensor_write(static_cast<spcc_tensor *>(tensor), path);
}
