"""MKL's inspector-executor API, on the library beside this Python."""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from ctypes import CDLL, RTLD_GLOBAL, Structure, byref, c_int, c_void_p
from functools import partial
from typing import Any

import numpy as np

from .workload import Call, address, aligned

# From mkl_spblas.h.
AS_IS, TRANSPOSED, GENERAL, ROW_MAJOR = 10, 11, 20, 101
MANY_CALLS = 100_000

# MKL keeps its best kernels for Intel's CPUs, unless these two say otherwise.
with tempfile.TemporaryDirectory() as folder:
    source = "".join(f"int mkl_serv_{f}_cpu_true(void) {{ return 1; }}" for f in ("intel", "get"))
    command = ["cc", "-shared", "-xc", "-", "-o", f"{folder}/vendor.so"]
    subprocess.run(command, input=source, text=True, check=True)
    CDLL(f"{folder}/vendor.so", RTLD_GLOBAL)
library = CDLL(f"{sys.prefix}/lib/libmkl_rt.so")


class Description(Structure):
    _fields_ = [("type", c_int), ("mode", c_int), ("diagonal", c_int)]


class Matrix:
    def __init__(self, matrix: Any, inspects: bool = True) -> None:
        """Of a SciPy matrix with 32-bit indices: CSR, CSC, COO, or BSR with square blocks."""
        self.matrix, self.inspects, self.handle = matrix, inspects, c_void_p()
        self.number = np.ctypeslib.as_ctypes_type(matrix.dtype)
        sizes = matrix.shape
        if matrix.format == "coo":
            sizes, indices = (*sizes, matrix.nnz), matrix.coords
        else:
            indices = matrix.indptr, matrix.indptr[1:], matrix.indices
        if matrix.format == "bsr":
            side = matrix.blocksize[0]
            sizes = ROW_MAJOR, sizes[0] // side, sizes[1] // side, side
        arrays = map(address, (*indices, matrix.data))
        self.routine(f"create_{matrix.format}")(byref(self.handle), 0, *sizes, *arrays)

    def __del__(self) -> None:
        library.mkl_sparse_destroy(self.handle)

    def routine(self, name: str) -> Any:
        return library[f"mkl_sparse_{'s' if self.matrix.dtype == np.float32 else 'd'}_{name}"]

    def multiplier(self, like: np.ndarray, transposed: bool = False) -> Callable[[Any], Any]:
        """For operands like this one. Each product overwrites the last."""
        side, kind = TRANSPOSED if transposed else AS_IS, Description(GENERAL)
        result = aligned((self.matrix.shape[transposed], *like.shape[1:]), like.dtype)
        head, zero = (side, self.number(1), self.handle, kind), self.number(0)
        before: tuple[Any, ...]
        after: tuple[Any, ...]
        if like.ndim == 1:
            hint = partial(library.mkl_sparse_set_mv_hint, self.handle, side, kind)
            routine, before, after = self.routine("mv"), head, (zero, address(result))
        else:
            width = like.shape[1]
            hint = partial(
                library.mkl_sparse_set_mm_hint, self.handle, side, kind, ROW_MAJOR, width
            )
            routine, before = self.routine("mm"), (*head, ROW_MAJOR)
            after = (width, width, zero, address(result), width)
        if self.inspects:
            hint(MANY_CALLS)
            library.mkl_sparse_optimize(self.handle)
        return lambda x: (routine(*before, address(x), *after), result, self)[1]

    def times(self, x: np.ndarray, transposed: bool = False) -> Call:
        multiply = self.multiplier(x, transposed)
        return lambda: multiply(x)
