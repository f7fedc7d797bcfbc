"""Calls a model on a SciPy matrix through ctypes.

spcc square.mlir -o libsquare.so && python3 main.py ./libsquare.so
"""

import sys
from ctypes import CDLL, POINTER, byref, c_char_p, c_double, c_int32, c_int64, c_void_p

import numpy as np
from scipy import sparse

SPCC_F64 = 12  # from spcc_element in spcc/types.h


def check(library: CDLL, status: int) -> None:
    if status != 0:
        library.spcc_last_error.restype = c_char_p
        raise RuntimeError(library.spcc_last_error().decode())


def to_scipy(library: CDLL, tensor: c_void_p, shape: tuple[int, int]) -> sparse.csr_matrix:
    """A copy of a CSR tensor."""
    positions, coordinates, values = POINTER(c_int32)(), POINTER(c_int32)(), POINTER(c_double)()
    outputs = byref(positions), byref(coordinates), byref(values)
    check(library, library.spcc_tensor_get_csr(tensor, *outputs))
    count = positions[shape[0]]
    if count == 0:
        return sparse.csr_matrix(shape)
    lengths = (values, count), (coordinates, count), (positions, shape[0] + 1)
    arrays = tuple(np.ctypeslib.as_array(pointer, (length,)) for pointer, length in lengths)
    return sparse.csr_matrix(arrays, shape, copy=True)


def square(library: CDLL, matrix: sparse.csr_matrix) -> sparse.csr_matrix:
    # The view reads these arrays in place, so they must outlive it.
    arrays: list[np.ndarray] = [
        np.ascontiguousarray(matrix.indptr, np.int32),
        np.ascontiguousarray(matrix.indices, np.int32),
        np.ascontiguousarray(matrix.data, np.float64),
    ]
    pointers = [c_void_p(array.ctypes.data) for array in arrays]
    sizes = map(c_int64, matrix.shape)
    view, result = c_void_p(), c_void_p()
    try:
        check(library, library.spcc_tensor_view_csr(SPCC_F64, *sizes, *pointers, byref(view)))
        check(library, library.square_main(view, byref(result)))
        return to_scipy(library, result, matrix.shape)
    finally:
        library.spcc_tensor_free(result)
        library.spcc_tensor_free(view)


if __name__ == "__main__":
    a = sparse.random(2000, 2000, density=0.002, format="csr", random_state=0)
    c = square(CDLL(sys.argv[1]), a)
    print(f"{c.nnz} entries; largest difference from SciPy: {abs(c - a @ a).max():.1e}")
