/* Tensors in files: Matrix Market (.mtx), FROSTT (.tns) and NumPy (.npy). */
#ifndef SPCC_FILES_H
#define SPCC_FILES_H

#include "spcc/types.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Reads a file of any of these formats as a new tensor of `type`, which the
 * caller frees. The file gives the dynamic sizes. On failure `*tensor` is left
 * as it was, and the message names the file and, if it is text, the line. */
spcc_status spcc_tensor_read(const char *path, const spcc_tensor_type *type, spcc_tensor **tensor);

/* Writes `tensor` in the format that the extension of `path` names. On failure
 * whatever was at `path` is left as it was. */
spcc_status spcc_tensor_write(const spcc_tensor *tensor, const char *path);

#ifdef __cplusplus
}
#endif

#endif
